// One instance of a pipeline on an EU. The policy is a parameter so that others can be compared
// with AFIE; it has the public members of that class.
#pragma once

#include <earth/pipeline/bodies.h>
#include <earth/pipeline/run_state.h>

#include <vector>

namespace earth::pipelines::detail {

using fire_function = void (*)(const void *body, const cpu_firing &now);

class cpu_instance {
public:
  // `fire` has an entry for each node.
  cpu_instance(const run_state &run, const fire_function *fire, uint32_t number);

  template <class Policy> void run_with() {
    Policy policy;
    policy.start(run_.shapes, run_.node_count);
    for (;;) {
      const firing now = policy.next([this] { return run_.claim(); });
      if (now.count == 0 || !fire(now, policy.queued))
        break;
      policy.finish_firing();
    }
    std::copy_n(policy.figures, run_.node_count,
                run_.figures + uint64_t{number_} * run_.node_count);
  }

  // For each collecting sink, whole items one after another.
  std::vector<std::vector<uint32_t>> collected;

private:
  // Columns start on one, so that no vector straddles two.
  struct alignas(64) cache_line {
    uint32_t words[16];
  };

  // Returns false if the run has failed.
  bool fire(firing now, uint32_t *queued);
  void load_input(firing now);
  void collect(uint32_t sink, uint32_t count);

  const run_state &run_;
  const fire_function *fire_;
  uint32_t number_;
  std::vector<cache_line> memory_;
  uint32_t *queues_;
  std::vector<uint32_t> scratch_;
};

} // namespace earth::pipelines::detail
