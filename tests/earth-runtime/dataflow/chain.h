// A source, one actor and a sink, by hand.
#pragma once

#include <earth/dataflow.h>
#include <earth/dataflow/actors.h>

namespace earth::dataflow {

template <class Source, class Middle, class Sink>
network chain_of(const parameters_of<Source> &first, const parameters_of<Middle> &second,
                 const parameters_of<Sink> &third, uint64_t consumed = 1, uint64_t produced = 1) {
  network net;
  const auto from = net.add<Source>("from", {consumed, {}, {{1}}}, first);
  const auto middle = net.add<Middle>("middle", {1, {{consumed}}, {{produced}}}, second);
  const auto to = net.add<Sink>("to", {produced, {{1}}}, third);
  net.connect("in", from.template out<0>(), middle.template in<0>());
  net.connect("out", middle.template out<0>(), to.template in<0>());
  return net;
}

inline plan chain_plan(uint64_t degree, unit middle = on_cpu(1)) {
  return {"chain", degree, {{on_cpu(0), {0}}, {middle, {1}}, {on_cpu(0), {2}}}};
}

} // namespace earth::dataflow
