// One schedule of kernels, for people, for programs and as a page.
#pragma once

#include "testbed/cosched/plan.h"
#include "testbed/experiments/render/gantt_chart.h"

namespace earth {

struct planned_tasks {
  // What messages call the table of times.
  std::string source;
  std::string_view method;
  std::span<const std::string> names;
  const cosched::problem &given;
  const cosched::schedule &made;
  double lower_bound = 0;
  // The makespan of the method `sequential`, with the same GPUs and arrivals.
  double sequential = 0;
};

// Two lanes for each GPU that is used.
gantt_chart chart_plan(const cosched::problem &given, const cosched::schedule &made,
                       std::span<const std::string> names);

std::string format_plan_for_people(const planned_tasks &plan);
std::string format_plan_json(const planned_tasks &plan);
std::string format_plan_page(const planned_tasks &plan);

} // namespace earth
