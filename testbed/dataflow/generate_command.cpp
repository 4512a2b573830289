#include "dataflow/codegen/package.h"
#include "graph/files.h"
#include "testbed/dataflow/commands.h"
#include "testbed/dataflow/planning_options.h"

#include <filesystem>

namespace earth {
namespace {

using namespace dataflow;

// Blocks of floats then stay in the second cache, and a firing's overhead is about 1%.
constexpr std::uint64_t unmeasured_block_tokens = 4096;

struct generate_options {
  planning_options planning;
  package_options package;
  std::string directory;
};

deployment deploy_at_best_degree(const planning_input &input, const std::string &scheduler) {
  if (input.costs.degrees.empty())
    return input.deploy(degree_for_blocks_of(input.application, unmeasured_block_tokens),
                        scheduler);
  std::vector<deployment> tried;
  for (const std::uint64_t degree : degrees_to_try(input))
    tried.push_back(input.deploy(degree, scheduler));
  return tried[choose_fastest(tried)];
}

std::vector<deployment> make_plans(const planning_input &input, const planning_options &options) {
  std::vector<deployment> plans;
  for (const std::string &scheduler :
       options.schedulers.empty() ? std::vector<std::string>{"balanced"} : options.schedulers) {
    if (options.degrees.empty())
      plans.push_back(deploy_at_best_degree(input, scheduler));
    for (const std::uint64_t degree : options.degrees)
      plans.push_back(input.deploy(degree, scheduler));
  }
  return plans;
}

// Returns the paths. All are checked first, as a program and its graph often share a name.
std::vector<std::string> write_package(const package &code, const std::string &directory) {
  std::error_code error;
  if (std::filesystem::create_directories(directory, error); error)
    throw input_error(directory, error.message());
  const std::string stem = std::filesystem::path(directory) / code.class_name;
  const std::vector<std::string> paths = {stem + ".h", stem + ".cpp", stem + ".cu"};
  for (const std::string &path : paths) {
    check_output(path);
    if (std::filesystem::is_regular_file(path) &&
        !read_input(path).text.starts_with(generated_banner))
      throw input_error(
          path, "it was not generated, so it is not replaced; choose another -o or --class");
  }
  write_output(paths[0], code.header);
  write_output(paths[1], code.source);
  write_output(paths[2], code.kernels);
  return paths;
}

std::string format_plan(const json_report &plan) {
  std::string text =
      fmt::format("{} at degree {}\n", plan["scheduler"].get<std::string>(), plan["degree"].dump());
  for (const auto &[unit, actors] : plan["units"].items())
    text += fmt::format(
        "  {}: {}\n", unit,
        printable(fmt::to_string(fmt::join(actors.get<std::vector<std::string>>(), " "))));
  return text;
}

void run_generate(const generate_options &options) {
  const planning_input input = read_planning_input(options.planning);
  const std::vector<deployment> plans = make_plans(input, options.planning);
  const package code = generate_package(input.application, plans, options.package);
  const std::vector<std::string> files = write_package(code, options.directory);
  const std::vector<std::string> notes = notes_on(input, plans);

  json_report described = json_report::array();
  std::string text = fmt::format("class {} in {}\n", code.class_name, printable(files.front()));
  for (const deployment &plan : plans)
    text += format_plan(described.emplace_back(describe_plan(input, plan)));
  write_output("-", options.planning.json ? format_json_report({{"class", code.class_name},
                                                                {"files", files},
                                                                {"plans", described},
                                                                {"notes", notes}})
                                          : text + format_notes(notes));
}

} // namespace

void add_generate_command(command group) {
  const auto options = std::make_shared<generate_options>();
  command generate =
      group.add_subcommand("generate", "Write a C++ class that runs the graph on cores and GPUs");
  add_planning_options(generate, options->planning,
                       "the fastest by --costs, or else about 4,096 tokens", "balanced");
  generate
      .add_text({"-o,--output", "DIR", "Where CLASS.h, CLASS.cpp and CLASS.cu go"},
                options->directory)
      .required();
  generate.add_text({"--class", "NAME", "By default the graph's name"},
                    options->package.class_name);
  add_headers_option(generate, options->package.headers);
  generate.set_examples({"echo 'sdf g { topology { nodes = a, b; edges = e(a, b); } }' | "
                         "earth dataflow generate - -o generated --degree 1024 --cpus 2"});
  generate.set_action([options] { run_generate(*options); });
}

} // namespace earth
