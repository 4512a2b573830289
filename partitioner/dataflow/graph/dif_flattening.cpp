// Looks up the names of a DIF graph, and puts a copy of a subgraph in the place of each node that
// it refines (a *supernode*). What is inside is called SUPERNODE.NAME.
#include "dataflow/graph/dif_library.h"
#include "dataflow/graph/dif_values.h"
#include "graph/input_error.h"
#include "graph/input_limits.h"

#include <algorithm>
#include <fmt/core.h>
#include <set>
#include <span>
#include <tuple>

namespace earth::dataflow::dif {
namespace {

// Ports are numbered in the order of their ranks. Those that attributes bind have the lower ones.
constexpr std::uint32_t first_unbound_rank = 1U << 30;

// One end of an edge, or a port of the interface.
struct terminal {
  // Empty for a port that names no node.
  std::string node = {};
  // Empty at a supernode, until its refinement leads on to an actor.
  std::optional<actor_index> who = std::nullopt;
  std::uint32_t rank = 0;
  std::optional<std::vector<std::uint64_t>> rates = std::nullopt;
};

// An edge has both terminals. An input of the interface has only `to`, and an output only `from`.
struct wire {
  name id;
  std::optional<terminal> from = std::nullopt;
  std::optional<terminal> to = std::nullopt;
  std::uint64_t delay = 0;

  [[nodiscard]] bool is_edge() const { return from && to; }
};

struct flat_graph {
  const input_file &file;
  library graphs;
  graph flow;
  size_guard guard = {};
  std::uint32_t next_bound_rank = 0;
  std::uint32_t next_unbound_rank = first_unbound_rank;
};

// One use of a graph.
class instance {
public:
  instance(flat_graph &flat, const definition &source, std::string prefix, std::size_t depth)
      : flat_(flat), source_(source), prefix_(std::move(prefix)), depth_(depth),
        values_(flat.file, flat.flow.parameters, flat.guard) {}

  void expand() {
    flat_.guard.count_values(at(source_.id), source_.size * (1 + prefix_.size() / sizeof(value)));
    for (const assignment &declared : source_.parameters)
      values_.declare(declared, prefix_);
    add_actors();
    declare_wires();
    set_rates();
    set_attributes();
    for (const refinement &refined : source_.refinements)
      refine(refined);
    for (const wire &link : wires_)
      add_edge(link);
  }

private:
  [[nodiscard]] file_place at(const name &id) const { return {flat_.file, id.offset}; }

  void add_actors() {
    std::set<std::string> supernodes;
    for (const refinement &refined : source_.refinements)
      supernodes.insert(refined.supernode.text);
    for (const name &node : source_.nodes) {
      std::optional<actor_index> &who = nodes_[node.text];
      if (supernodes.contains(node.text))
        continue;
      who = flat_.flow.actors.size();
      flat_.flow.actors.push_back({prefix_ + node.text});
      size_guard::check(at(node), flat_.flow);
    }
  }

  // Empty for a supernode.
  [[nodiscard]] std::optional<actor_index> actor_called(const name &node) const {
    const auto found = nodes_.find(node.text);
    if (found == nodes_.end())
      at(node).refuse("no node is called " + excerpt(node.text));
    return found->second;
  }

  terminal terminal_at(const name &node) {
    return {node.text, actor_called(node), flat_.next_unbound_rank++};
  }

  void declare(wire added) {
    if (!wire_index_.emplace(added.id.text, wires_.size()).second)
      at(added.id).refuse("an edge and a port are both called " + excerpt(added.id.text));
    wires_.push_back(std::move(added));
  }

  void declare_wires() {
    for (const edge_declaration &link : source_.edges)
      declare({link.id, terminal_at(link.from), terminal_at(link.to)});
    for (const port_declaration &port : source_.ports) {
      wire added{port.id};
      (port.is_input ? added.to : added.from) = port.node ? terminal_at(*port.node) : terminal{};
      declare(std::move(added));
    }
  }

  wire *find_wire(const std::string &id) {
    const auto found = wire_index_.find(id);
    return found == wire_index_.end() ? nullptr : &wires_[found->second];
  }

  terminal &end_of(const name &id, bool is_input) {
    wire *link = find_wire(id.text);
    if (link == nullptr || !(is_input ? link->to : link->from))
      at(id).refuse(fmt::format("no edge{} is called {}",
                                source_.ports.empty() ? ""
                                : is_input            ? " or input"
                                                      : " or output",
                                excerpt(id.text)));
    return is_input ? *link->to : *link->from;
  }

  void set_rates() {
    for (const assignment &setting : source_.production)
      end_of(setting.key, false).rates = values_.rates(setting);
    for (const assignment &setting : source_.consumption)
      end_of(setting.key, true).rates = values_.rates(setting);
    for (const assignment &setting : source_.delay) {
      wire *link = find_wire(setting.key.text);
      if (link == nullptr || !link->is_edge())
        at(setting.key).refuse("no edge is called " + excerpt(setting.key.text));
      link->delay = values_.delay(setting);
    }
  }

  // Null unless the value names a wire that starts or ends at the node.
  terminal *terminal_named_by(const value &given, const std::string &node) {
    wire *link = given.is == value::kind::word ? find_wire(given.spelling) : nullptr;
    if (link != nullptr && link->from && link->from->node == node)
      return &*link->from;
    return link != nullptr && link->to && link->to->node == node ? &*link->to : nullptr;
  }

