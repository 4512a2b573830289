#include "testbed/commands/subprocess.h"

#include "graph/files.h"

#include <algorithm>
#include <cstdlib>
#include <cstring>
#include <fcntl.h>
#include <fmt/format.h>
#include <spawn.h>
#include <sstream>
#include <sys/wait.h>
#include <unistd.h>

namespace earth {
namespace {

std::vector<char *> as_pointers(std::vector<std::string> &words) {
  std::vector<char *> pointers;
  pointers.reserve(words.size() + 1);
  for (std::string &word : words)
    pointers.push_back(word.data());
  pointers.push_back(nullptr);
  return pointers;
}

// Open MPI opens a complaint with a row of dashes.
// A compiler opens one with the files that included the faulty one.
std::string first_line_with_a_word(const std::string &text) {
  const std::size_t error = text.find(" error: ");
  std::istringstream lines(error == text.npos ? text : text.substr(text.rfind('\n', error) + 1));
  for (std::string line; std::getline(lines, line);)
    if (std::ranges::any_of(line, [](unsigned char letter) { return std::isalpha(letter) != 0; }))
      return line;
  return "";
}

} // namespace

temporary_directory::temporary_directory() {
  std::string name =
      std::filesystem::absolute(std::filesystem::temp_directory_path()) / "earth-XXXXXX";
  if (mkdtemp(name.data()) == nullptr)
    throw std::system_error(errno, std::generic_category(), "cannot make " + name);
  path_ = name;
}

temporary_directory::~temporary_directory() {
  std::error_code ignored;
  std::filesystem::remove_all(path_, ignored);
}

std::string find_on_path(const std::string &program) {
  const char *path = std::getenv("PATH");
  std::istringstream directories(path != nullptr ? path : "");
  for (std::string directory; std::getline(directories, directory, ':');) {
    const std::filesystem::path candidate = std::filesystem::path(directory) / program;
    if (access(candidate.c_str(), X_OK) == 0)
      return candidate;
  }
  return "";
}

std::vector<std::string> own_environment() {
  std::vector<std::string> variables;
  for (char **variable = environ; *variable != nullptr; ++variable)
    variables.emplace_back(*variable);
  return variables;
}

void run_step(const char *what, std::vector<std::string> command,
              std::vector<std::string> environment, const std::string &log) {
  posix_spawn_file_actions_t actions;
  posix_spawn_file_actions_init(&actions);
  posix_spawn_file_actions_addopen(&actions, STDIN_FILENO, "/dev/null", O_RDONLY, 0);
  posix_spawn_file_actions_addopen(&actions, STDOUT_FILENO, log.c_str(),
                                   O_WRONLY | O_CREAT | O_TRUNC, 0600);
  posix_spawn_file_actions_adddup2(&actions, STDOUT_FILENO, STDERR_FILENO);
  pid_t child = 0;
  const int error = posix_spawn(&child, command[0].c_str(), &actions, nullptr,
                                as_pointers(command).data(), as_pointers(environment).data());
  posix_spawn_file_actions_destroy(&actions);
  int status = 0;
  if (error != 0 || waitpid(child, &status, 0) < 0)
    throw std::system_error(error != 0 ? error : errno, std::generic_category(),
                            "cannot run " + command[0]);
  if (status == 0)
    return;
  const std::string output = first_line_with_a_word(read_input(log).text);
  const std::string ending = WIFSIGNALED(status)
                                 ? strsignal(WTERMSIG(status))
                                 : fmt::format("exit status {}", WEXITSTATUS(status));
  throw std::runtime_error(fmt::format("{} failed: {}", what, output.empty() ? ending : output));
}

} // namespace earth
