// The way into the runtime from sequential code.
#pragma once

#include "heartbeat.h"
#include "scheduler.h"
#include "shelter.h"

namespace earth::runtime {

// Takes back the credit that the visitor's nested sites were lent.
inline void recall_loans(execution_unit &visitor) {
  if (!std::exchange(visitor.has_loans, false))
    return;
  for (loan &lent : visitor.loans)
    if (int64_t *credit = std::exchange(lent, {}).credit)
      *credit = 0;
}

// False in a hopeful probe, which is no visit: threads made there would have another's safeguard.
inline bool is_sheltered_by_its_visit(const execution_unit &eu) {
  return this_shelter == nullptr || this_shelter->guard() == eu.doing.within->guard;
}

// Calls `body(eu)`, which does not throw, as an EU that is within `current`. That is on one of the
// runtime's stacks unless none can be mapped; the allowance then counts as spent. False, with no
// call, if there is no memory for an EU.
template <class Body> [[nodiscard]] bool make_visit(visit &current, Body body) {
  if (safeguard *inherited = current_safeguard()) [[unlikely]]
    current.guard = inherited;
  const outside_shelter outside;
  force_heartbeat();
  if (execution_unit *eu = this_eu) {
    current.visitor = eu->doing.within->visitor;
    current.is_spread |= eu->doing.within->is_spread;
    current.nesting = eu->doing.within->nesting + 1;
    const visit *outer = std::exchange(eu->doing.within, &current);
    body(*eu);
    eu->doing.within = outer;
    return true;
  }
  execution_unit *entered = enter_visit();
  if (entered == nullptr) [[unlikely]]
    return false;
  execution_unit &visitor = *entered;
  current.visitor = &visitor;
  visitor.doing.within = &current;
  if (!call_on_own_stack(visitor, [&] { body(visitor); }))
    body(visitor);
  recall_loans(visitor);
  leave_visit(visitor);
  return true;
}

} // namespace earth::runtime
