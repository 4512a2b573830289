#include "job.h"

#include "by_hand.h"
#include "execution_unit.h"
#include "network_wait.h"
#include "os.h"
#include "settings.h"
#include "sibling_library.h"
#include "stats.h"

#include <algorithm>
#include <cstdio>
#include <cstring>
#include <dlfcn.h>
#include <link.h>
#include <unistd.h>

#pragma weak earth_program_uses_nodes
extern "C" [[gnu::weak, gnu::visibility("default")]] int MPI_Init(int *, char ***);

namespace earth::runtime {

constinit nodes::backend *job = nullptr;
constinit bool is_host_crowded = false;

namespace {

bool is_in_spread_loop() { return this_eu != nullptr && this_eu->doing.within->is_spread; }

constexpr nodes::services services{await_network,     poll_network,    signal_from_outside_run,
                                   is_in_spread_loop, read_statistics, add_statistics};

// Not so for an interpreter that has loaded a module of ours, and may have its own use for its
// ranks.
bool is_linked_with_runtime() {
  const ElfW(Dyn) *first = _r_debug.r_map != nullptr ? _r_debug.r_map->l_ld : nullptr;
  const char *strings = nullptr;
  for (const ElfW(Dyn) *entry = first; entry != nullptr && entry->d_tag != DT_NULL; ++entry)
    if (entry->d_tag == DT_STRTAB)
      strings =
          reinterpret_cast<const char *>(entry->d_un.d_ptr); // NOLINT(performance-no-int-to-ptr)
  bool is_static = true;
  for (const ElfW(Dyn) *entry = first; entry != nullptr && entry->d_tag != DT_NULL; ++entry) {
    if (entry->d_tag == DT_NEEDED &&
        std::strstr(strings + entry->d_un.d_val, "libearth.so") != nullptr)
      return true;
    is_static &= entry->d_tag != DT_NEEDED;
  }
  return is_static;
}

// A program that is merely called from a rank inherits its variables, but not the process group
// that mpirun gives each rank.
bool is_started_by_mpirun() {
  return secure_getenv("OMPI_COMM_WORLD_RANK") != nullptr && getpgrp() == getpid();
}

void start_backend(bool is_first) {
  void *entry = find_in_sibling_library(nodes::library_name, "earth_open_nodes");
  if (entry == nullptr) {
    if (is_first)
      std::fprintf(stderr, "earth: running on one node: %s\n", dlerror());
    return;
  }
  job = reinterpret_cast<decltype(&earth_open_nodes)>(entry)(&services);
  earth_segments = job->segments;
  earth_has_nodes = 1;
  const auto cores = static_cast<unsigned>(sysconf(_SC_NPROCESSORS_ONLN));
  if (settings.eus == 0)
    limit_eus(std::max(cores / job->nodes_on_this_host, 1U));
  is_host_crowded = job->nodes_on_this_host * eu_count() > cores;
  if (job->node != 0)
    job->serve();
}

} // namespace

void join_job() {
  // Open MPI's mpirun sets this too, as Slurm does under --mpi=pmix.
  const char *rank = secure_getenv("PMIX_RANK");
  const bool uses_nodes = &earth_program_uses_nodes != nullptr;
  if (rank == nullptr || !settings.uses_mpi || &MPI_Init != nullptr ||
      !(uses_nodes || is_started_by_mpirun()) || !is_linked_with_runtime())
    return;
  const errno_keeper keeper;
  const bool is_first = std::strcmp(rank, "0") == 0;
  setenv("EARTH_MPI", "off", /*replace=*/1); // For the programs that this one starts.
  if (uses_nodes)
    start_backend(is_first);
  if (job == nullptr && !is_first)
    _exit(0);
}

} // namespace earth::runtime
