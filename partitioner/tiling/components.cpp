#include "tiling/components.h"

#include <boost/graph/adjacency_list.hpp>
#include <boost/graph/strong_components.hpp>

namespace earth::tiling {

std::vector<std::vector<size_t>> ordered_components(const std::vector<isl::set> &pieces,
                                                    const isl::union_map &pairs) {
  // Tarjan's algorithm numbers a component after all that it leads to, so the edges are reversed.
  // Pieces that are unrelated then keep their order.
  boost::adjacency_list<> needs(pieces.size());
  for (size_t from = 0; from < pieces.size(); ++from) {
    const isl::union_map leaving = pairs.intersect_domain(isl::union_set(pieces[from]));
    for (size_t to = 0; to < pieces.size(); ++to)
      if (to != from && !leaving.intersect_range(isl::union_set(pieces[to])).is_empty())
        boost::add_edge(to, from, needs);
  }
  std::vector<size_t> number(pieces.size());
  std::vector<std::vector<size_t>> components(boost::strong_components(needs, number.data()));
  for (size_t piece = 0; piece < pieces.size(); ++piece)
    components[number[piece]].push_back(piece);
  return components;
}

} // namespace earth::tiling
