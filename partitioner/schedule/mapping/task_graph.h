// A mapping problem, indexed for the schedulers.
#pragma once

#include "schedule/mapping/mapping.h"

#include <algorithm>
#include <limits>
#include <span>

namespace earth::mapping {

inline constexpr double never = std::numeric_limits<double>::infinity();

// A dependence, seen from one of its ends.
struct arc {
  task_index other = 0;
  std::uint32_t dependence = 0;
  double between_cores = 0;
  double on_bus = 0;
};

class task_graph {
public:
  // Throws std::invalid_argument for a cycle, or a machine without a core.
  explicit task_graph(problem given);

  // With every dependence turned round.
  [[nodiscard]] task_graph mirrored() const;

  [[nodiscard]] const problem &source() const { return problem_; }
  [[nodiscard]] const platform &machine() const { return problem_.machine; }
  [[nodiscard]] task_index size() const { return static_cast<task_index>(problem_.tasks.size()); }
  // Tasks and dependences: what one pass costs.
  [[nodiscard]] std::size_t extent() const { return size() + problem_.dependences.size(); }
  const task &operator[](task_index index) const { return problem_.tasks[index]; }
  [[nodiscard]] std::span<const arc> inputs(task_index index) const { return inputs_[index]; }
  [[nodiscard]] std::span<const arc> outputs(task_index index) const { return outputs_[index]; }
  [[nodiscard]] const std::vector<task_index> &topological_order() const { return order_; }
  // The topological order that always takes the ready task with the least key.
  [[nodiscard]] std::vector<task_index> order_by(std::span<const double> keys) const;

  [[nodiscard]] bool fits_gpu(task_index index) const {
    return machine().gpus > 0 && (*this)[index].gpu;
  }
  [[nodiscard]] double duration(task_index index, unit_index unit) const {
    return mapping::duration(problem_, index, unit);
  }
  [[nodiscard]] double least_duration(task_index index) const {
    return std::min((*this)[index].cpu, duration(index, machine().units() - 1));
  }
  [[nodiscard]] bool crosses_bus(unit_index from, unit_index to) const {
    return from != to && machine().is_gpu(std::max(from, to));
  }

private:
  problem problem_;
  std::vector<std::vector<arc>> inputs_;
  std::vector<std::vector<arc>> outputs_;
  std::vector<task_index> order_;
};

} // namespace earth::mapping
