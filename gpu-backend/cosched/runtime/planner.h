// The one export of libearth-cosched.so. Only plain data crosses it, since its caller has a C++
// library of its own.
#pragma once

#include <cstdint>

namespace earth::cosched {

inline constexpr char planner_library[] = "libearth-cosched.so";
inline constexpr uint32_t nobody = UINT32_MAX;

struct planned_slice {
  uint32_t first;
  uint32_t second; // Or nobody.
  double duration;
};

struct planner_request {
  const char *method;
  uint32_t count;
  const double *times;
  const double *speeds; // A row for each kernel.
  double preemption_cost;
  // Is given the slices in order.
  void (*add)(void *plan, planned_slice next);
  void *plan;
};

} // namespace earth::cosched

// Returns false, with nothing added, if it has no plan.
extern "C" [[gnu::visibility("default")]] bool
earth_plan_kernels(const earth::cosched::planner_request *request);
