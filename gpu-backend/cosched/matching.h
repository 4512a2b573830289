// Maximum-weight matching. Its source is C++17, as LEMON needs.
#pragma once

#include <cstdint>
#include <vector>

namespace earth::cosched {

struct weighted_edge {
  std::uint32_t first = 0;
  std::uint32_t second = 0;
  // Above 0.
  double weight = 0;
};

// Each node's mate, or the node itself.
std::vector<std::uint32_t> match_heaviest(std::uint32_t nodes,
                                          const std::vector<weighted_edge> &edges);

} // namespace earth::cosched
