#include "runs.h"

namespace earth::pipelines {
namespace {

template <class Term> uint64_t sum_over(const outcome &run, Term term) {
  uint64_t sum = 0;
  for (const node_report &node : run.nodes)
    for (const node_figures &figures : node.instances)
      sum += term(node, figures);
  return sum;
}

} // namespace

const outcome::port_report &outcome::at(detail::any_port where, uint32_t item_words) const {
  if (where.owner != owner_ || where.node >= ports_.size() ||
      ports_[where.node].item_words != item_words)
    throw std::invalid_argument("the port is not of the pipeline that ran");
  return ports_[where.node];
}

const std::vector<uint32_t> &outcome::collected_at(detail::any_port where,
                                                   uint32_t item_words) const {
  const port_report &found = at(where, item_words);
  if (!found.collected)
    throw std::invalid_argument(
        "the port's items were only counted; give it to collect() before the run");
  return *found.collected;
}

node_figures outcome::total() const {
  const auto sum_of = [&](uint64_t node_figures::*figure) {
    return sum_over(
        *this, [&](const node_report &, const node_figures &figures) { return figures.*figure; });
  };
  return {sum_of(&node_figures::items), sum_of(&node_figures::firings),
          sum_of(&node_figures::switches)};
}

uint64_t outcome::fewest_firings() const {
  return sum_over(*this, [](const node_report &node, const node_figures &figures) {
    return (figures.items + node.width - 1) / node.width;
  });
}

double outcome::occupancy() const {
  const uint64_t lanes = sum_over(*this, [](const node_report &node, const node_figures &figures) {
    return figures.firings * node.width;
  });
  return lanes == 0 ? 1 : static_cast<double>(total().items) / static_cast<double>(lanes);
}

outcome detail::report_on(const tree &whole, run_result result) {
  const std::vector<std::string> &names = whole.names();
  const std::vector<node_shape> &shapes = whole.shapes();
  for (size_t node = 0; node < shapes.size(); ++node)
    if (result.counters.overflows[node] != 0)
      throw gain_error("node '" + names[node] + "' gave more items for an input than its gain of " +
                       std::to_string(shapes[node].gain));
  outcome report;
  report.owner_ = whole.number();
  report.ports_.reserve(shapes.size());
  std::vector<uint32_t> place(shapes.size());
  for (size_t node = 0; node < shapes.size(); ++node) {
    const node_shape &shape = shapes[node];
    outcome::port_report &passed = report.ports_.emplace_back(outcome::port_report{shape.words});
    std::vector<node_figures> instances;
    for (size_t instance = 0; instance < result.instances; ++instance)
      passed.count += instances.emplace_back(result.figures[instance * shapes.size() + node]).items;
    if (shape.role == node_role::collecting_sink)
      passed.collected = std::move(result.collected[node]);
    if (shape.role != node_role::body)
      continue;
    place[node] = static_cast<uint32_t>(report.nodes.size());
    report.nodes.push_back({names[node], shape.width, shape.gain, shape.capacity,
                            place[shape.parent], std::move(instances)});
  }
  return report;
}

} // namespace earth::pipelines
