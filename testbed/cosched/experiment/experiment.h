// The experiment of Bentes and Eyraud-Dubois, "Algorithms for Co-scheduling of Kernels on GPUs", on
// any tables of speeds. All of it is simulation.
#pragma once

#include "testbed/cosched/tables/input_tables.h"
#include "testbed/experiments/sweep/statistics.h"

#include <array>

namespace earth::cosched_experiment {

// How an instance is drawn.
enum class family : std::uint8_t { uniform, weighted, random };
inline constexpr std::array families = {family::uniform, family::weighted, family::random};
std::string_view name_of(family drawn);

// In percent.
struct paper_range {
  int least = 0;
  int most = 0;
};
inline constexpr paper_range paper_pairing_gain = {20, 30};
inline constexpr paper_range paper_preempted = {5, 10};
paper_range paper_preemption_gain(family drawn);

// Of the mean time of a task.
inline constexpr double costly_preemption = 0.2;
// The paper gives no figures for its kernels' durations, so their spread is varied.
inline constexpr std::array studied_spreads = {1.0, 10.0, 100.0, 1000.0, 10000.0};
inline constexpr std::uint32_t spread_study_tasks = 50;

struct subject {
  named_speeds speeds;
  // Of each kind. If there are none, each instance draws its own.
  std::vector<double> durations = {};
};

struct design {
  std::vector<subject> subjects;
  // Ascending.
  std::vector<std::uint32_t> sizes = {10, 20, 50, 100, 200, 500};
  std::uint32_t instances = 15;
  // A kind's duration is log-uniform from 1 to this.
  double spread = 100;
  std::uint64_t seed = 1;
};

enum figure : std::uint8_t {
  // Makespans over the sequential one. With a cost of preemption, the costly schedule makes every
  // split, as the paper does, and the cost-aware one only those that pay.
  max_pair,
  caterpillar_split,
  costly_caterpillar_split,
  cost_aware_split,
  edge_breaking,
  // The share of the sequential makespan that max-pair saves.
  pairing_gain,
  // The shares of max-pair's makespan that the others save.
  preemption_gain,
  costly_preemption_gain,
  cost_aware_gain,
  edge_breaking_gain,
  // By caterpillar-split: the share of the tasks, and the number of times.
  preempted,
  preemptions,
  // The shares of the makespan in which one task runs alone.
  max_pair_alone,
  caterpillar_split_alone,
  figure_count
};

struct setting {
  std::size_t subject = 0;
  family drawn = family::uniform;
  std::uint32_t tasks = 0;
  // Empty for the subject's own durations.
  std::optional<double> spread = std::nullopt;
};

struct cell {
  setting where;
  std::array<sample, figure_count> figures = {};

  [[nodiscard]] double mean(figure which) const { return figures[which].mean(); }
};

// Over the unordered pairs of kinds, each kind with itself too.
struct pair_statistics {
  // Shares of all pairs: those that can share a GPU, and those whose speeds then sum to over 1.
  double can_share = 0;
  double gain_by_sharing = 0;
  // Of the summed speeds of the pairs that can share: the 10th, 50th and 90th percentile.
  std::array<double, 3> summed_speeds = {};
  // The share of the sequential time that the best schedule saves, with equal work of every kind.
  double best_gain = 0;
};

struct results {
  // By subject.
  std::vector<pair_statistics> pairs;
  // By subject, family and size.
  std::vector<cell> cells;
  // By subject, family (uniform and weighted) and studied spread.
  std::vector<cell> spread_cells;
};

// The same for the same seed, whatever else the design has.
cosched::problem draw_instance(const design &plan, const setting &where, std::uint32_t instance);

// `jobs` changes no figure.
results run(const design &plan, unsigned jobs);

} // namespace earth::cosched_experiment
