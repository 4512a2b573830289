#include <earth/dataflow/network.h>

#include <numeric>

namespace earth::dataflow {

rate::rate(const std::vector<uint64_t> &phases) : before_(phases.size() + 1) {
  std::partial_sum(phases.begin(), phases.end(), before_.begin() + 1);
  if (before_.back() == 0)
    throw std::invalid_argument("a port must move some tokens");
}

uint64_t rate::firings_within(uint64_t tokens) const {
  const uint64_t cycles = tokens / before_.back(), rest = tokens % before_.back();
  if (phases() == 1)
    return cycles;
  const auto too_many = std::ranges::upper_bound(before_, rest);
  return cycles * phases() + static_cast<uint64_t>(too_many - before_.begin() - 1);
}

void network::refuse(const std::string &actor, const std::string &cause) {
  throw std::invalid_argument("actor '" + actor + "': " + cause);
}

void network::check_ports(const std::string &actor, const rates &flow, size_t inputs,
                          size_t outputs) {
  if (flow.inputs.size() != inputs || flow.outputs.size() != outputs)
    refuse(actor, "invoke has " + std::to_string(inputs) + " inputs and " +
                      std::to_string(outputs) + " outputs, but the graph connects " +
                      std::to_string(flow.inputs.size()) + " and " +
                      std::to_string(flow.outputs.size()));
}

} // namespace earth::dataflow
