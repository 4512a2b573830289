// Text from the graph's file reaches the code only through cxx_text.h.
#include "dataflow/codegen/package.h"

#include "dataflow/codegen/cxx_text.h"
#include "dataflow/codegen/graph_names.h"
#include "graph/input_error.h"

#include <fmt/format.h>
#include <map>

namespace earth::dataflow {
namespace {

using namespace fmt::literals;

constexpr const char *header_form = R"({banner}
#pragma once

#include <earth/dataflow.h>
#include <earth/dataflow/actors.h>
{includes}
class {name} {{
public:
  struct parameters {{
{members}  }};

  // Each is a degree and a mapping. The first is the default.
  static std::span<const earth::dataflow::plan> plans();
  // Constructs the actors and joins them.
  static earth::dataflow::network make_network(const parameters &given);

  explicit {name}(const parameters &given, const earth::dataflow::plan &plan = plans().front())
      : execution_(make_network(given), plan) {{}}

  // Runs the stream to its end, once.
  void execute() {{ execution_.execute(); }}
  // The actors of each unit, with the transfer actors.
  std::string describe() const {{ return execution_.describe(); }}

private:
  earth::dataflow::execution execution_;
}};
)";

constexpr const char *source_form = R"({banner}
#include "{name}.h"

namespace {{

#ifdef EARTH_DATAFLOW_PTX
[[maybe_unused]] constexpr const char *kernels_ptx =
#include "{name}.ptx.inc"
    ;
#else
[[maybe_unused]] constexpr const char *kernels_ptx = nullptr;
#endif

// In the order in which make_network adds them.
enum actor_number : size_t {{
{numbers}}};

}} // namespace

std::span<const earth::dataflow::plan> {name}::plans() {{
  using earth::dataflow::on_cpu, earth::dataflow::on_gpu;
  static const earth::dataflow::plan all[] = {{
{plans}  }};
  return all;
}}

earth::dataflow::network {name}::make_network([[maybe_unused]] const parameters &given) {{
  earth::dataflow::network graph;
{actors}
{edges}  return graph;
}}
)";

constexpr const char *profiler_form = R"({banner}
#include "{name}.h"

#include <earth/dataflow/profile.h>

#include <fstream>
#include <iostream>

int main(int, char **argv) try {{
  ::{name}::parameters given;
{stand_ins}  const auto make_network = [&] {{ return ::{name}::make_network(given); }};
  return !(std::ofstream(argv[1]) << earth::dataflow::profile(make_network, ::{name}::plans()));
}} catch (const std::exception &error) {{
  std::cerr << "error: " << error.what() << '\n';
  return 1;
}}
)";

// The rates of an actor's ports, as C++.
struct port_rates {
  std::map<std::uint32_t, std::string> inputs, outputs;
};

std::string list_of(const std::map<std::uint32_t, std::string> &ports) {
  std::string text;
  for (const auto &[port, phases] : ports)
    text += (text.empty() ? "" : ", ") + phases;
  return text;
}

class writer {
public:
  writer(const application &given, const package_options &options)
      : flow_(given.flow), repetitions_(given.repetitions), options_(options),
        names_(names_for(flow_)),
        name_(identifier_for(options.class_name.empty() ? flow_.name : options.class_name)),
        banner_(fmt::format("{} from the graph {}. Do not edit it.", generated_banner,
                            string_literal(flow_.name))) {
    check_class_name();
  }

  [[nodiscard]] package write(std::span<const deployment> plans) const {
    std::string members, stand_ins, numbers, plan_text;
    for (const parameter_names &each : names_.parameters) {
      members += fmt::format("    {} {} = {};\n", each.type, each.member,
                             each.preset.empty() ? "{}" : each.preset);
      if (each.preset.empty())
        stand_ins += fmt::format("  earth::dataflow::stand_in_for(given.{});\n", each.member);
    }
    for (const actor_names &each : names_.actors)
      numbers += fmt::format("  {},\n", each.variable);
    for (const deployment &plan : plans)
      plan_text += write_plan(plan);
    const auto fill = [&](const char *form, auto... more) {
      return fmt::format(fmt::runtime(form), "banner"_a = banner_, "name"_a = name_, more...);
    };
    return {name_, fill(header_form, "includes"_a = write_includes(), "members"_a = members),
            fill(source_form, "numbers"_a = numbers, "plans"_a = plan_text,
                 "actors"_a = write_actors(), "edges"_a = write_edges()),
            write_kernels(), fill(profiler_form, "stand_ins"_a = stand_ins)};
  }

private:
  void check_class_name() const {
    if (!options_.class_name.empty() && name_ != options_.class_name)
      throw input_error("--class", excerpt(options_.class_name) + " is no name for a C++ class");
    constexpr std::string_view own_names[] = {
        "actor_number", "describe",     "execute",    "execution_", "kernels_ptx",
        "main",         "make_network", "parameters", "plans",      "size_t"};
    const auto takes_name = [&](const actor_names &each) {
      return each.variable == name_ || each.type == "::" + name_ ||
             each.type.starts_with("::" + name_ + "<") ||
             each.type.starts_with("::" + name_ + "::");
    };
    if (std::ranges::count(own_names, name_) != 0 || std::ranges::any_of(names_.actors, takes_name))
      throw input_error(flow_.source,
                        fmt::format("the class cannot be called {}, as an actor or a member is; "
                                    "choose a name with --class",
                                    name_));
  }

