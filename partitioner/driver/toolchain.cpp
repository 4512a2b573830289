#include "toolchain.h"

#include <cstdlib>
#include <stdexcept>
#include <string>

namespace earth::driver {
namespace {

namespace fs = std::filesystem;

fs::path require(fs::path file, const std::string &what) {
  if (!fs::exists(file))
    throw std::runtime_error("cannot find " + what + " at " + file.string() +
                             "; finish the build, or install again");
  return file;
}

// A clang keeps its own headers in a directory named for its major version. Looking for that takes
// microseconds, where `clang --version` takes as long as compiling a small file.
bool has_our_version(const fs::path &clang) {
  // Under /usr that directory is also beside gcc, other clangs and the drivers themselves.
  if (clang.filename() != "clang" && clang.filename() != "clang++" &&
      !clang.filename().string().ends_with("clang-" EARTH_LLVM_VERSION))
    return false;
  const fs::path prefix = clang.parent_path().parent_path();
  return fs::is_directory(prefix / "lib/clang/" EARTH_LLVM_VERSION) ||
         fs::is_directory(prefix / "lib64/clang/" EARTH_LLVM_VERSION);
}

} // namespace

fs::path find_clang() {
  const char *chosen = std::getenv("EARTH_CLANG");
  const std::string given = chosen && *chosen ? chosen : EARTH_CLANG_PATH;
  const char *advice = "; install clang " EARTH_LLVM_VERSION ", or set EARTH_CLANG to its path";
  std::error_code missing;
  fs::path clang = fs::canonical(given, missing);
  if (missing)
    throw std::runtime_error("cannot find clang at " + given + advice);
  // Another version would load the plugin without complaint, and then crash.
  if (!has_our_version(clang))
    throw std::runtime_error(given + " is not the version of clang that the pass needs" + advice);
  return clang;
}

std::optional<fs::path> find_lld(const fs::path &clang) {
  const fs::path lld = clang.parent_path() / "ld.lld";
  return fs::exists(lld) ? std::optional(lld) : std::nullopt;
}

const char *llvm_version() { return EARTH_LLVM_VERSION; }

installation installation::of_this_program() {
  return installation(fs::canonical("/proc/self/exe").parent_path().parent_path());
}

fs::path installation::plugin() const {
  return require(prefix_ / "lib/EarthPass-" EARTH_LLVM_VERSION ".so", "the pass");
}

fs::path installation::openmp_plugin() const {
  return require(prefix_ / "lib/EarthOpenMp-" EARTH_LLVM_VERSION ".so", "the reader of OpenMP");
}

fs::path installation::runtime() const {
  return require(prefix_ / "lib/libearth.so", "the runtime");
}

fs::path installation::checker() const {
  return require(prefix_ / "lib/libearth-check.so", "the library for -fearth-check");
}

fs::path installation::static_runtime() const {
  return require(prefix_ / "lib/libearth.a", "the static runtime");
}

fs::path installation::static_checker() const {
  return require(prefix_ / "lib/libearth-check.a", "the static library for -fearth-check");
}

fs::path installation::static_script() const {
  return require(prefix_ / "lib/earth-static.ld", "the linker script for -static");
}

fs::path installation::dataflow_library() const {
  return require(prefix_ / "lib/libearth-dataflow.a", "the library for dataflow graphs");
}

fs::path installation::c_driver() const { return require(prefix_ / "bin/earthcc", "earthcc"); }

} // namespace earth::driver
