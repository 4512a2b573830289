// The entry points through which compiled code opens and runs its sites.
#include "site.h"

#include "address_space.h"
#include "allocators.h"
#include "blocking_pool.h"
#include "budget.h"
#include "history_words.h"
#include "in_order.h"
#include "lanes.h"
#include "loop.h"
#include "ordered_loop.h"
#include "region.h"
#include "site_policy.h"
#include "visit.h"

#include <iterator>

namespace earth::runtime {
namespace {

constexpr int64_t endless_credit = INT64_MAX;
constexpr unsigned deepest_nesting_under_stress = 2;

static_assert(sizeof(site_history) <= sizeof(earth_site::history));

site_history read_history(const earth_plan &plan) {
  return read_words<site_history>(plan.site->history);
}

void write_history(const earth_plan &plan, const site_history &history) {
  write_words(plan.site->history, history);
}

const earth_loop_plan &as_loop(const earth_plan &plan) {
  return reinterpret_cast<const earth_loop_plan &>(plan);
}

bool is_guarded_by_trip_count(const earth_plan &plan, const int64_t *credit) {
  return credit == nullptr && has_flag(plan, EARTH_PLAN_LOOP) && as_loop(plan).issue == nullptr;
}

// Never below the partitioner's estimate, since timings of tiny loops are mostly overhead.
void set_fewest_iterations(const earth_plan &plan, uint64_t count) {
  write_word(plan.site->fewest_iterations,
             std::max({count, as_loop(plan).fewest_iterations, uint64_t{2}}));
}

void set_credit(int64_t *credit, int64_t amount) {
  if (credit != nullptr)
    *credit = amount;
}

// A site that is declined inside a thread is never timed, yet it may be tiny and visited millions
// of times. It is lent credit that doubles while it is used up quickly. A visitor takes its loans
// back when it leaves, so that they cannot keep a later, large visit sequential.
void lend_credit(execution_unit &eu, const earth_plan &plan, int64_t *credit, uint64_t weight) {
  constexpr uint64_t largest_loan = 1 << 20;
  if (credit == nullptr)
    return;
  loan &lent = eu.loans[reinterpret_cast<uintptr_t>(plan.site) / cache_line % std::size(eu.loans)];
  const uint64_t time = now();
  const bool is_quick = time - std::exchange(lent.time, time) < shortest_gainful_time;
  lent.amount = is_quick ? std::min(2 * lent.amount + std::min(weight, largest_loan), largest_loan)
                         : lent.amount / 2;
  lent.credit = credit;
  eu.has_loans = true;
  *credit = static_cast<int64_t>(lent.amount);
}

bool has_room_to_nest(const execution_unit &eu, const earth_plan &plan) {
  if (eu.running->is_allowance_spent())
    return false;
  if (has_flag(plan, EARTH_PLAN_WAITS))
    return true;
  if (settings.stress)
    return eu.doing.within->nesting < deepest_nesting_under_stress;
  // With a thread waiting for every EU, a short site adds nothing. A long one might outlast them
  // all.
  return eu.ready.size() < int64_t{eu_count()} || may_be_long(read_history(plan));
}

bool is_too_short(const earth_plan &plan, const int64_t *credit, uint64_t weight) {
  if (!is_guarded_by_trip_count(plan, credit))
    return false;
  if (read_word(plan.site->fewest_iterations) == 0)
    set_fewest_iterations(plan, 0);
  return weight < read_word(plan.site->fewest_iterations);
}

bool is_resting(const earth_plan &plan, uint64_t weight) {
  site_history history = read_history(plan);
  if (choose_visit(history, weight) != visit_kind::sequential)
    return false;
  write_history(plan, history);
  return true;
}

exception *run_plan(execution_unit &eu, const earth_plan &plan, uint64_t count, void *frame,
                    int64_t budget, uint64_t grain) {
  if (eu.running->is_allowance_spent()) [[unlikely]]
    return catch_in_order(eu.doing.within->guard, plan, count, frame);
  if (has_flag(plan, EARTH_PLAN_ORDERED))
    return run_ordered_loop(eu, reinterpret_cast<const earth_ordered_plan &>(plan), count, frame,
                            budget, grain);
  if (has_flag(plan, EARTH_PLAN_LOOP))
    return run_loop(eu, as_loop(plan), count, frame, budget, grain);
  return run_region(eu, reinterpret_cast<const earth_region_plan &>(plan), frame, budget);
}

void probe(const earth_plan &plan, int64_t *credit, uint64_t count, void *frame) {
  const uint64_t started = now();
  run_in_order(plan, count, frame);
  learn_from_probe(plan, credit, count, now() - started);
}

void check_version(const earth_plan &plan) {
  if (plan.version != EARTH_ABI_VERSION)
    stop("earth_site_open", "the program was compiled for another version of the runtime");
}

bool runs_alone(const earth_plan &plan) { return has_cut_offs(plan) && eu_count() == 1; }

bool may_allocate_in_threads(const earth_plan &plan, int64_t *credit) {
  const outside_shelter outside;
  const verdict allocators = judge_allocators(plan);
  if (allocators == verdict::unsafe)
    close_site(plan, credit);
  return allocators == verdict::safe;
}

// Even in order a plan may need scratch or a log, where the sequential code needs nothing.
bool has_headroom_for(const earth_plan &plan) {
  if (read_history(plan).longest_time == 0) // Too slow for every visit.
    process_space.read_limit();
  return process_space.has_headroom();
}

// A call in a shelter that has no room for threads stays in it, since stacks may be short.
[[gnu::noinline]] exception *split_in_shelter(execution_unit &eu, const earth_plan &plan,
                                              uint64_t count, void *frame, int64_t budget) {
  if (eu.running->is_allowance_spent() || !is_sheltered_by_its_visit(eu))
    return catch_from([&] { run_in_order(plan, count, frame); });
  const outside_shelter outside;
  return run_plan(eu, plan, count, frame, budget, 1);
}

} // namespace

bool has_cut_offs(const earth_plan &plan) {
  return !settings.stress && !has_flag(plan, EARTH_PLAN_WAITS);
}

void close_site(const earth_plan &plan, int64_t *credit) {
  set_credit(credit, endless_credit);
  write_word(plan.site->fewest_iterations, UINT64_MAX);
}

visit_kind choose_run(const earth_plan &plan, uint64_t count) {
  // Opened only for the sake of its lanes.
  if (can_interleave(plan) &&
      (runs_alone(plan) || (this_eu != nullptr && !has_room_to_nest(*this_eu, plan))))
    return visit_kind::probe;
  if (can_interleave(plan) && has_cut_offs(plan) && is_resting(plan, count))
    return visit_kind::sequential;
  site_history history = read_history(plan);
  const bool probes = has_cut_offs(plan) && choose_visit(history, count) == visit_kind::probe;
  return probes ? visit_kind::probe : visit_kind::threaded;
}

exception *visit_as_threads(const earth_plan &plan, uint64_t count, void *frame, safeguard *guard,
                            uint64_t started) {
  const site_history history = read_history(plan);
  const bool is_new = history.longest_time == 0;
  if (is_new && this_eu == nullptr) { // Too slow for every visit.
    look_for_cxx_runtime();
    doubt_stack_limit_of_this_os_thread();
  }
  visit current{.started = started,
                .expected_time = is_new ? forever : history.longest_time,
                .allocates = has_flag(plan, allocating_flags),
                .is_spread = has_flag(plan, EARTH_PLAN_SPREAD),
                .guard = guard};
  exception *thrown = nullptr;
  const bool has_run = make_visit(current, [&](execution_unit &eu) {
    thrown = run_plan(eu, plan, count, frame, fresh_budget(plan, current),
                      weight_that_takes(history, chunk_time));
  });
  if (has_run) [[likely]]
    return thrown;
  const outside_shelter outside;
  return catch_in_order(current.guard, plan, count, frame);
}

void learn_from_probe(const earth_plan &plan, int64_t *credit, uint64_t count, uint64_t time) {
  site_history history = read_history(plan);
  set_credit(credit, record_probe(history, count, time));
  write_history(plan, history);
  if (is_guarded_by_trip_count(plan, credit))
    set_fewest_iterations(plan, weight_that_takes(history, shortest_gainful_time));
}

void learn_from_threads(const earth_plan &plan, const int64_t *credit, uint64_t count,
                        uint64_t time) {
  site_history history = read_history(plan);
  record_threaded_run(history, count, time);
  write_history(plan, history);
  // Threaded times understate the work, so they may lower the cut-off but not raise it.
  if (is_guarded_by_trip_count(plan, credit) && has_cut_offs(plan))
    set_fewest_iterations(plan, std::min(read_word(plan.site->fewest_iterations),
                                         weight_that_takes(history, shortest_gainful_time)));
}

void hold_site_open(const earth_plan &plan, int64_t *credit) {
  check_version(plan);
  set_credit(credit, 0);
  write_word(plan.site->fewest_iterations, 0);
}

bool open_site_with_device(const earth_plan &plan, int64_t *credit, uint64_t weight) {
  if (!runs_alone(plan))
    return earth_site_open(&plan, credit, weight) != 0;
  check_version(plan);
  set_credit(credit, 0);
  return !is_too_short(plan, credit, weight);
}

void run_site_without_device(const earth_plan &plan, int64_t *credit, uint64_t count, void *frame) {
  if (!open_site_with_device(plan, credit, count))
    run_in_order(plan, count, frame);
  else if (runs_alone(plan))
    probe(plan, credit, count, frame);
  else
    earth_site_run(&plan, credit, count, frame);
}

} // namespace earth::runtime

