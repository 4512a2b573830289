#include "driver.h"

#include "command_line.h"
#include "response_file.h"
#include "toolchain.h"

#include <sys/wait.h>
#include <unistd.h>

#include <cerrno>
#include <cstdio>
#include <cstdlib>
#include <stdexcept>
#include <system_error>

namespace earth::driver {
namespace {

using words = std::vector<std::string>;

void append(words &to, const words &more) { to.insert(to.end(), more.begin(), more.end()); }

// Clang would warn, and fail under -Werror, about each addition that this run has no use for.
words without_unused_warnings(const words &additions) {
  words wrapped = {"--start-no-unused-arguments"};
  append(wrapped, additions);
  wrapped.emplace_back("--end-no-unused-arguments");
  return wrapped;
}

const char *name_of(language source_language) {
  return source_language == language::cxx ? "earthc++" : "earthcc";
}

words compiler_additions(const installation &earth, const command_line &line, bool has_lld) {
  const std::string plugin = earth.plugin();
  // -fpass-plugin alone loads the plugin after -mllvm options are parsed:
  // https://github.com/llvm/llvm-project/issues/56137
  words additions = {"-fpass-plugin=" + plugin, "-Xclang", "-load", "-Xclang", plugin};
  words options = line.flags.pass_options();
  if (has_lld)
    append(options, line.link_time.pass_options());
  // A plain -mllvm would also reach the assembler and an LTO linker, which would reject it.
  for (const std::string &option : options)
    append(additions, {"-Xclang", "-mllvm", "-Xclang", option});
  // EARTH_TRACE shows source lines, with or without -g. Naming a format for remarks has clang track
  // lines for the pass and, with no file to put remarks in, changes nothing else.
  if (!line.saves_remarks)
    append(additions, {"-Xclang", "-opt-record-format", "-Xclang", "yaml"});
  // Reports name variables and fields. Assignment tracking would hide where each is declared.
  if (line.flags.checks())
    append(additions, {"-D__EARTH_CHECK__", "-g", "-fstandalone-debug", "-Xclang",
                       "-fexperimental-assignment-tracking=disabled"});
  // Moving /usr/include up the search path breaks the C++ library's #include_next.
  if (earth.headers() != "/usr/include")
    append(additions, {"-isystem", earth.headers()});
  return additions;
}

// These go before the user's flags, among which may be the directory of libomp's <omp.h>.
// Warnings take the names of variables from the IR.
words openmp_additions(const installation &earth) {
  return {"-fplugin=" + earth.openmp_plugin().string(), "-D_OPENMP=201511",
          "-fno-discard-value-names", "-isystem", earth.headers() / "earth/openmp"};
}

// Make and ccache must learn of the files that the pass reads and writes.
words dependency_additions(const installation &earth, const command_line &line) {
  const std::string machine = line.flags.machine_file();
  words additions;
  if (!machine.empty())
    append(additions, {"-Xclang", "-fdepfile-entry=" + machine});
  // ccache sets this variable for the compiler that it runs.
  const bool is_asked_by_ccache = line.only_preprocesses && std::getenv("CCACHE_DISABLE");
  if (is_asked_by_ccache && (!machine.empty() || line.flags.dumps()))
    append(additions, {"-include", earth.headers() / "earth/no_ccache.h"});
  return additions;
}

// Not -Wl, which would split a path at its commas.
words for_linker(const words &arguments) {
  words wrapped;
  for (const std::string &argument : arguments)
    append(wrapped, {"-Xlinker", argument});
  return wrapped;
}

words shared_runtime(const installation &earth, const command_line &line) {
  // A program with nothing threaded still gets the runtime, which writes EARTH_STATS. One that
  // asks for no libraries gets it only if it calls it.
  const char *need = line.omits_default_libraries ? "--as-needed" : "--no-as-needed";
  const std::filesystem::path runtime = earth.runtime();
  words arguments = {"--push-state", "-Bdynamic", need, runtime, "--pop-state"};
  if (runtime.parent_path() != "/usr/lib") // The loader looks there anyway, and last.
    append(arguments, {"-rpath", runtime.parent_path()});
  if (line.flags.checks())
    arguments.push_back(earth.checker());
  return arguments;
}

words static_runtime(const installation &earth, const command_line &line) {
  words arguments = {"--undefined=earth_eu_count", earth.static_runtime()};
  if (!line.flags.checks())
    return arguments;
  append(arguments, {"--undefined=earth_check_enter", earth.static_checker()});
  for (const char *name :
       {"malloc", "calloc", "realloc", "aligned_alloc", "posix_memalign", "free"})
    arguments.push_back(std::string("--wrap=") + name);
  return arguments;
}

// The runtime needs the C library after it.
bool links_static_runtime(const command_line &line) {
  return line.links_statically && !line.omits_default_libraries;
}

words linker_additions(const installation &earth, const command_line &line) {
  if (links_static_runtime(line))
    return for_linker(static_runtime(earth, line));
  return line.links && !line.links_statically ? for_linker(shared_runtime(earth, line)) : words{};
}

// It must come before any script of the user's.
words static_script(const installation &earth, const command_line &line, bool uses_lld) {
  const std::string linker = std::filesystem::path(line.link_time.chosen_linker()).filename();
  if (!uses_lld && (linker.ends_with("gold") || linker.ends_with("mold")))
    throw std::runtime_error("'" + linker + "' cannot read the linker script that the static " +
                             "runtime needs; pass -fuse-ld=bfd or -fuse-ld=lld");
  return line.names_static_script ? words{} : for_linker({"-T", earth.static_script()});
}

// Lld reads bitcode with or without -flto.
bool loads_pass(const command_line &line, const std::filesystem::path &lld) {
  return line.runs_linker && (line.link_time.needs_lld() || line.link_time.chooses(lld));
}

// ThinLTO imports only the callees that it might inline, and the pass needs to see all of them.
words import_limits() {
  return {"-Wl,-mllvm,-import-instr-limit=5000,-mllvm,-import-instr-evolution-factor=1,"
          "-mllvm,-import-cold-multiplier=1"};
}

words lld_additions(const installation &earth, const command_line &line,
                    const std::filesystem::path &lld) {
  words additions = {"-fuse-ld=lld", "--ld-path=" + lld.string(), "-Xlinker",
                     "--load-pass-plugin=" + earth.plugin().string()};
  // At level 0 lld runs no plugin. Code that was compiled at -O0 stays as it is at any level.
  if (line.link_time.is_unoptimised())
    additions.emplace_back("-Wl,--lto-O1,--lto-CGO0");
  return additions;
}

void prepare_link(language source_language, const command_line &line,
                  const std::optional<std::filesystem::path> &lld) {
  // Lld reads its -mllvm options before it loads the plugin that defines ours.
  std::string options;
  for (const std::string &option : line.flags.pass_options())
    options += option + '\n';
  setenv("EARTH_LINK_OPTIONS", options.c_str(), /*replace=*/1);

  if (!line.link_time.needs_lld())
    return;
  const std::string &chosen = line.link_time.chosen_linker();
  if (!lld)
    std::fprintf(stderr,
                 "%s: warning: no threads across files, since lld " EARTH_LLVM_VERSION
                 " is not installed beside clang; install it, or pass -fno-earth-lto\n",
                 name_of(source_language));
  else if (!chosen.empty() && !line.link_time.chooses(*lld))
    std::fprintf(stderr,
                 "%s: warning: linking with lld, since '%s' cannot make threads under -flto; to "
                 "keep it, compile and link with -fno-earth-lto\n",
                 name_of(source_language), chosen.c_str());
}

words clang_arguments(const command_line &line, const std::optional<std::filesystem::path> &lld) {
  words all;
  if (line.has_inputs) {
    // What the user may override goes first. The rest goes last, so that the user's directories
    // are searched before ours.
    const installation earth = installation::of_this_program();
    words defaults = {"-D__EARTH__"};
    words additions = compiler_additions(earth, line, lld.has_value());
    if (line.takes_openmp)
      append(defaults, openmp_additions(earth));
    append(additions, dependency_additions(earth, line));
    const bool uses_lld = lld && loads_pass(line, *lld);
    if (links_static_runtime(line))
      append(defaults, static_script(earth, line, uses_lld));
    if (uses_lld) {
      append(defaults, import_limits());
      append(additions, lld_additions(earth, line, *lld));
    }
    append(additions, linker_additions(earth, line));
    append(all, without_unused_warnings(defaults));
    append(all, line.arguments);
    append(all, without_unused_warnings(additions));
  } else {
    append(all, line.arguments);
  }
  append(all, line.tail);
  return all;
}

// Returns only on failure, with errno set.
void try_exec(const std::filesystem::path &clang, std::string name, words arguments) {
  std::vector<char *> pointers = {name.data()};
  for (std::string &argument : arguments)
    pointers.push_back(argument.data());
  pointers.push_back(nullptr);
  execv(clang.c_str(), pointers.data());
}

[[noreturn]] void exec_clang(const std::filesystem::path &clang, language source_language,
                             const words &arguments) {
  // Clang takes its language from the name that it is run under.
  const std::string name =
      clang.parent_path() / (source_language == language::cxx ? "clang++" : "clang");
  try_exec(clang, name, arguments);
  if (errno == E2BIG)
    try_exec(clang, name, {to_response_file(arguments)});
  throw std::system_error(errno, std::generic_category(), "cannot run " + clang.string());
}

// Our flags come last, where they stay on the screen.
int print_help(const std::filesystem::path &clang, language source_language,
               const words &arguments) {
  const pid_t child = fork();
  if (child == 0)
    exec_clang(clang, source_language, arguments);
  int status = 0;
  if (child < 0 || waitpid(child, &status, 0) < 0)
    throw std::system_error(errno, std::generic_category(), "cannot run " + clang.string());
  if (status != 0)
    return 1;
  std::fputs(earth_flags::help(), stdout);
  return 0;
}

} // namespace

int run(language source_language, const words &arguments) noexcept {
  try {
    const std::filesystem::path clang = find_clang();
    // The front end's own command line has none of the driver's options.
    if (!arguments.empty() && arguments.front().starts_with("-cc1"))
      exec_clang(clang, source_language, arguments);
    const command_line line = parse_command_line(expand_response_files(arguments));
    const std::optional<std::filesystem::path> lld = find_lld(clang);
    if (line.asks_for_help)
      return print_help(clang, source_language, clang_arguments(line, lld));
    if (line.runs_linker)
      prepare_link(source_language, line, lld);
    exec_clang(clang, source_language, clang_arguments(line, lld));
  } catch (const std::exception &error) {
    std::fprintf(stderr, "%s: error: %s\n", name_of(source_language), error.what());
    return 1;
  }
}

} // namespace earth::driver
