// What the readers accept. docs/formats.md states the same limits.
#pragma once

#include <cstddef>

namespace earth {

inline constexpr std::size_t max_file_bytes = std::size_t{256} << 20;
inline constexpr std::size_t max_nesting = 64;
inline constexpr std::size_t max_nodes = 2'000'000;
inline constexpr std::size_t max_edges = 10'000'000;
// Boost's DOT parser takes 1.7 GB for a graph of this size.
inline constexpr std::size_t max_dot_nodes = 1'000'000;
inline constexpr std::size_t max_dot_edges = 3'000'000;
// One element of a JSON list, such as a thread or a task, is held as a tree.
inline constexpr std::size_t max_values_in_element = 4'000'000;
inline constexpr unsigned max_eus = 4096;
inline constexpr unsigned max_node_count = 4096;
// Far below the range of a double, so that no sum of costs overflows.
inline constexpr double max_cost = 1e18;

} // namespace earth
