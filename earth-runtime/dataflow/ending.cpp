#include "ending.h"

#include <set>

namespace earth::dataflow::detail {
namespace {

// The live nodes from which tokens can reach a live sink.
std::set<const node *> find_needed(const layout &whole) {
  std::set<const node *> needed;
  std::vector<const node *> waiting;
  const auto reach = [&](const node &found) {
    if (!has_ended(found) && needed.insert(&found).second)
      waiting.push_back(&found);
  };
  for (const node &each : whole.nodes)
    if (each.outputs.empty() || each.leads_to_no_sink)
      reach(each);
  while (!waiting.empty()) {
    const node &reader = *waiting.back();
    waiting.pop_back();
    for (const node_input &in : reader.inputs)
      reach(*in.writer);
  }
  return needed;
}

} // namespace

void find_parts_with_no_sink(layout &whole) {
  const std::set<const node *> needed = find_needed(whole);
  for (node &each : whole.nodes)
    each.leads_to_no_sink = !needed.contains(&each);
}

// Of two readers that end at once, the lock lets the second see the first.
void end(node &actor) {
  layout &whole = *actor.owner->home->whole;
  const std::lock_guard lock(whole.ending);
  actor.last_firing.store(actor.fired, std::memory_order_relaxed);
  const auto is_live = [](const node_input &in) { return !has_ended(*in.writer); };
  if (!actor.is_needed.load(std::memory_order_relaxed) ||
      std::ranges::none_of(actor.inputs, is_live))
    return;
  const std::set<const node *> needed = find_needed(whole);
  for (node &each : whole.nodes)
    if (!needed.contains(&each))
      each.is_needed.store(false, std::memory_order_relaxed);
}

} // namespace earth::dataflow::detail
