// How a subcommand declares its options. CLI11 stays behind this header, as it takes the compiler
// and the linter many seconds for each file that includes it.
#pragma once

#include "graph/input_error.h"

#include <charconv>
#include <fmt/format.h>
#include <functional>
#include <string>
#include <vector>

namespace CLI {
class App;
class Option;
} // namespace CLI

namespace earth {

struct option_text {
  // Such as "-o,--output", or "FILE" for a positional argument.
  std::string names;
  // What the help calls the value.
  std::string value;
  std::string help;
};

template <class T> struct number_range {
  T least;
  T most;

  // CLI11's own conversions accept NaN, wrap -1 round to a large unsigned and read 010 as octal.
  [[nodiscard]] T parse(const std::string &option, const std::string &text) const {
    T value{};
    const char *const end = text.data() + text.size();
    const auto [stop, error] = std::from_chars(text.data(), end, value);
    if (error != std::errc() || stop != end || !(value >= least && value <= most))
      throw input_error(option, fmt::format("expected {} from {} to {}, found {}",
                                            std::is_integral_v<T> ? "an integer" : "a number",
                                            least, most, excerpt(text)));
    return value;
  }
};

class option {
public:
  explicit option(CLI::Option *handle) : handle_(handle) {}

  option required();
  option needs(option other);
  option excludes(option other);
  option shows_default(const std::string &text);
  // Whether the user gave it; known once the action runs.
  [[nodiscard]] bool given() const;

private:
  CLI::Option *handle_;
};

// The variables that options fill in must live as long as the action, which usually owns them. A
// variable's value at declaration is the option's default.
class command {
public:
  explicit command(CLI::App *handle) : handle_(handle) {}

  command add_subcommand(const std::string &name, const std::string &summary);
  void set_examples(const std::vector<std::string> &lines);
  // Throws input_error for a user's mistake.
  void set_action(std::function<void()> action);

  option add_flag(const std::string &names, const std::string &help, bool &value);
  option add_text(const option_text &text, std::string &value);
  // Separated by commas, unless they are positional.
  option add_texts(const option_text &text, std::vector<std::string> &values);
  // One for each time that the option is given. Commas are part of a value.
  option add_repeated(const option_text &text, std::vector<std::string> &values);
  option add_parsed(const option_text &text, const std::function<void(const std::string &)> &parse);
  option add_parsed_list(const option_text &text,
                         const std::function<void(const std::vector<std::string> &)> &parse);

  template <class T>
  option add_number(const option_text &text, T &value,
                    number_range<std::type_identity_t<T>> range) {
    const auto parse = [&value, range, name = text.names](const std::string &given) {
      value = range.parse(name, given);
    };
    return add_parsed(text, parse).shows_default(fmt::to_string(value));
  }

  template <class T>
  option add_numbers(const option_text &text, std::vector<T> &values,
                     number_range<std::type_identity_t<T>> range) {
    const auto parse = [&values, range, name = text.names](const std::vector<std::string> &given) {
      values.clear();
      for (const std::string &item : given)
        values.push_back(range.parse(name, item));
    };
    return add_parsed_list(text, parse).shows_default(fmt::to_string(fmt::join(values, ",")));
  }

private:
  CLI::App *handle_;
};

// Lets `declare` add the subcommands, and runs the one that the arguments name. Returns the exit
// status: 0, or 2 for a user's mistake, or 1 for a bug of ours.
int run_command_line(int argc, char **argv, const std::function<void(command)> &declare);

} // namespace earth
