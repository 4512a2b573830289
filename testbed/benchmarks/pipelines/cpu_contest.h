// A pipeline on the EUs beside a peer: with each instruction set, on all cores, under the earlier
// scheduler, and with its scalar bodies.
#pragma once

#include "contest.h"
#include "most_input_first.h"

namespace earth::pipelines {

inline bool run_cpu_contest(const entrant &peer,
                            const std::function<lap(const run_options &)> &run) {
  std::vector<entrant> entrants = {peer};
  const auto enter = [&](const std::string &name, const std::string &set, run_options options) {
    options.where = target::cpu;
    entrants.push_back({name, [&run, set, options] {
                          limit_instruction_set(set);
                          return run(options);
                        }});
  };
  const std::vector<std::string> sets = instruction_sets();
  const uint32_t eus = earth_eu_count();
  for (const std::string &set : sets)
    enter(set + ", 1 core", set, {.instances = 1});
  enter(sets[0] + ", " + std::to_string(eus) + " cores", sets[0], {.instances = eus});
  enter("most input first, 1 core", sets[0], {.instances = 1, .policy = most_input_first_policy});
  enter("scalar bodies, 1 core", sets[0], {.instances = 1, .uses_vector_bodies = false});
  return run_contest(entrants, 9);
}

} // namespace earth::pipelines
