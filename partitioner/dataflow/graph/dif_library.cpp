#include "dataflow/graph/dif_library.h"

#include "graph/input_error.h"
#include "graph/input_limits.h"

#include <fmt/core.h>
#include <set>

namespace earth::dataflow::dif {
namespace {

std::string key_of(const name &node) { return node.text; }
std::string key_of(const edge_declaration &link) { return link.id.text; }
std::string key_of(const port_declaration &port) { return port.id.text; }
std::string key_of(const assignment &setting) { return setting.key.text; }
std::string key_of(const refinement &refined) { return refined.supernode.text; }
std::string key_of(const element_attribute &given) {
  return given.element.text + '\0' + given.setting.key.text;
}

template <class T> void overlay(std::vector<T> &inherited, const std::vector<T> &own) {
  std::map<std::string, std::size_t> place_of;
  for (std::size_t i = 0; i < inherited.size(); ++i)
    place_of[key_of(inherited[i])] = i;
  for (const T &item : own) {
    if (const auto found = place_of.find(key_of(item)); found != place_of.end())
      inherited[found->second] = item;
    else
      inherited.push_back(item);
  }
}

definition derive(definition result, const definition &own) {
  result.id = own.id;
  result.size += own.size;
  overlay(result.nodes, own.nodes);
  overlay(result.edges, own.edges);
  overlay(result.ports, own.ports);
  overlay(result.parameters, own.parameters);
  overlay(result.refinements, own.refinements);
  overlay(result.production, own.production);
  overlay(result.consumption, own.consumption);
  overlay(result.delay, own.delay);
  overlay(result.actor_blocks, own.actor_blocks);
  overlay(result.attributes, own.attributes);
  return result;
}

} // namespace

library::library(const input_file &file, const std::vector<definition> &definitions)
    : file_(file), definitions_(definitions) {
  for (const definition &written : definitions)
    if (!written_.emplace(written.id.text, &written).second)
      file_place{file, written.id.offset}.refuse("the graph " + excerpt(written.id.text) +
                                                 " is given twice");
}

const name &library::choose(const std::string &wanted) const {
  if (const auto found = written_.find(wanted); found != written_.end())
    return found->second->id;
  if (!wanted.empty()) {
    std::string names;
    for (const definition &written : definitions_)
      names += (names.empty() ? "" : ", ") + written.id.text;
    throw input_error(file_.name, fmt::format("no graph is called {}; the file has {}",
                                              excerpt(wanted), excerpt(names)));
  }
  std::set<std::string> used;
  for (const definition &written : definitions_) {
    if (written.base)
      used.insert(written.base->text);
    for (const refinement &refined : written.refinements)
      used.insert(refined.subgraph.text);
  }
  for (auto written = definitions_.rbegin(); written != definitions_.rend(); ++written)
    if (!used.contains(written->id.text))
      return written->id;
  // Some graphs use one another in a circle, which is refused where it is met.
  return definitions_.back().id;
}

const definition &library::resolve(const name &id, std::size_t depth) {
  const file_place place{file_, id.offset};
  const auto found = written_.find(id.text);
  if (found == written_.end())
    place.refuse("no graph is called " + excerpt(id.text));
  const definition &own = *found->second;
  if (!own.base)
    return own;
  if (!merged_.contains(id.text)) {
    if (depth == max_nesting)
      place.refuse(fmt::format("the graph {} is based on itself, or on more than {} others",
                               excerpt(id.text), max_nesting));
    const definition &base = resolve(*own.base, depth + 1);
    guard_.count_values(place, base.size);
    merged_.emplace(id.text, derive(base, own));
  }
  return merged_.at(id.text);
}

} // namespace earth::dataflow::dif
