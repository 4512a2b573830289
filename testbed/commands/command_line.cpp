#include "testbed/commands/command_line.h"

#include <CLI/CLI.hpp>

namespace earth {

option option::required() { return option(handle_->required()); }

option option::needs(option other) { return option(handle_->needs(other.handle_)); }

option option::excludes(option other) { return option(handle_->excludes(other.handle_)); }

option option::shows_default(const std::string &text) { return option(handle_->default_str(text)); }

bool option::given() const { return handle_->count() > 0; }

command command::add_subcommand(const std::string &name, const std::string &summary) {
  return command(handle_->add_subcommand(name, summary));
}

void command::set_examples(const std::vector<std::string> &lines) {
  handle_->footer(
      fmt::format("Example{}:\n  {}", lines.size() == 1 ? "" : "s", fmt::join(lines, "\n  ")));
}

void command::set_action(std::function<void()> action) { handle_->callback(std::move(action)); }

option command::add_flag(const std::string &names, const std::string &help, bool &value) {
  return option(handle_->add_flag(names, value, help));
}

option command::add_text(const option_text &text, std::string &value) {
  return add_parsed(text, [&value](const std::string &given) { value = given; });
}

option command::add_texts(const option_text &text, std::vector<std::string> &values) {
  return add_parsed_list(text, [&values](const std::vector<std::string> &given) { values = given; })
      .shows_default(fmt::to_string(fmt::join(values, ",")));
}

option command::add_repeated(const option_text &text, std::vector<std::string> &values) {
  const auto add = [&values](const std::string &given) { values.push_back(given); };
  return option(handle_->add_option_function<std::string>(text.names, add, text.help)
                    ->type_name(text.value)
                    ->trigger_on_parse());
}

option command::add_parsed(const option_text &text,
                           const std::function<void(const std::string &)> &parse) {
  return option(handle_->add_option_function<std::string>(text.names, parse, text.help)
                    ->type_name(text.value));
}

option
command::add_parsed_list(const option_text &text,
                         const std::function<void(const std::vector<std::string> &)> &parse) {
  // A positional argument is a file's name, which may hold a comma.
  const char delimiter = text.names.starts_with('-') ? ',' : '\0';
  return option(handle_->add_option_function<std::vector<std::string>>(text.names, parse, text.help)
                    ->type_name(text.value)
                    ->delimiter(delimiter));
}

namespace {

constexpr int exit_bug = 1;
constexpr int exit_mistake = 2;

int parse_and_run(int argc, char **argv, const std::function<void(command)> &declare) {
  CLI::App app("The testbed for partitioning data dependence graphs into threads", "earth");
  app.set_version_flag("--version", "earth " EARTH_VERSION);
  app.require_subcommand(0, 1);
  declare(command(&app));
  try {
    app.parse(argc, argv);
  } catch (const CLI::Success &help_or_version) {
    return app.exit(help_or_version);
  }
  const CLI::App *chosen = &app;
  while (!chosen->get_subcommands().empty())
    chosen = chosen->get_subcommands().front();
  // With a filter, even an empty one, CLI11 lists those that are declared and not those given.
  if (!chosen->get_subcommands({}).empty())
    throw CLI::RequiredError("a subcommand");
  return 0;
}

int fail(int status, std::string_view message, const char *hint = "") {
  std::fprintf(stderr, "earth: %s%s\n", printable(message).c_str(), hint);
  return status;
}

} // namespace

int run_command_line(int argc, char **argv, const std::function<void(command)> &declare) {
  try {
    return parse_and_run(argc, argv, declare);
  } catch (const CLI::ParseError &error) {
    return fail(exit_mistake, error.what(), " (see --help)");
  } catch (const input_error &error) {
    return fail(exit_mistake, error.what());
  } catch (const std::bad_alloc &) {
    return fail(exit_bug, "out of memory");
  } catch (const std::exception &error) {
    return fail(exit_bug, error.what(), " (this is a bug in earth)");
  }
}

} // namespace earth
