// The EARTH_* environment variables.
#pragma once

#include <cstdint>
#include <optional>

namespace earth::runtime {

enum class device_choice : uint8_t { automatic, cuda, host, none };

struct run_settings {
  unsigned eus = 0; // 0 leaves it to the machine: see eu_count().
  bool dedicated_su = false;
  device_choice device = device_choice::automatic;
  bool uses_io_uring = true;
  bool uses_mpi = true;
  std::optional<unsigned> lanes; // Otherwise they are chosen by timing. 0 is for none.
  bool stress = false;
  uint64_t stress_seed = 0;
  // Absolute, since the program may change directory.
  const char *gpu_profile = nullptr;
  const char *cosched = "caterpillar-split";
  const char *stats_file = nullptr;
  const char *trace_file = nullptr;
};

// Written by read_settings() while the library loads, and constant once there is an EU.
extern constinit run_settings settings;

// Reports each bad value on stderr.
void read_settings();

// The machine is examined on first use, so a program that reaches no site does not pay for it.
unsigned core_count();
unsigned eu_count();

// Before there is any EU. Lowers their number to `most`, unless that is 0.
void limit_eus(unsigned most);

} // namespace earth::runtime
