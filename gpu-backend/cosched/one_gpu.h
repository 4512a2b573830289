// The methods, for one GPU and tasks that have all arrived.
#pragma once

#include "cosched/workload.h"

namespace earth::cosched {

schedule plan_in_turn(const workload &load);
schedule plan_pairs(const workload &load);
schedule plan_breaks(const workload &load);
// Makes every split that the linear program's solution needs, whatever a preemption costs.
schedule plan_splits(const workload &load);
// Breaks an edge where that is cheaper than a preemption.
schedule plan_splits_or_breaks(const workload &load);

// Sooner, or as soon but for rounding and with fewer preemptions.
bool is_better(const schedule &left, const schedule &right);

} // namespace earth::cosched
