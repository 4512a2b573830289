// What the two readers share. Private to them. Every refusal is an input_error.
#pragma once

#include "dataflow/graph/graph.h"
#include "graph/files.h"

namespace earth::dataflow {

struct file_place {
  const input_file &file;
  std::size_t offset;

  [[noreturn]] void refuse(std::string_view cause) const;
};

// Refuses text that JSON could not hold.
void check_encoding(file_place place, std::string_view text);
// The same, and a name that is empty or too long.
void check_name(file_place place, std::string_view name);

std::uint64_t parse_count(file_place place, std::string_view word);

// One word for each phase, or `N*word` for N phases.
std::vector<std::uint64_t> parse_rates(file_place place, const std::vector<std::string> &words);
std::vector<double> parse_times(file_place place, const std::vector<std::string> &words);

// Refuses a graph as soon as it grows past a limit.
class size_guard {
public:
  void count_values(file_place place, std::size_t count);
  static void check(file_place place, const graph &flow);

private:
  std::size_t values_ = 0;
};

// Establishes what graph.h promises. Before it, an actor's lists may differ in length, and ports
// are numbers in the right order, with gaps.
void complete_graph(graph &flow);

} // namespace earth::dataflow
