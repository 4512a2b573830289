#include "job_end.h"

#include "invocations.h"
#include "leak_checks.h"
#include "segments.h"
#include "transport.h"

#include <chrono>
#include <csignal>
#include <thread>
#include <unistd.h>

namespace earth::nodes {
namespace {

// A node that is busy with one long thread does not answer. It is left for the launcher to kill.
constexpr std::chrono::seconds patience{10};

pid_t own_process = 0;                    // A forked child has no part in the job.
std::atomic<bool> is_told_to_stop{false}; // Relaxed: the channels' lock orders the rest.
struct sigaction earlier_action;

// The process may be ending from anywhere, so this does not count on the SU.
template <class Test> bool exchange_records_until(Test is_done) {
  const auto deadline = std::chrono::steady_clock::now() + patience;
  while (!is_done() && std::chrono::steady_clock::now() < deadline)
    if (!exchange_records(/*sends_all=*/true))
      std::this_thread::yield();
  return is_done();
}

statistics with_messages(statistics counted) {
  counted.back() = transport::messages_sent();
  return counted;
}

// After the program's destructors and exit handlers, and before MPI's.
[[gnu::destructor]] void stop_other_nodes() {
  if (getpid() != own_process || this_node != 0)
    return;
  std::fflush(nullptr);
  check_for_leaks_now(segments, sizeof(segment) * EARTH_SEGMENT_COUNT);
  replies &answers = *new replies; // Late ones may yet come.
  const auto count = [](bytes answer) { runtime->add_statistics(take<statistics>(answer)); };
  runtime->add_statistics(with_messages({}));
  for (unsigned node = 1; node < node_count; ++node)
    post(node, {.kind = handler::stop, .token = answers.expect(count)});
  if (exchange_records_until([&] { return answers.have_come(); }))
    close_channels();
  else
    std::fputs("earth: the program has ended, but another node is still running a thread\n",
               stderr);
}

void pass_exit_on(int status, void *) {
  if (getpid() != own_process)
    return;
  std::fflush(nullptr);
  start_invocation(0, task::exit, bytes_of(status), *new replies, [](bytes) {});
  exchange_records_until([] { return is_told_to_stop.load(std::memory_order_relaxed); });
  stop_if_told();
}

// The kernel gives no address for a fault of this kind.
void explain_fault(int, siginfo_t *fault, void *) {
  constexpr std::string_view hint =
      "earth: a fault like this comes of using a pointer to global memory as a "
      "plain one, without EARTH_GLOBAL\n";
  if (fault->si_code == SI_KERNEL)
    std::ignore = write(STDERR_FILENO, hint.data(), hint.size());
  sigaction(SIGSEGV, &earlier_action, nullptr);
  if (fault->si_code <= 0) // It was sent, and will not come again by itself.
    raise(SIGSEGV);
}

} // namespace

void fail(const std::string &why) {
  std::fflush(nullptr);
  std::fprintf(stderr, "earth: on node %u, %s\n", this_node, why.c_str());
  _exit(1);
}

void prepare_for_end() {
  own_process = getpid();
  if (this_node != 0)
    on_exit(pass_exit_on, nullptr);
  struct sigaction action = {};
  action.sa_sigaction = explain_fault;
  action.sa_flags = SA_SIGINFO | SA_ONSTACK;
  sigaction(SIGSEGV, &action, &earlier_action);
}

void handle_stop(const record &request) {
  request.reply(bytes_of(with_messages(runtime->read_statistics())));
  is_told_to_stop.store(true, std::memory_order_relaxed);
}

// No constructor of the program has run here, so neither may its destructors.
void stop_if_told() {
  if (!is_told_to_stop.load(std::memory_order_relaxed))
    return;
  std::fflush(nullptr);
  close_channels();
  _exit(0);
}

} // namespace earth::nodes
