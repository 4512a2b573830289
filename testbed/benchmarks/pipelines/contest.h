// Times several ways to one result. They take turns, and each time is a median.
#pragma once

#include <earth/runtime.h>

#include <algorithm>
#include <cstdio>
#include <functional>
#include <string>
#include <vector>

namespace earth::pipelines {

struct lap {
  // A count or a checksum.
  uint64_t result;
  std::string remark = {};
};

struct entrant {
  std::string name;
  std::function<lap()> run;
};

// Prints each one's time, and its speed over the first's. Returns false if their results differ. A
// first turn, which loads kernels and touches memory, is not timed.
inline bool run_contest(const std::vector<entrant> &entrants, int turns) {
  std::vector<lap> laps;
  laps.reserve(entrants.size());
  for (const entrant &each : entrants)
    laps.push_back(each.run());
  std::vector<std::vector<double>> seconds(entrants.size());
  for (int turn = 0; turn < turns; ++turn)
    for (size_t index = 0; index < entrants.size(); ++index) {
      const uint64_t start = earth_now();
      const uint64_t result = entrants[index].run().result;
      seconds[index].push_back(static_cast<double>(earth_now() - start) / 1e9);
      if (result != laps.front().result) {
        std::fprintf(stderr, "'%s' gives another result than '%s'\n", entrants[index].name.c_str(),
                     entrants.front().name.c_str());
        return false;
      }
    }
  for (size_t index = 0; index < entrants.size(); ++index) {
    std::ranges::sort(seconds[index]);
    const double median = seconds[index][turns / 2];
    std::printf("%-36s %9.4f s %7.2f  %s\n", entrants[index].name.c_str(), median,
                seconds[0][turns / 2] / median, laps[index].remark.c_str());
  }
  return true;
}

} // namespace earth::pipelines
