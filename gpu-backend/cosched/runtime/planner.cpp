#include "cosched/runtime/planner.h"

#include "cosched/methods.h"

#include <exception>

using namespace earth::cosched;

bool earth_plan_kernels(const planner_request *request) try {
  const method *chosen = find_method(request->method);
  if (chosen == nullptr)
    return false;
  const uint32_t count = request->count;
  problem given{.speeds = {count, {request->speeds, request->speeds + std::size_t{count} * count}},
                .tasks = {},
                .preemption_cost = request->preemption_cost};
  for (uint32_t index = 0; index < count; ++index)
    given.tasks.push_back({index, request->times[index]});
  for (const slice &next : chosen->plan(given).slices)
    request->add(request->plan, {next.first, next.second.value_or(nobody), next.duration});
  return true;
} catch (const std::exception &) {
  return false;
}
