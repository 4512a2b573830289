#include "testbed/execution/network_calibration.h"

#include "driver/toolchain.h"
#include "graph/files.h"
#include "graph/input_error.h"
#include "graph/input_limits.h"
#include "testbed/commands/back_end.h"
#include "testbed/commands/subprocess.h"

#include <fmt/format.h>
#include <iterator>
#include <sstream>

namespace earth {
namespace {

// Each read needs the one before, so none overlap. None is repeated or near another, or the runtime
// would read ahead. The writes bring in the pages and open the connection.
constexpr const char *probe_source = R"(#include <earth.h>
#include <stdio.h>
#include <stdlib.h>
#include <time.h>

enum { trials = 41, reads = 16, stride = 8192 };

static double now(void) {
  struct timespec time;
  clock_gettime(CLOCK_MONOTONIC, &time);
  return 1e9 * time.tv_sec + time.tv_nsec;
}

static int ascending(const void *a, const void *b) {
  return (*(const double *)a > *(const double *)b) - (*(const double *)a < *(const double *)b);
}

int main(void) {
  volatile long EARTH_GLOBAL *next = earth_global_alloc_on(trials * reads * stride, sizeof(long), 1);
  if (!next)
    return puts("cannot allocate global memory"), 1;
  for (long at = 0; at < trials * reads * stride; at += stride)
    next[at] = at + stride;
  double times[trials];
  long at = 0;
  for (int trial = 0; trial < trials; ++trial) {
    const double start = now();
    for (int read = 0; read < reads; ++read)
      at = next[at];
    times[trial] = (now() - start) / reads;
  }
  qsort(times, trials, sizeof *times, ascending);
  printf("earth-round-trip %u %f\n", earth_node_count(), times[trials / 4]);
  return 0;
}
)";

std::vector<std::string> launcher_command(const std::string &launcher) {
  std::istringstream text(launcher);
  std::vector<std::string> words(std::istream_iterator<std::string>(text), {});
  if (words.empty())
    throw std::runtime_error("expected a command, such as 'mpirun -n 2'");
  if (words[0].find('/') == std::string::npos) {
    const std::string path = find_on_path(words[0]);
    if (path.empty())
      throw std::runtime_error(
          fmt::format("no {} on the PATH; see `earth doctor`", excerpt(words[0])));
    words[0] = path;
  }
  return words;
}

std::string run_probe(std::vector<std::string> command) {
  const temporary_directory scratch;
  const std::string source = scratch / "probe.c", program = scratch / "probe";
  const std::string log = scratch / "log";
  write_output(source, probe_source);
  run_step("compiling",
           {driver::installation::of_this_program().c_driver(), "-O2", "-fno-earth-auto", source,
            "-o", program},
           own_environment(), log);

  // These would be measured too, or overwrite the user's files.
  std::vector<std::string> settings = own_environment();
  std::erase_if(settings, [](const std::string &entry) {
    return entry.starts_with("EARTH_STRESS=") || entry.starts_with("EARTH_TRACE=") ||
           entry.starts_with("EARTH_STATS=");
  });
  command.push_back(program);
  run_step("the job", command, settings, log);
  return read_input(log).text;
}

// A launcher may print lines of its own, and put a label before the probe's.
network_measurement read_result(const std::string &output) {
  constexpr std::string_view mark = "earth-round-trip ";
  const std::size_t start = output.find(mark);
  std::istringstream line(start == std::string::npos ? "" : output.substr(start + mark.size()));
  unsigned ranks = 0;
  double round_trip_ns = 0;
  if (!(line >> ranks >> round_trip_ns))
    throw std::runtime_error("the command did not run the program that was added to it");
  if (ranks < 2)
    throw std::runtime_error("the program ran on one rank; it needs two, as from 'mpirun -n 2'");
  return {.node_count = std::min(ranks, max_node_count), .message_ns = round_trip_ns / 2};
}

} // namespace

network_measurement measure_network(const std::string &launcher) {
  try {
    std::vector<std::string> command = launcher_command(launcher);
    if (const back_end_state back_end = examine_back_end(); !back_end.loads)
      throw std::runtime_error(back_end.detail + "; " + back_end.advice);
    return read_result(run_probe(std::move(command)));
  } catch (const std::runtime_error &error) {
    throw input_error("--launcher", error.what());
  }
}

} // namespace earth