  // A header's name is no string literal: it has no escapes.
  [[nodiscard]] std::string write_includes() const {
    std::string text;
    for (const std::string &header : options_.headers) {
      if (header.empty() || header.find('"') != header.npos || header.find('\\') != header.npos ||
          printable(header) != header)
        throw input_error("--include", excerpt(header) + " cannot stand in an #include");
      text += fmt::format("#include \"{}\"\n", header);
    }
    return text.empty() ? text : "\n" + text;
  }

  [[nodiscard]] std::string write_plan(const deployment &plan) const {
    const mapping::platform &machine = plan.work.machine;
    std::string text;
    for (const task_edge &link : plan.vectorized.edges)
      if (const unit_index from = plan.units[link.from], to = plan.units[link.to];
          from != to && (machine.is_gpu(from) || machine.is_gpu(to)))
        text +=
            fmt::format("      // Transfer from {} to {} on edge {}.\n", unit_name(machine, from),
                        unit_name(machine, to), string_literal(flow_.edges[link.carrier].name));
    text += fmt::format("      {{.name = {},\n       .degree = {},\n       .tasks = {{\n",
                        string_literal(plan.scheduler), plan.vectorized.degree);
    for (const task_index task : plan.order) {
      std::vector<std::string_view> actors;
      for (const actor_index index : plan.vectorized.tasks[task].actors)
        actors.push_back(names_.actors[index].variable);
      const unit_index unit = plan.units[task];
      text +=
          fmt::format("           {{on_{}({}), {{{}}}}},\n", machine.is_gpu(unit) ? "gpu" : "cpu",
                      machine.is_gpu(unit) ? unit - machine.cpus : unit, fmt::join(actors, ", "));
    }
    return text + "       }},\n";
  }

  [[nodiscard]] std::string write_actors() const {
    std::vector<port_rates> ports(flow_.actors.size());
    for (const edge &link : flow_.edges)
      if (!link.is_self_loop()) {
        ports[link.from].outputs[link.from_port] =
            fmt::format("{{{}}}", fmt::join(link.production, ", "));
        ports[link.to].inputs[link.to_port] =
            fmt::format("{{{}}}", fmt::join(link.consumption, ", "));
      }
    std::string text;
    for (actor_index index = 0; index < flow_.actors.size(); ++index)
      text += write_actor(index, ports[index]);
    return text;
  }

  [[nodiscard]] std::string write_actor(actor_index index, const port_rates &ports) const {
    const actor_names &named = names_.actors[index];
    std::string text = "\n", settings = "{}";
    if (!named.settings.empty()) {
      settings = "for_" + named.variable;
      text += fmt::format("  {}::parameters {}{{}};\n", named.type, settings);
      for (const auto &[member, expression] : named.settings)
        text += fmt::format("  {}.{} = {};\n", settings, member, expression);
    }
    if (named.kernel)
      settings += fmt::format(", {{kernels_ptx, \"kernel_{}\"}}", *named.kernel);
    const bool has_edges = !ports.inputs.empty() || !ports.outputs.empty();
    return text +
           fmt::format("  {}graph.add<{}>(\n      {}, {{.repetitions = {}, .inputs = {{{}}}, "
                       ".outputs = {{{}}}}},\n      {});\n",
                       has_edges ? fmt::format("const auto the_{} = ", named.variable) : "",
                       named.type, string_literal(flow_.actors[index].name), repetitions_[index],
                       list_of(ports.inputs), list_of(ports.outputs), settings);
  }

  [[nodiscard]] std::string write_edges() const {
    std::string text;
    for (const edge &link : flow_.edges)
      if (!link.is_self_loop())
        text += fmt::format("  graph.connect({}, the_{}.out<{}>(), the_{}.in<{}>(){});\n",
                            string_literal(link.name), names_.actors[link.from].variable,
                            link.from_port, names_.actors[link.to].variable, link.to_port,
                            link.delay > 0 ? fmt::format(", /*delay=*/{}", link.delay) : "");
    return text;
  }

  [[nodiscard]] std::string write_kernels() const {
    std::string text = fmt::format("{}\n#include \"{}.h\"\n\n", banner_, name_);
    for (std::size_t index = 0; index < names_.kernels.size(); ++index)
      text += fmt::format("EARTH_ACTOR_KERNEL(kernel_{}, {})\n", index, names_.kernels[index]);
    return text;
  }

  const graph &flow_;
  const std::vector<std::uint64_t> &repetitions_;
  const package_options &options_;
  graph_names names_;
  std::string name_, banner_;
};

} // namespace

package generate_package(const application &given, std::span<const deployment> plans,
                         const package_options &options) {
  return writer(given, options).write(plans);
}

} // namespace earth::dataflow