using namespace earth::runtime;

int earth_site_open(const earth_plan *plan, int64_t *credit, uint64_t weight) {
  check_version(*plan);
  if (runs_alone(*plan) && !can_interleave(*plan)) {
    close_site(*plan, credit);
    return 0;
  }
  if (has_cut_offs(*plan) && is_too_short(*plan, credit, weight))
    return 0;
  if (is_handling_exception()) // Threads would not see it, and `throw;` must.
    return 0;
  execution_unit *eu = this_eu;
  if (is_in_blocking_call()) { // Its threads could wait for the very OS thread that they occupy.
    set_credit(credit, eu == nullptr ? endless_credit : 0);
    return 0;
  }
  if (has_flag(*plan, allocating_flags) && !may_allocate_in_threads(*plan, credit))
    return 0;
  if (runs_alone(*plan) || wants_lanes(*plan)) {
    set_credit(credit, 0);
    return 1;
  }
  if (eu != nullptr && !has_room_to_nest(*eu, *plan)) {
    lend_credit(*eu, *plan, credit, weight);
    return 0;
  }
  set_credit(credit, 0);
  if (has_cut_offs(*plan) && is_resting(*plan, weight))
    return 0;
  if (eu == nullptr && !has_headroom_for(*plan)) [[unlikely]] {
    earth_site_refuse(plan, credit, weight);
    return 0;
  }
  return 1;
}

