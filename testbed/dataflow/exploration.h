// The report on a graph at many degrees and mappings. All its figures are simulated.
#pragma once

#include "testbed/dataflow/planning_options.h"
#include "testbed/experiments/render/data_table.h"

namespace earth {

class exploration {
public:
  // There is at least one plan. The input must outlive this.
  exploration(const planning_input &input, std::vector<dataflow::deployment> plans);

  [[nodiscard]] std::string format_for_people() const;
  [[nodiscard]] std::string format_json() const;
  [[nodiscard]] std::string format_page() const;

private:
  [[nodiscard]] bool is_measured() const { return !input_.costs.degrees.empty(); }
  [[nodiscard]] const char *time_unit() const { return is_measured() ? "µs" : "units of time"; }
  [[nodiscard]] std::string throughput_label() const;
  [[nodiscard]] double shown_time(double time) const { return is_measured() ? time / 1000 : time; }
  [[nodiscard]] double shown_throughput(const dataflow::deployment &plan) const;
  [[nodiscard]] bool is_pareto_optimal(const dataflow::deployment &plan) const;
  [[nodiscard]] data_table table() const;
  [[nodiscard]] std::string format_curves() const;
  [[nodiscard]] std::string format_gantt() const;

  const planning_input &input_;
  std::vector<dataflow::deployment> plans_;
  std::size_t fastest_;
  std::vector<std::string> notes_;
};

} // namespace earth
