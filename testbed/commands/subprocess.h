// Runs other programs, with no shell in between.
#pragma once

#include <filesystem>
#include <string>
#include <vector>

namespace earth {

// Under TMPDIR, and removed with all that it holds.
class temporary_directory {
public:
  temporary_directory();
  temporary_directory(const temporary_directory &) = delete;
  temporary_directory &operator=(const temporary_directory &) = delete;
  ~temporary_directory();

  std::string operator/(const char *name) const { return path_ / name; }

private:
  std::filesystem::path path_;
};

// Empty if there is none.
std::string find_on_path(const std::string &program);

// As NAME=VALUE.
std::vector<std::string> own_environment();

// Runs the program at the path `command[0]`, with no input and its output in `log`. Unless it
// succeeds, throws std::runtime_error with the first line of the output that has a word.
void run_step(const char *what, std::vector<std::string> command,
              std::vector<std::string> environment, const std::string &log);

} // namespace earth
