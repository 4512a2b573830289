// What the readers and the analysis accept. docs/dataflow-graphs.md states the same limits.
#pragma once

#include <cstddef>
#include <cstdint>

namespace earth::dataflow {

inline constexpr std::size_t max_text_bytes = std::size_t{32} << 20;
inline constexpr std::size_t max_actors = 100'000;
inline constexpr std::size_t max_edges = 1'000'000;
inline constexpr std::size_t max_name_bytes = 1024;
inline constexpr std::size_t max_phases = 100'000;
// Rates and times of the whole graph, one for each phase. The same for the names and values of a
// DIF file, and for those that its subgraphs expand to.
inline constexpr std::size_t max_values = 4'000'000;
// Of firings or tokens. The sum of two fits in 64 bits.
inline constexpr std::uint64_t max_count = INT64_MAX;
// Looks at an edge, beyond a number in proportion to the graph's size, that an analysis may take.
inline constexpr std::int64_t default_effort = 20'000'000;

} // namespace earth::dataflow
