#include "settings.h"

#include "cpu_quota.h"
#include "exports.h"
#include "os.h"
#include "sanitizers.h"

#include <algorithm>
#include <cctype>
#include <climits>
#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <libgen.h>
#include <sys/stat.h>
#include <unistd.h>
#include <utility>

namespace earth::runtime {

constinit run_settings settings;

namespace {

constexpr unsigned most_eus = 1024;

// An empty variable counts as unset.
const char *variable(const char *name) {
  const char *value = secure_getenv(name);
  return value != nullptr && *value != '\0' ? value : nullptr;
}

void reject(const char *name, const char *value, const char *wanted, const char *fallback) {
  std::fprintf(stderr, "earth: %s=%.*s is not %s; using the default, %s\n", name,
               static_cast<int>(std::strcspn(value, "\n")), value, wanted, fallback);
}

bool parse_number(const char *text, uint64_t &number) {
  char *end = nullptr;
  errno = 0;
  number = std::strtoull(text, &end, 10);
  return std::isdigit(static_cast<unsigned char>(*text)) != 0 && *end == '\0' && errno == 0;
}

void read_eus(const char *value) {
  uint64_t count = 0;
  if (parse_number(value, count) && count >= 1 && count <= most_eus) {
    settings.eus = static_cast<unsigned>(count);
    return;
  }
  char wanted[48];
  char fallback[16];
  std::snprintf(wanted, sizeof wanted, "a number from 1 to %u", most_eus);
  std::snprintf(fallback, sizeof fallback, "%u", core_count());
  reject("EARTH_EUS", value, wanted, fallback);
}

void read_su(const char *value) {
  settings.dedicated_su = std::strcmp(value, "dedicated") == 0;
  if (!settings.dedicated_su && std::strcmp(value, "shared") != 0)
    reject("EARTH_SU", value, "'shared' or 'dedicated'", "shared");
}

void read_device(const char *value) {
  constexpr std::pair<const char *, device_choice> choices[] = {{"auto", device_choice::automatic},
                                                                {"cuda", device_choice::cuda},
                                                                {"host", device_choice::host},
                                                                {"none", device_choice::none}};
  for (const auto &[name, choice] : choices) {
    if (std::strcmp(value, name) == 0) {
      settings.device = choice;
      return;
    }
  }
  reject("EARTH_DEVICE", value, "'auto', 'cuda', 'host' or 'none'", "auto");
}

void read_cosched(const char *value) {
  for (const char *name :
       {"caterpillar-split", "edge-breaking", "max-pair", "sequential", "measure"})
    if (std::strcmp(value, name) == 0 && settings.gpu_profile != nullptr) {
      settings.cosched = name;
      return;
    }
  if (settings.gpu_profile == nullptr)
    reject("EARTH_COSCHED", value, "of use without EARTH_GPU_PROFILE", "no pairing");
  else
    reject("EARTH_COSCHED", value, "'measure' or a method of `earth cosched`", settings.cosched);
}

void read_io(const char *value) {
  settings.uses_io_uring = std::strcmp(value, "pool") != 0;
  if (settings.uses_io_uring && std::strcmp(value, "auto") != 0)
    reject("EARTH_IO", value, "'auto' or 'pool'", "auto");
}

void read_mpi(const char *value) {
  settings.uses_mpi = std::strcmp(value, "off") != 0;
  if (settings.uses_mpi && std::strcmp(value, "auto") != 0)
    reject("EARTH_MPI", value, "'auto' or 'off'", "auto");
}

void read_lanes(const char *value) {
  static_assert(EARTH_MAX_LANES == 64);
  if (uint64_t count = 0; parse_number(value, count) && count <= EARTH_MAX_LANES)
    settings.lanes = static_cast<unsigned>(count);
  else if (std::strcmp(value, "auto") != 0)
    reject("EARTH_LANES", value, "'auto' or a number from 0 to 64", "auto");
}

void read_stress(const char *value) {
  settings.stress = parse_number(value, settings.stress_seed);
  if (!settings.stress)
    reject("EARTH_STRESS", value, "a whole number", "no stress");
}

const char *absolute_path(const char *value) {
  char *directory = *value == '/' ? nullptr : getcwd(nullptr, 0);
  char *file = nullptr;
  if (directory == nullptr || asprintf(&file, "%s/%s", directory, value) < 0)
    file = strdup(value);
  std::free(directory);
  return file;
}

// Checked now, so that the program does not run and record in vain.
bool can_create(const char *file) {
  struct stat status;
  if (stat(file, &status) == 0)
    return !S_ISDIR(status.st_mode);
  char directory[PATH_MAX];
  std::snprintf(directory, sizeof directory, "%s", file);
  return errno == ENOENT && access(dirname(directory), W_OK | X_OK) == 0;
}

void read_trace(const char *value) {
  if (can_create(value))
    settings.trace_file = absolute_path(value);
  else
    reject("EARTH_TRACE", value, "a file that can be written", "no trace");
}

} // namespace

void read_settings() {
  errno_keeper keeper;
  if (const char *value = variable("EARTH_EUS"))
    read_eus(value);
  if (const char *value = variable("EARTH_SU"))
    read_su(value);
  if (const char *value = variable("EARTH_DEVICE"))
    read_device(value);
  if (const char *value = variable("EARTH_GPU_PROFILE"))
    settings.gpu_profile = absolute_path(value);
  if (const char *value = variable("EARTH_COSCHED"))
    read_cosched(value);
  if (const char *value = variable("EARTH_IO"))
    read_io(value);
  if (const char *value = variable("EARTH_MPI"))
    read_mpi(value);
  if (const char *value = variable("EARTH_LANES"))
    read_lanes(value);
  if (const char *value = variable("EARTH_STRESS"))
    read_stress(value);
  if (const char *value = variable("EARTH_STATS"))
    settings.stats_file = absolute_path(value);
  if (const char *value = variable("EARTH_TRACE"))
    read_trace(value);
  if (must_stay_on_one_os_thread()) {
    settings.eus = 1;
    settings.dedicated_su = false;
    settings.uses_io_uring = false;
    if (settings.device == device_choice::automatic)
      settings.device = device_choice::none;
  }
}

unsigned core_count() {
  // Relaxed: the number stands alone. The first answer is kept, so that all callers agree.
  static constinit std::atomic<unsigned> known{0};
  unsigned count = known.load(std::memory_order_relaxed);
  if (count != 0)
    return count;
  errno_keeper keeper;
  const unsigned found = std::min({affinity_count(), cpu_quota(), most_eus});
  return known.compare_exchange_strong(count, found, std::memory_order_relaxed) ? found : count;
}

unsigned eu_count() { return settings.eus != 0 ? settings.eus : core_count(); }

void limit_eus(unsigned most) {
  if (most != 0)
    settings.eus = std::min(eu_count(), most);
}

} // namespace earth::runtime
