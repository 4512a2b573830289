// Where clang and our own files are. Each lookup throws, naming what is missing.
#pragma once

#include <filesystem>
#include <optional>

namespace earth::driver {

// $EARTH_CLANG, or the clang that the pass was built for; with links resolved.
std::filesystem::path find_clang();

// The lld that was built with that clang, if it is installed.
std::optional<std::filesystem::path> find_lld(const std::filesystem::path &clang);

// The major version of the clang that can load the pass.
const char *llvm_version();

// A build tree or an install prefix: bin/, lib/ and include/ are siblings.
class installation {
public:
  static installation of_this_program();

  std::filesystem::path plugin() const;
  std::filesystem::path openmp_plugin() const;
  std::filesystem::path runtime() const;
  std::filesystem::path checker() const;
  std::filesystem::path static_runtime() const;
  std::filesystem::path static_checker() const;
  std::filesystem::path static_script() const;
  std::filesystem::path dataflow_library() const;
  std::filesystem::path c_driver() const;
  std::filesystem::path headers() const { return prefix_ / "include"; }

private:
  explicit installation(std::filesystem::path prefix) : prefix_(std::move(prefix)) {}

  std::filesystem::path prefix_;
};

} // namespace earth::driver
