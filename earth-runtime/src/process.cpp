// What the runtime does when the process starts, forks and exits. All its state is initialised
// statically and never destroyed, so sites work in constructors and in exit handlers.
#include "address_space.h"
#include "blocking_pool.h"
#include "chunk_log.h"
#include "device.h"
#include "device_wait.h"
#include "faults.h"
#include "frame_pool.h"
#include "idle.h"
#include "job.h"
#include "network_wait.h"
#include "output_file.h"
#include "ring_reads.h"
#include "scratch.h"
#include "shared_queue.h"
#include "stats.h"
#include "synchronization_unit.h"
#include "timer.h"
#include "trace_log.h"
#include "watchdog.h"

#include <pthread.h>

namespace earth::runtime {
namespace {

// The child has none of our OS threads, and they may have held any lock. Taking every lock before
// the fork would slow the parent; instead the child starts from nothing, as lazily as it did.
void start_afresh_in_child() {
  forget_eus_after_fork();
  forget_workers_after_fork();
  forget_stacks_after_fork();
  process_space.forget_os_threads_after_fork();
  frame_pool::forget_depot_after_fork();
  forget_shared_queue_after_fork();
  forget_su_after_fork();
  forget_blocking_pool_after_fork();
  forget_timers_after_fork();
  forget_ring_reads_after_fork();
  forget_device_waits_after_fork();
  forget_device_after_fork();
  forget_network_waits_after_fork();
  forget_scratch_after_fork();
  forget_log_blocks_after_fork();
  forget_faults_after_fork();
  forget_watchdog_after_fork();
  unlock_trace_after_fork();
}

// The loader runs this before the constructors of everything that links to the library,
[[gnu::constructor]] void on_load() {
  read_settings();
  pthread_atfork(nullptr, nullptr, start_afresh_in_child);
  join_job();
}

// and this after their destructors and exit handlers.
[[gnu::destructor]] void on_unload() {
  if (settings.stats_file != nullptr)
    write_output_file("EARTH_STATS", settings.stats_file, print_stats);
  if (settings.trace_file != nullptr)
    write_output_file("EARTH_TRACE", settings.trace_file, print_trace);
}

} // namespace
} // namespace earth::runtime
