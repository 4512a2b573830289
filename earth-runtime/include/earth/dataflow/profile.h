// Times actors and transfers. `earth dataflow profile` builds a program around this.
#pragma once

#include <earth/dataflow.h>

#include <functional>

namespace earth::dataflow {

// Runs the start of the stream under each plan, all on one core and then on a GPU if there is one.
// The text is for `earth dataflow profile`; it is no stable format.
std::string profile(const std::function<network()> &make_network, std::span<const plan> plans);

// Stands in for a parameter that has no value. A span gets more zeroed memory than the caches hold,
// as a real stream would have; anything else stays as it is.
template <class Parameter> void stand_in_for(Parameter &) {}

template <class Token> void stand_in_for(std::span<Token> &samples) {
  constexpr size_t bytes = 64 << 20;
  using value = std::remove_const_t<Token>;
  static std::vector<std::vector<value>> kept;
  samples = kept.emplace_back(bytes / sizeof(Token));
}

} // namespace earth::dataflow