  // Returns whether the attribute is one that binds a port.
  bool bind_port(const std::string &node, const assignment &setting) {
    const value &given = *setting.assigned;
    const std::span<const value> named =
        given.is == value::kind::list ? std::span(given.items) : std::span(&given, 1);
    const auto is_here = [&](const value &item) { return terminal_named_by(item, node); };
    if (setting.key.text == "computation" || named.empty() || !std::ranges::all_of(named, is_here))
      return false;
    const file_place place{flat_.file, setting.value_offset};
    for (const value &item : named) {
      terminal *end = terminal_named_by(item, node);
      const wire &link = *find_wire(item.spelling);
      const auto is_namesake = [&](const assignment &each) {
        return each.key.text == item.spelling;
      };
      if (std::ranges::any_of(source_.parameters, is_namesake))
        place.refuse(excerpt(item.spelling) + " is both an edge and a parameter; rename one");
      if (named.size() > 1 && link.to && end == &*link.to)
        place.refuse(excerpt(item.spelling) + " is an input, and only outputs can share a port");
      const bool is_self_loop = link.is_edge() && link.from->node == link.to->node;
      if (end->rank < first_unbound_rank && !is_self_loop)
        place.refuse(excerpt(item.spelling) + " is already bound to a port of " + excerpt(node));
      end->rank = flat_.next_bound_rank;
    }
    ++flat_.next_bound_rank;
    return true;
  }

  void set_attributes() {
    for (const name &node : source_.actor_blocks)
      std::ignore = actor_called(node);
    for (const auto &[element, setting] : source_.attributes) {
      if (!nodes_.contains(element.text) && find_wire(element.text) != nullptr)
        continue;
      const std::optional<actor_index> who = actor_called(element);
      flat_.guard.count_values(at(element), setting.key.text.size() / sizeof(value));
      if (who && !bind_port(element.text, setting))
        values_.set_attribute(flat_.flow.actors[*who], setting);
    }
  }

  void refine(const refinement &refined) {
    std::ignore = actor_called(refined.supernode);
    const definition &subgraph = flat_.graphs.resolve(refined.subgraph);
    if (depth_ == max_nesting)
      at(refined.subgraph)
          .refuse(fmt::format("the graph {} contains itself, or is nested deeper than {}",
                              excerpt(subgraph.id.text), max_nesting));
    instance inner(flat_, subgraph, prefix_ + refined.supernode.text + ".", depth_ + 1);
    std::set<std::string_view> parameters;
    for (const assignment &declared : subgraph.parameters)
      parameters.insert(declared.key.text);
    for (const assignment &argument : refined.arguments) {
      if (!parameters.contains(argument.key.text))
        at(argument.key).refuse("the subgraph has no parameter " + excerpt(argument.key.text));
      inner.values_.pass(argument, values_, inner.prefix_);
    }
    inner.expand();
    connect_ports(refined, inner);
  }

  void connect_ports(const refinement &refined, instance &inner) {
    std::set<std::string> connected;
    for (const auto &[inner_port, outer] : refined.connections) {
      const wire *port = inner.find_wire(inner_port.text);
      if (port == nullptr || port->is_edge())
        at(inner_port).refuse("the subgraph has no port " + excerpt(inner_port.text));
      const bool is_input = port->to.has_value();
      if (!connected.insert(inner_port.text).second && is_input)
        at(inner_port).refuse("the input " + excerpt(inner_port.text) + " is connected twice");
      connect(outer, is_input, refined.supernode.text, is_input ? *port->to : *port->from);
    }
    for (const port_declaration &port : inner.source_.ports)
      if (!connected.contains(port.id.text))
        at(refined.subgraph).refuse("the port " + excerpt(port.id.text) + " is not connected");
  }

  void connect(const name &outer, bool is_input, const std::string &supernode,
               const terminal &inside) {
    terminal &end = end_of(outer, is_input);
    if (!end.node.empty() && end.node != supernode)
      at(outer).refuse(fmt::format("{} does not {} at {}", excerpt(outer.text),
                                   is_input ? "end" : "start", excerpt(supernode)));
    if (end.who)
      at(outer).refuse(excerpt(outer.text) + " is connected twice");
    end.who = inside.who;
    end.rank = inside.rank;
    if (inside.rates) {
      flat_.guard.count_values(at(outer), inside.rates->size());
      end.rates = inside.rates;
    }
  }

  void add_edge(const wire &link) {
    // The interface of the outermost graph leads nowhere.
    if (!link.is_edge() && depth_ == 0)
      return;
    for (const std::optional<terminal> *end : {&link.from, &link.to})
      if (*end && !(*end)->who)
        at(link.id).refuse(excerpt(link.id.text) +
                           " reaches no actor: no refinement connects it to a port");
    if (!link.is_edge())
      return;
    const std::vector<std::uint64_t> one = {1};
    flat_.flow.edges.push_back({prefix_ + link.id.text, *link.from->who, *link.to->who,
                                link.from->rates.value_or(one), link.to->rates.value_or(one),
                                link.delay, link.from->rank, link.to->rank});
    size_guard::check(at(link.id), flat_.flow);
  }

  flat_graph &flat_;
  const definition &source_;
  std::string prefix_;
  std::size_t depth_;
  scope values_;
  std::map<std::string, std::optional<actor_index>> nodes_;
  std::vector<wire> wires_;
  std::map<std::string, std::size_t> wire_index_;
};

} // namespace

graph flatten(const input_file &file, const std::vector<definition> &definitions,
              const std::string &wanted) {
  flat_graph flat{file, library(file, definitions), {file.name, ""}};
  const definition &outermost = flat.graphs.resolve(flat.graphs.choose(wanted));
  flat.flow.name = outermost.id.text;
  instance(flat, outermost, "", 0).expand();
  return std::move(flat.flow);
}

} // namespace earth::dataflow::dif
