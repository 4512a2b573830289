#include "cosched/runtime/batches.h"

#include <algorithm>

namespace earth::cosched {
namespace {

// Neither figure has been measured on a GPU. The first is a launch, and the wait for the last
// blocks of a piece. The second lets a pair that was never timed share, as it would with no
// profile, but only if no known pair does better.
constexpr double preemption_nanoseconds = 20'000;
constexpr double unknown_speed = 0.51;

double speed_of(const kernel_profile &profile, const std::string &kernel,
                const std::string &beside) {
  return profile.speed(kernel, beside).value_or(unknown_speed);
}

bool gains(const kernel_profile &profile, const std::string &left, const std::string &right) {
  const double one = speed_of(profile, left, right), other = speed_of(profile, right, left);
  return one > 0 && other > 0 && one + other > 1;
}

std::vector<planned_slice> make_plan(std::span<const ready_kernel> kernels,
                                     const std::vector<double> &speeds, const planning &how) {
  std::vector<double> times;
  times.reserve(kernels.size());
  for (const ready_kernel &kernel : kernels)
    times.push_back(kernel.nanoseconds);
  const bool preempts = std::string_view(how.method) == "caterpillar-split";
  std::vector<planned_slice> plan;
  const planner_request request{
      preempts && !std::ranges::all_of(kernels, &ready_kernel::can_be_sliced) ? "edge-breaking"
                                                                              : how.method,
      static_cast<uint32_t>(kernels.size()),
      times.data(),
      speeds.data(),
      preemption_nanoseconds,
      [](void *to, planned_slice next) {
        static_cast<std::vector<planned_slice> *>(to)->push_back(next);
      },
      &plan};
  if (kernels.size() == 1 || !how.planner(&request))
    for (uint32_t index = 0; index < kernels.size(); ++index)
      plan.push_back({index, nobody, times[index]});
  return plan;
}

} // namespace

void follow_plan(lanes &both, unsigned idle_lane, std::span<const ready_kernel> kernels,
                 const kernel_profile &profile, const planning &how) {
  std::vector<double> speeds;
  std::vector<bool> can_be_sliced;
  for (const ready_kernel &kernel : kernels) {
    can_be_sliced.push_back(kernel.can_be_sliced());
    for (const ready_kernel &beside : kernels)
      speeds.push_back(speed_of(profile, kernel.name, beside.name));
  }
  std::vector<piece> pieces =
      cut_into_pieces(make_plan(kernels, speeds, how), speeds, can_be_sliced);
  // The plan before may still have a piece on the other lane.
  if (const std::string &straggler = both.latest_on(1 - idle_lane);
      std::string_view(how.method) != "sequential")
    pieces.front().joins_other = gains(profile, kernels[pieces.front().kernel].name, straggler);
  for (piece part : pieces) {
    part.lane ^= idle_lane;
    both.issue(kernels[part.kernel], part);
    if (part.to >= 1)
      both.hand_back(kernels[part.kernel], part.lane);
  }
}

} // namespace earth::cosched