void earth_site_refuse(const earth_plan *plan, int64_t *credit, uint64_t weight) {
  // A loop without credit has passed its cut-off, so it dwarfs its tests.
  if (credit == nullptr || !has_cut_offs(*plan))
    return;
  site_history history = read_history(*plan);
  *credit = record_refusal(history, weight);
  write_history(*plan, history);
}

void earth_site_run(const earth_plan *plan, int64_t *credit, uint64_t count, void *frame) {
  const visit_kind kind = choose_run(*plan, count);
  if (kind == visit_kind::probe)
    return probe(*plan, credit, count, frame);
  if (kind == visit_kind::sequential)
    return run_in_order(*plan, count, frame);
  safeguard *guard = has_flag(*plan, EARTH_PLAN_MAY_END) ? &ending_safeguard : nullptr;
  const uint64_t started = now();
  exception *thrown = visit_as_threads(*plan, count, frame, guard, started);
  learn_from_threads(*plan, credit, count, now() - started);
  rethrow_if_any(thrown);
}

void earth_split(const earth_plan *plan, uint64_t count, void *frame, int64_t budget) {
  if (this_eu == nullptr || is_in_blocking_call() || is_handling_exception()) [[unlikely]]
    return run_in_order(*plan, count, frame);
  if (this_shelter != nullptr) [[unlikely]]
    return rethrow_if_any(split_in_shelter(*this_eu, *plan, count, frame, budget));
  rethrow_if_any(run_plan(*this_eu, *plan, count, frame, budget, 1));
}
