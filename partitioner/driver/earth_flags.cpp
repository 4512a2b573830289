#include "earth_flags.h"

#include <array>
#include <filesystem>
#include <stdexcept>

namespace earth::driver {
namespace {

struct flag {
  std::string_view spelling;
  std::string_view pass_option;
  std::string_view value; // Empty if the user gives one, after `=`.
};

constexpr std::array known_flags = {
    flag{"-fearth-auto", "-earth-auto", "true"},
    flag{"-fno-earth-auto", "-earth-auto", "false"},
    flag{"-fearth-gpu", "-earth-gpu", "true"},
    flag{"-fno-earth-gpu", "-earth-gpu", "false"},
    flag{"-fearth-interleave", "-earth-interleave", "true"},
    flag{"-fno-earth-interleave", "-earth-interleave", "false"},
    flag{"-fearth-tile", "-earth-tile", "true"},
    flag{"-fno-earth-tile", "-earth-tile", "false"},
    flag{"-fearth-tile-size", "-earth-tile-size", ""},
    flag{"-fearth-check", "-earth-check", "true"},
    flag{"-fno-earth-check", "-earth-check", "false"},
    flag{"-fearth-report", "-earth-report", "true"},
    flag{"-fno-earth-report", "-earth-report", "false"},
    flag{"-fearth-dump", "-earth-dump", ""},
    flag{"-fearth-growth", "-earth-growth", ""},
    flag{"-fearth-machine", "-earth-machine", ""},
};

} // namespace

bool earth_flags::accept(std::string_view argument) {
  if (!argument.starts_with("-fearth-") && !argument.starts_with("-fno-earth-"))
    return false;
  const std::string spelling(argument.substr(0, argument.find('=')));
  const std::string_view suffix = argument.substr(spelling.size());
  for (const flag &known : known_flags) {
    if (known.spelling != spelling)
      continue;
    if (known.value.empty() && suffix.size() < 2)
      throw std::runtime_error("'" + spelling + "' needs a value after '='; see --help");
    if (!known.value.empty() && !suffix.empty())
      throw std::runtime_error("'" + spelling + "' takes no value");
    values_[known.pass_option] = known.value.empty() ? suffix.substr(1) : known.value;
    return true;
  }
  throw std::runtime_error("unknown flag '" + std::string(argument) + "'; see --help");
}

std::vector<std::string> earth_flags::pass_options() const {
  std::vector<std::string> options;
  options.reserve(values_.size());
  for (const auto &[name, value] : values_)
    options.push_back(std::string(name) + "=" + value);
  return options;
}

bool earth_flags::checks() const {
  const auto found = values_.find("-earth-check");
  return found != values_.end() && found->second == "true";
}

std::string earth_flags::machine_file() const {
  const auto found = values_.find("-earth-machine");
  std::error_code missing;
  const bool is_file =
      found != values_.end() && std::filesystem::is_regular_file(found->second, missing);
  return is_file ? found->second : "";
}

const char *earth_flags::help() {
  return R"(
EARTH OPTIONS:
  -Rpass=earth            Say what became threads, with source lines
  -Rpass-missed=earth     Say what stayed sequential, and why
  -fearth-report          Print each function's estimated threads, times and efficiency
  -fearth-dump=<dir>      Write each partitioned region to <dir>, as a graph file and as DOT,
                          and each GPU kernel as PTX
  -fearth-machine=<name|file>
                          Partition for host (default), dual, spn, su, smp, scmp or a machine file
  -fearth-check           Run sequentially and report each false annotation; link with it too
  -fearth-growth=<percent|unlimited>
                          How much a large file may grow by automatic threads (default 5)
  -fno-earth-auto         Thread annotated code only; -fearth-auto undoes it
  -fno-earth-gpu          Make no GPU kernels; -fearth-gpu undoes it
  -fno-earth-interleave   Do not overlap iterations' cache misses; -fearth-interleave undoes it
  -fno-earth-tile         Do not tile nests of loops; -fearth-tile undoes it
  -fearth-tile-size=<n|auto>
                          Make tiles this long along every loop, in place of sizes from the cache
  -fearth-openmp          Take #pragma omp parallel for as earth_forall, in place of -fopenmp
  -flto, -flto=thin       Also thread code whose callees are in other files; links with lld
  -fno-earth-lto          Under -flto, thread each file alone, so that any linker will do

Threads need -O1 or above. Set EARTH_CLANG to use a clang )" EARTH_LLVM_VERSION
         R"( from another place.
)";
}

} // namespace earth::driver
