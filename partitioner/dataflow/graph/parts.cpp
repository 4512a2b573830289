#include "dataflow/graph/parts.h"

#include <algorithm>
#include <boost/graph/adjacency_list.hpp>
#include <boost/graph/biconnected_components.hpp>
#include <boost/graph/strong_components.hpp>
#include <map>

namespace earth::dataflow {
namespace {

part with_actors(const graph &flow, std::vector<edge_index> edges) {
  part piece{std::move(edges)};
  for (const edge_index index : piece.edges)
    piece.actors.insert(piece.actors.end(), {flow.edges[index].from, flow.edges[index].to});
  std::ranges::sort(piece.actors);
  piece.actors.erase(std::unique(piece.actors.begin(), piece.actors.end()), piece.actors.end());
  return piece;
}

std::vector<part> parts_of(const graph &flow, const std::vector<std::uint64_t> &repetitions,
                           std::vector<std::vector<edge_index>> groups) {
  std::vector<part> parts;
  for (std::vector<edge_index> &edges : groups) {
    if (edges.empty())
      continue;
    part &piece = parts.emplace_back(with_actors(flow, std::move(edges)));
    std::uint64_t iterations = 0;
    for (const actor_index who : piece.actors)
      iterations = std::gcd(iterations, repetitions[who] / flow.actors[who].phases);
    for (const actor_index who : piece.actors)
      piece.firings.push_back(repetitions[who] / iterations);
  }
  return parts;
}

} // namespace

std::uint32_t part::place_of(actor_index who) const {
  return std::ranges::lower_bound(actors, who) - actors.begin();
}

std::uint64_t part::tokens_on(const edge &link) const {
  return firings[place_of(link.from)] / link.production.size() * sum_of(link.production);
}

std::vector<edge_index> edges_between_actors(const graph &flow) {
  std::vector<edge_index> edges;
  for (edge_index index = 0; index < flow.edges.size(); ++index)
    if (!flow.edges[index].is_self_loop())
      edges.push_back(index);
  return edges;
}

std::vector<part> strong_parts(const graph &flow, const std::vector<std::uint64_t> &repetitions,
                               const std::vector<edge_index> &edges) {
  const part whole = with_actors(flow, edges);
  boost::adjacency_list<> shape(whole.actors.size());
  for (const edge_index index : edges)
    add_edge(whole.place_of(flow.edges[index].from), whole.place_of(flow.edges[index].to), shape);
  std::vector<std::size_t> component(whole.actors.size());
  std::vector<std::vector<edge_index>> groups(boost::strong_components(
      shape,
      boost::make_iterator_property_map(component.begin(), get(boost::vertex_index, shape))));
  for (const edge_index index : edges) {
    const std::size_t group = component[whole.place_of(flow.edges[index].from)];
    if (group == component[whole.place_of(flow.edges[index].to)])
      groups[group].push_back(index);
  }
  return parts_of(flow, repetitions, std::move(groups));
}

std::vector<part> biconnected_parts(const graph &flow,
                                    const std::vector<std::uint64_t> &repetitions) {
  using undirected =
      boost::adjacency_list<boost::vecS, boost::vecS, boost::undirectedS, boost::no_property,
                            boost::property<boost::edge_name_t, std::size_t>>;
  undirected shape(flow.actors.size());
  // Boost's algorithm expects at most one edge between two vertices.
  std::map<std::pair<actor_index, actor_index>, undirected::edge_descriptor> merged;
  const std::vector<edge_index> edges = edges_between_actors(flow);
  const auto ends_of = [&](edge_index index) -> std::pair<actor_index, actor_index> {
    return std::minmax(flow.edges[index].from, flow.edges[index].to);
  };
  for (const edge_index index : edges)
    if (const auto ends = ends_of(index); !merged.contains(ends))
      merged[ends] = add_edge(ends.first, ends.second, shape).first;
  const auto component = get(boost::edge_name, shape);
  std::vector<std::vector<edge_index>> groups(boost::biconnected_components(shape, component));
  for (const edge_index index : edges)
    groups[component[merged[ends_of(index)]]].push_back(index);
  return parts_of(flow, repetitions, std::move(groups));
}

} // namespace earth::dataflow
