#include "graph/files.h"
#include "testbed/commands/subprocess.h"
#include "testbed/doctor/findings.h"

#include "driver/toolchain.h"

#include <fmt/format.h>

namespace earth {
namespace {

constexpr const char *trial_source = R"(#include <earth.h>

static unsigned long churn(unsigned long state, int steps) {
  for (int step = 0; step < steps; ++step)
    state = (state ^ state >> 29) * 0x9e3779b97f4a7c15 + 1;
  return state;
}

EARTH_SERIAL static unsigned long in_order(int count) {
  unsigned long sum = 0;
  for (int i = 0; i < count; ++i)
    sum += churn(i, count);
  return sum;
}

int main(int argc, char **argv) {
  const int count = 1000 * argc;
  unsigned long sum = 0;
  for (int i = 0; i < count; ++i)
    sum += churn(i, count);
  return sum != in_order(count);
}
)";

uint64_t count_trial_threads() {
  const temporary_directory scratch;
  const std::string source = scratch / "trial.c", program = scratch / "trial";
  const std::string stats = scratch / "stats.json", log = scratch / "log";
  write_output(source, trial_source);
  run_step("compiling",
           {driver::installation::of_this_program().c_driver(), "-O2", source, "-o", program},
           own_environment(), log);

  // So small a program gets threads only when they are forced.
  std::vector<std::string> settings = own_environment();
  std::erase_if(settings, [](const std::string &entry) { return entry.starts_with("EARTH_"); });
  settings.insert(settings.end(),
                  {"EARTH_EUS=2", "EARTH_STRESS=1", "EARTH_DEVICE=none", "EARTH_STATS=" + stats});
  run_step("the program", {program}, settings, log);
  return json_report::parse(read_input(stats).text).at("threads");
}

} // namespace

finding run_trial() {
  const char *advice = "mend what is missing above, see that programs can be written to TMPDIR and "
                       "run there, or install earth again";
  try {
    const uint64_t threads = count_trial_threads();
    if (threads == 0)
      return {.detail = "a small program ran, but made no threads", .advice = advice};
    return {.is_found = true,
            .detail = fmt::format("a small program compiled, and ran as {} threads", threads),
            .facts = {{"threads", threads}}};
  } catch (const std::exception &error) {
    return {.detail = error.what(), .advice = advice};
  }
}

} // namespace earth
