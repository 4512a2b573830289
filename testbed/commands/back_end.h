// Whether programs from this installation can run across nodes.
#pragma once

#include <string>

namespace earth {

struct back_end_state {
  bool loads = false;
  std::string detail;
  // Empty if it loads.
  std::string advice = {};
};

// Loads the MPI back end that is beside the runtime, without starting MPI.
back_end_state examine_back_end();

} // namespace earth
