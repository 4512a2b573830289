// A synchronous or cyclo-static dataflow graph, as a file gives it. An actor *fires* again and
// again, and each firing takes *tokens* from its input edges and puts some on its output edges.
#pragma once

#include <cstdint>
#include <numeric>
#include <optional>
#include <string>
#include <vector>

namespace earth::dataflow {

using actor_index = std::uint32_t;
using edge_index = std::uint32_t;

// The right side of an assignment in DIF.
struct value {
  // `word` is anything unquoted that is no number or truth value: a name, a path or an address.
  enum class kind : std::uint8_t { integer, real, truth, text, word, list };

  kind is = kind::word;
  // As the file spells it, but for a text's quotes and escapes. Empty for a list.
  std::string spelling = {};
  // A matrix of several rows is a list of lists.
  std::vector<value> items = {};

  bool operator==(const value &) const = default;
};

struct attribute {
  std::string name;
  value assigned;
};

struct parameter {
  std::string name;
  std::optional<value> preset = std::nullopt;
};

struct actor {
  std::string name;
  // DIF's `computation`, or SDF3's `type`. It may be empty.
  std::string computation = {};
  // Firing n is in phase n modulo this. It is 1 unless the actor is cyclo-static.
  std::uint32_t phases = 1;
  // For one firing in each phase. Empty if the file does not say.
  std::vector<double> cpu_time = {};
  std::vector<double> gpu_time = {};
  // It has an edge to itself, or says `stateful = true`.
  bool is_stateful = false;
  // The rest, in the file's order: not `computation`, `time`, `gpu_time` or `stateful`.
  std::vector<attribute> attributes = {};
};

struct edge {
  std::string name;
  actor_index from = 0;
  actor_index to = 0;
  // Tokens for one firing, in each phase of `from` and of `to`. Neither adds up to 0.
  std::vector<std::uint64_t> production = {1};
  std::vector<std::uint64_t> consumption = {1};
  // Tokens on the edge at the start.
  std::uint64_t delay = 0;
  // Its place among the inputs of `to` and the outputs of `from`, not counting edges from an actor
  // to itself. Several edges may leave one port, and then have the same production.
  std::uint32_t from_port = 0;
  std::uint32_t to_port = 0;

  [[nodiscard]] bool is_self_loop() const { return from == to; }
};

// The tokens of one firing in every phase.
inline std::uint64_t sum_of(const std::vector<std::uint64_t> &rates) {
  return std::accumulate(rates.begin(), rates.end(), std::uint64_t{0});
}

// Names are as in the file, so they may hold anything. They are unique among actors, among edges
// and among parameters.
struct graph {
  // What messages call the file.
  std::string source;
  std::string name;
  std::vector<actor> actors = {};
  std::vector<edge> edges = {};
  std::vector<parameter> parameters = {};
};

} // namespace earth::dataflow
