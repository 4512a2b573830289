#include "dataflow/codegen/graph_names.h"

#include "dataflow/application.h"
#include "dataflow/codegen/cxx_text.h"
#include "graph/input_error.h"

#include <fmt/format.h>
#include <map>
#include <set>

namespace earth::dataflow {
namespace {

constexpr std::string_view token_type_key = "type";

std::string type_of(const actor &which) {
  const auto token = std::ranges::find(which.attributes, token_type_key, &attribute::name);
  const bool has_token = token != which.attributes.end();
  const std::string argument = has_token ? type_name_for(token->assigned.spelling) : "float";
  if (find_shipped(which) != nullptr)
    return fmt::format("earth::dataflow::{}<{}>", which.computation, argument);
  const std::string name =
      type_name_for(which.computation.empty() ? which.name : which.computation);
  return has_token ? fmt::format("{}<{}>", name, argument) : name;
}

class namer {
public:
  explicit namer(const graph &flow) : flow_(flow) {
    for (const parameter &each : flow.parameters)
      parameter_types_[each.name];
  }

  graph_names run() && {
    for (const actor &each : flow_.actors)
      name_actor(each);
    std::set<std::string> members;
    for (const parameter &each : flow_.parameters) {
      const std::string member = identifier_for(each.name), &type = parameter_types_[each.name];
      if (type.empty())
        continue;
      if (!members.insert(member).second)
        throw input_error(flow_.source, "parameter " + excerpt(each.name),
                          fmt::format("in C++ it and an earlier one would both be {}", member));
      const auto as_text = [](const std::string &word, int) { return string_literal(word); };
      names_.parameters.push_back(
          {member, type, each.preset ? literal_for(*each.preset, as_text) : ""});
    }
    return std::move(names_);
  }

private:
  void name_actor(const actor &each) {
    std::string variable = identifier_for("actor_" + each.name);
    while (!variables_.insert(variable).second)
      variable += fmt::format("_{}", names_.actors.size());
    actor_names &named = names_.actors.emplace_back(variable, type_of(each));
    if (const shipped_actor *shipped = find_shipped(each);
        shipped == nullptr || shipped->has_kernel) {
      const auto [kernel, is_new] = kernels_.try_emplace(named.type, kernels_.size());
      if (is_new)
        names_.kernels.push_back(named.type);
      named.kernel = kernel->second;
    }
    for (const attribute &setting : each.attributes)
      if (setting.name != token_type_key) {
        check_if_shipped(each, setting);
        named.settings.push_back(spell_setting(named.type, setting));
      }
  }

  // The C++ compiler would find these too, but would name no actor.
  void check_if_shipped(const actor &each, const attribute &setting) const {
    const shipped_actor *shipped = find_shipped(each);
    if (shipped == nullptr)
      return;
    const auto refuse = [&](const std::string &cause) {
      throw input_error(flow_.source, "actor " + excerpt(each.name), cause);
    };
    if (std::ranges::count(shipped->settings, setting.name) == 0)
      refuse(fmt::format("{} has no attribute {}", shipped->name, excerpt(setting.name)));
    const value &given = setting.assigned;
    if (setting.name == "path" ||
        (given.is == value::kind::word && parameter_types_.contains(given.spelling)))
      return;
    const bool takes_list = setting.name == "taps" || setting.name == "window";
    if (!takes_list || given.is != value::kind::list)
      refuse(fmt::format("{} must be {}a parameter of the graph", setting.name,
                         takes_list ? "a list or " : ""));
  }

  std::pair<std::string, std::string> spell_setting(const std::string &actor_type,
                                                    const attribute &setting) {
    const std::string member = identifier_for(setting.name);
    const auto spell_word = [&](const std::string &word, int depth) {
      const auto known = parameter_types_.find(word);
      if (known == parameter_types_.end())
        return string_literal(word);
      if (std::string &type = known->second; type.empty())
        for (type = fmt::format("decltype({}::parameters::{})", actor_type, member); depth > 0;
             --depth)
          type += "::value_type";
      return "given." + identifier_for(word);
    };
    return {member, literal_for(setting.assigned, spell_word)};
  }

  const graph &flow_;
  graph_names names_;
  std::set<std::string> variables_;
  std::map<std::string, std::size_t> kernels_;
  std::map<std::string, std::string> parameter_types_; // Empty until an actor uses it.
};

} // namespace

graph_names names_for(const graph &flow) { return namer(flow).run(); }

} // namespace earth::dataflow
