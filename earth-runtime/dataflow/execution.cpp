#include "layout.h"
#include "workers.h"

namespace earth::dataflow {
namespace {

std::string name_of(const detail::worker &home) {
  constexpr const char *kinds[] = {"cpu", "transfers to gpu", "gpu", "transfers from gpu"};
  return kinds[static_cast<int>(home.kind)] + std::to_string(home.number);
}

} // namespace

execution::execution(network actors, const plan &chosen)
    : layout_(std::make_unique<detail::layout>(std::move(actors), chosen)) {}

execution::execution(execution &&) noexcept = default;
execution &execution::operator=(execution &&) noexcept = default;
execution::~execution() = default;

void execution::execute() {
  detail::run_workers(*layout_);
  for (const detail::network_actor &actor : layout_->graph.actors())
    actor.body->terminate();
}

std::string execution::describe() const {
  std::string text;
  for (const auto &[key, home] : layout_->workers) {
    text += name_of(home) + ":";
    for (const detail::job *each : home.jobs)
      for (const detail::node *actor : each->nodes)
        text += " " + actor->name;
    text += "\n";
  }
  return text;
}

} // namespace earth::dataflow
