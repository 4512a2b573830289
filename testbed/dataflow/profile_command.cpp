// Generates the graph with a plan for each degree, builds it around <earth/dataflow/profile.h>, and
// runs that.
#include "dataflow/codegen/package.h"
#include "dataflow/costs_file.h"
#include "dataflow/graph/formats.h"
#include "driver/toolchain.h"
#include "testbed/commands/shared_options.h"
#include "testbed/commands/subprocess.h"
#include "testbed/dataflow/commands.h"
#include "testbed/dataflow/planning_options.h"
#include "testbed/experiments/render/data_table.h"

#include <set>

namespace earth {
namespace {

using namespace dataflow;
namespace fs = std::filesystem;

struct profile_options {
  flow_argument input;
  std::vector<std::uint64_t> degrees;
  std::vector<std::string> headers, settings, flags;
  std::string compiler, output = "costs.json";
  unsigned gpus = 0;
  bool json = false;
};

void set_parameter(graph &flow, const std::string &setting) {
  const std::string name = setting.substr(0, setting.find('='));
  const auto found = std::ranges::find(flow.parameters, name, &parameter::name);
  if (name == setting || found == flow.parameters.end())
    throw input_error("--set", "expected NAME=VALUE with a parameter of the graph, found " +
                                   excerpt(setting));
  const std::string text =
      fmt::format("sdf g {{ topology {{ nodes = a; }} parameter {{\nx ={}; }} }}",
                  setting.substr(name.size() + 1));
  found->preset = parse_graph({"--set " + name, text}).parameters.front().preset;
}

std::string find_tool(const std::string &name, const std::string &option) {
  const std::string path = name.find('/') == name.npos ? find_on_path(name) : name;
  if (path.empty())
    throw input_error(option, excerpt(name) + " is not on the PATH");
  return path;
}

// Where CMake looks.
std::string find_nvcc() {
  const char *root = std::getenv("CUDA_PATH");
  const fs::path usual = fs::path(root != nullptr ? root : "/usr/local/cuda") / "bin/nvcc";
  return fs::exists(usual) ? usual.string() : find_tool("nvcc", "--gpus");
}

class profile_build {
public:
  profile_build(const profile_options &options, const package &code) : options_(options) {
    write_output(stem_ + ".h", code.header);
    write_output(stem_ + ".cpp", code.source + code.profiler);
    write_output(stem_ + ".cu", code.kernels);
  }

  std::string run() {
    std::vector<std::string> command = {options_.compiler.empty()
                                            ? driver::find_clang().string()
                                            : find_tool(options_.compiler, "--compiler")};
    if (options_.compiler.empty())
      command.emplace_back("--driver-mode=g++");
    if (options_.gpus > 0 && compile_kernels())
      command.emplace_back("-DEARTH_DATAFLOW_PTX");
    command.insert(command.end(),
                   {"-std=c++20", "-O3", "-DNDEBUG", "-ffp-contract=off", include_flag(),
                    stem_ + ".cpp", home_.dataflow_library(), home_.runtime(), "-Xlinker", "-rpath",
                    "-Xlinker", home_.runtime().parent_path(), "-o", stem_});
    command.insert(command.end(), options_.flags.begin(), options_.flags.end());
    step("compiling the actors", command, own_environment());

    std::vector<std::string> environment = own_environment();
    if (options_.gpus == 0)
      environment.insert(environment.begin(), "EARTH_DEVICE=none");
    step("running the actors", {stem_, stem_ + ".times"}, environment);
    return read_input(stem_ + ".times").text;
  }

  static constexpr const char *class_name = "profiled_graph";

private:
  [[nodiscard]] std::string include_flag() const { return "-I" + home_.headers().string(); }

  // The host device needs no PTX.
  bool compile_kernels() {
    const char *device = std::getenv("EARTH_DEVICE");
    if (device != nullptr && std::string_view(device) == "host")
      return false;
    std::vector<std::string> command = {find_nvcc(),
                                        "--ptx",
                                        "-std=c++20",
                                        "-arch=compute_75",
                                        "-fmad=false",
                                        "-Werror=cross-execution-space-call",
                                        "--expt-relaxed-constexpr",
                                        include_flag(),
                                        stem_ + ".cu",
                                        "-o",
                                        stem_ + ".ptx"};
    std::ranges::copy_if(options_.flags, std::back_inserter(command), [](const std::string &flag) {
      return flag.starts_with("-I") || flag.starts_with("-D");
    });
    step("compiling the kernels", command, own_environment());
    write_output(stem_ + ".ptx.inc",
                 "R\"earth_ptx(" + read_input(stem_ + ".ptx").text + ")earth_ptx\"\n");
    return true;
  }

