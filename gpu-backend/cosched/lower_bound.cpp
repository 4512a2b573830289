// The greatest of three bounds on the makespan:
//  - the first arrival, plus the linear program's optimum shared evenly among the GPUs;
//  - a task's arrival, plus its time at its best speed;
//  - any arrival, plus the shared worth of the work that comes from then on, at prices under which
//    no GPU earns more than 1 in a unit of time. The program's dual gives such prices.
#include "cosched/linear_program.h"
#include "cosched/methods.h"

#include <algorithm>
#include <limits>

namespace earth::cosched {
namespace {

double bound_by_one_task(const problem &given, const std::vector<kind_group> &groups) {
  std::vector<double> best_speed(given.speeds.kinds, 1);
  for (const kind_group &own : groups)
    for (const kind_group &other : groups)
      if (given.speeds.can_share(own.kind, other.kind) && (&own != &other || own.tasks.size() > 1))
        best_speed[own.kind] =
            std::max(best_speed[own.kind], given.speeds.of(own.kind, other.kind));
  double bound = 0;
  for (const task &each : given.tasks)
    bound = std::max(bound, each.arrival + each.time / best_speed[each.kind]);
  return bound;
}

// The prices that put the most worth on these tasks.
std::vector<double> price_kinds(const problem &given, std::vector<kind_group> groups,
                                std::span<const task_index> late) {
  std::vector<double> work(given.speeds.kinds);
  for (const task_index index : late)
    work[given.tasks[index].kind] += given.tasks[index].time;
  std::vector<double> prices(given.speeds.kinds);
  if (std::ranges::max(work) == 0)
    return prices;
  // Earlier tasks may still be there as partners, so every kind stays, and no limit binds.
  for (kind_group &group : groups) {
    group.work = work[group.kind];
    group.work_beside_itself = group.tasks.size() > 1 ? std::numeric_limits<double>::infinity() : 0;
  }
  const auto solution = solve_program(given.speeds, groups, work_done::at_least);
  for (std::size_t at = 0; at < groups.size(); ++at)
    prices[groups[at].kind] = std::max(0.0, solution.prices[at]);
  return prices;
}

double bound_by_arrivals(const problem &given, const std::vector<kind_group> &groups,
                         std::span<const task_index> order) {
  double bound = 0;
  for (std::size_t count = order.size(); count > 0; count /= 4) {
    const auto prices = price_kinds(given, groups, order.last(count));
    double worth = 0;
    for (auto index = order.rbegin(); index != order.rend(); ++index) {
      const task &each = given.tasks[*index];
      worth += prices[each.kind] * each.time;
      bound = std::max(bound, each.arrival + worth / given.gpus);
    }
  }
  return bound;
}

} // namespace

double lower_bound(const problem &given) {
  check_limits(given);
  if (given.tasks.empty())
    return 0;
  const auto groups = group_by_kind(given.tasks);
  const auto order = in_order_of_arrival(given);
  const double first_arrival = given.tasks[order.front()].arrival;
  const double bound =
      std::max(first_arrival + solve_program(given.speeds, groups).makespan / given.gpus,
               bound_by_one_task(given, groups));
  if (given.tasks[order.back()].arrival == first_arrival)
    return bound;
  return std::max(bound, bound_by_arrivals(given, groups, order));
}

} // namespace earth::cosched
