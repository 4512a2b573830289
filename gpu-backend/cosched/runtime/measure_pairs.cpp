// A kernel cannot be run twice, since it may update what it reads. So its own iterations are the
// samples: one slice runs alone, and one beside each other kernel. That takes them to be alike in
// cost.
#include "cosched/runtime/batches.h"

#include <algorithm>
#include <chrono>
#include <set>

namespace earth::cosched {
namespace {

using clock = std::chrono::steady_clock;

// More would leave slices too short to time.
constexpr size_t most_subjects = 12;
// The first launch of a kernel may load its code.
constexpr double warm_up_share = 0.001;
// A measured pair can share, however badly, and 0 would say that it cannot.
constexpr double least_speed = 0.01;

struct subject {
  const ready_kernel *kernel;
  double done = 0;
  double nanoseconds = 0; // Of the whole, alone.

  piece take(double share, unsigned lane, bool is_shared) {
    const double from = done;
    done = std::min(done + share, 1.0);
    return {0, lane, from, done, lane == 1, is_shared};
  }
};

// From `start` until each lane is idle.
std::array<double, 2> time_lanes(lanes &both, clock::time_point start) {
  std::array<double, 2> ends{};
  while (ends[0] == 0 || ends[1] == 0) {
    for (const unsigned lane : {0, 1})
      if (ends[lane] == 0 && both.is_idle(lane))
        ends[lane] =
            std::max(std::chrono::duration<double, std::nano>(clock::now() - start).count(), 1.0);
    if (ends[0] == 0 || ends[1] == 0)
      both.pause();
  }
  return ends;
}

double run_alone(lanes &both, subject &one, double share) {
  const clock::time_point start = clock::now();
  both.issue(*one.kernel, one.take(share, 0, false));
  return time_lanes(both, start)[0];
}

void time_alone(lanes &both, subject &one, double share, kernel_profile &profile) {
  if (one.kernel->can_be_sliced())
    run_alone(both, one,
              std::max(warm_up_share, 1 / static_cast<double>(one.kernel->iterations())));
  share = std::min(share, 1 - one.done);
  one.nanoseconds = run_alone(both, one, share) / share;
  profile.add_time(one.kernel->name, one.nanoseconds * share, one.kernel->work() * share);
}

// The slices would take equally long alone. The one that ends last is alone for the rest of its
// time.
void time_together(lanes &both, subject &left, subject &right, double share,
                   kernel_profile &profile) {
  const double alone = share * std::min(left.nanoseconds, right.nanoseconds);
  const clock::time_point start = clock::now();
  both.issue(*left.kernel, left.take(alone / left.nanoseconds, 0, true));
  both.issue(*right.kernel, right.take(alone / right.nanoseconds, 1, true));
  const std::array<double, 2> ends = time_lanes(both, start);
  const double together = std::min(ends[0], ends[1]);
  const auto speed = [&](double end) {
    return std::clamp((alone - (end - together)) / together, least_speed, 1.0);
  };
  profile.add_speed(left.kernel->name, right.kernel->name, speed(ends[0]));
  profile.add_speed(right.kernel->name, left.kernel->name, speed(ends[1]));
}

// Each name once, and then again so that a kernel is timed beside its like.
std::vector<subject *> choose_for_pairs(std::vector<subject> &all, uint64_t resident_threads) {
  // A slice that leaves part of the device idle takes as long as a larger one would.
  const uint64_t least = resident_threads * std::min(all.size(), most_subjects);
  std::vector<subject *> chosen;
  std::map<std::string, unsigned> taken;
  for (const unsigned earlier : {0, 1})
    for (subject &each : all)
      if (chosen.size() < most_subjects && each.kernel->can_be_sliced() &&
          std::max(each.kernel->iterations(), each.kernel->shape.threads()) >= least &&
          taken[each.kernel->name] == earlier && std::ranges::count(chosen, &each) == 0) {
        ++taken[each.kernel->name];
        chosen.push_back(&each);
      }
  return chosen;
}

} // namespace

void measure_pairs(lanes &both, std::span<const ready_kernel> kernels, kernel_profile &profile) {
  std::vector<subject> all;
  for (const ready_kernel &kernel : kernels) {
    both.await_queue_of(kernel);
    all.push_back({&kernel});
  }
  const std::vector<subject *> paired = choose_for_pairs(all, both.resident_threads());
  const double share = 0.99 / static_cast<double>(std::max<size_t>(paired.size(), 1));
  for (subject &each : all)
    time_alone(both, each, std::ranges::count(paired, &each) != 0 ? share : 1, profile);

  std::set<std::pair<std::string, std::string>> timed;
  for (size_t left = 0; left < paired.size(); ++left)
    for (size_t right = left + 1; right < paired.size(); ++right)
      if (timed.insert(std::minmax(paired[left]->kernel->name, paired[right]->kernel->name)).second)
        time_together(both, *paired[left], *paired[right], share, profile);

  // They have all ended then, so their queues need not wait.
  for (subject &each : all)
    if (each.done < 1)
      run_alone(both, each, 1);
}

} // namespace earth::cosched