  // The actors are the user's, and so is their failure.
  void step(const char *what, const std::vector<std::string> &command,
            const std::vector<std::string> &environment) {
    try {
      run_step(what, command, environment, scratch_ / "log");
    } catch (const std::runtime_error &error) {
      const bool may_lack_value = command.front() == stem_ && options_.settings.empty();
      throw input_error(input_name(options_.input.file),
                        error.what() +
                            std::string(may_lack_value ? "; --set gives a parameter a value" : ""));
    }
  }

  const profile_options &options_;
  const driver::installation home_ = driver::installation::of_this_program();
  const temporary_directory scratch_;
  const std::string stem_ = scratch_ / class_name;
};

std::string format_costs(const graph &flow, const measured_costs &costs) {
  data_table table{"Nanoseconds for a block, by degree", {"what", "where"}, 2};
  for (const block_costs &each : costs.degrees)
    table.header.push_back(std::to_string(each.degree));
  const auto add_row = [&](const std::string &what, const char *where, auto time_in) {
    std::vector<table_entry> row = {{what}, {where}};
    for (const block_costs &each : costs.degrees)
      row.push_back({fmt::format("{:.0f}", time_in(each))});
    table.rows.push_back(std::move(row));
  };
  for (std::size_t index = 0; index < flow.actors.size(); ++index) {
    add_row(flow.actors[index].name, "cpu",
            [&](const block_costs &at) { return at.actors[index].cpu; });
    if (costs.degrees.front().actors[index].gpu)
      add_row(flow.actors[index].name, "gpu",
              [&](const block_costs &at) { return at.actors[index].gpu.value_or(NAN); });
  }
  for (std::size_t index = 0; index < flow.edges.size(); ++index) {
    add_row(flow.edges[index].name, "between cores",
            [&](const block_costs &at) { return at.edges[index].between_cores; });
    if (costs.device != "none")
      add_row(flow.edges[index].name, "on the bus",
              [&](const block_costs &at) { return at.edges[index].on_bus; });
  }
  if (costs.device == "host")
    table.note = "The GPU's times are those of the host device.";
  return format_text_tables({&table, 1});
}

void run_profile(const profile_options &options) {
  check_output(options.output);
  application given = check_application(read_flow(options.input));
  for (const std::string &setting : options.settings)
    set_parameter(given.flow, setting);
  package_options naming{profile_build::class_name};
  for (const std::string &header : options.headers)
    naming.headers.push_back(fs::exists(header) ? fs::absolute(header).string() : header);

  const std::vector<std::uint64_t> wanted =
      options.degrees.empty() ? usual_degrees(given) : options.degrees;
  std::vector<deployment> plans;
  std::vector<task_graph> profiled;
  for (const std::uint64_t degree : std::set(wanted.begin(), wanted.end()))
    profiled.push_back(plans.emplace_back(deploy(given, {}, degree, "single-cpu", {})).vectorized);
  const measured_costs costs = parse_profile(
      given.flow, profiled, profile_build(options, generate_package(given, plans, naming)).run());
  if (costs.degrees.empty())
    throw input_error(given.flow.source,
                      "the stream is shorter than a block; give it more input, or lower --degrees");
  if (costs.degrees.size() < plans.size())
    fmt::print(stderr, "note: the stream is shorter than a block above degree {}\n",
               costs.degrees.back().degree);
  if (options.gpus > 0 && costs.device == "none")
    throw input_error("--gpus", "there is no GPU to time; see `earth doctor`");

  const std::string file = format_costs_file(given.flow, costs);
  write_output(options.output, file);
  if (options.output != "-")
    write_output("-", options.json ? format_json_report(json_report::parse(file))
                                   : format_costs(given.flow, costs));
}

} // namespace

void add_profile_command(command group) {
  const auto options = std::make_shared<profile_options>();
  command profile = group.add_subcommand(
      "profile", "Time the actors and transfers at each degree, and write the costs");
  add_flow_argument(profile, options->input);
  add_degrees_option(profile, options->degrees, "those that give 256 to 65,536 tokens");
  add_headers_option(profile, options->headers);
  profile.add_repeated(
      {"--set", "NAME=VALUE", "A value for a parameter, as in DIF; an array needs none"},
      options->settings);
  profile.add_number({"--gpus", "G", "If not 0, also time the first GPU, which needs nvcc"},
                     options->gpus, {0, 64});
  profile.add_text(
      {"--compiler", "PROGRAM", "The C++ compiler that will build the graph; by default clang"},
      options->compiler);
  profile.add_repeated({"--flag", "FLAG", "For the compiler, as in --flag=-march=native"},
                       options->flags);
  profile.add_text({"-o,--output", "FILE", "The costs file"}, options->output)
      .shows_default(options->output);
  add_json_option(profile, options->json);
  profile.set_examples(
      {"echo 'sdf g { topology { nodes = a, b; edges = e(a, b); } parameter { x; } "
       "actor a { computation = source; samples = x; } actor b { computation = vector_sink; } }' | "
       "earth dataflow profile - --degrees 1024,4096"});
  profile.set_action([options] { run_profile(*options); });
}

} // namespace earth
