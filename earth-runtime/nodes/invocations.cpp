#include "invocations.h"

#include "code_names.h"
#include "read_cache.h"
#include "shares.h"

#include <algorithm>
#include <memory>
#include <mutex>

namespace earth::nodes {
namespace {

struct invocation {
  record request; // Its body is gone.
  std::vector<char> argument;
};

struct signal_target {
  earth_slot *slot;
  void *destination;
};

std::mutex unclaimed_lock;
auto &unclaimed = *new std::vector<std::unique_ptr<invocation>>;

// How many of this node's invocations each node has, and for this one also those of the others.
class loads {
public:
  unsigned take(const unsigned *wanted) {
    const std::lock_guard guard(lock_);
    counts_.resize(node_count);
    unsigned node = this_node;
    for (unsigned step = 1; step < node_count; ++step)
      if (const unsigned other = (this_node + step) % node_count; counts_[other] < counts_[node])
        node = other;
    node = wanted != nullptr ? *wanted : node;
    ++counts_[node];
    return node;
  }

  void give_back(unsigned node) {
    const std::lock_guard guard(lock_);
    --counts_[node];
  }

private:
  std::mutex lock_;
  std::vector<unsigned> counts_;
};
loads &load_by_node = *new loads;

void run_thread(bytes argument) {
  auto *thread = reinterpret_cast<earth_thread *>(address_of(take<code_name>(argument)));
  void *frame = earth_frame_alloc(argument.size() + 1);
  std::ranges::copy(argument, static_cast<char *>(frame));
  load_by_node.take(&this_node);
  earth_run(thread, frame);
  load_by_node.give_back(this_node);
  earth_frame_free(frame, argument.size() + 1);
}

void run_invocation(void *claimed) {
  const std::unique_ptr<invocation> own(static_cast<invocation *>(claimed));
  bytes argument = own->argument;
  std::vector<char> result;
  try {
    switch (static_cast<task>(own->request.detail)) {
    case task::thread:
      run_thread(argument);
      break;
    case task::share:
      result = run_share_for_another(argument);
      break;
    case task::exit:
      std::exit(take<int>(argument));
    }
  } catch (...) {
    fail("an invoked thread has thrown an exception");
  }
  std::fflush(nullptr);
  release_to(own->request.from);
  own->request.reply(result);
  runtime->poll(/*is_urgent=*/false);
}

} // namespace

void start_invocation(unsigned node, task kind, bytes argument, replies &awaited,
                      const std::function<void(bytes)> &read) {
  const uint64_t token = awaited.expect([read](bytes result) {
    forget_cached_reads();
    read(result);
  });
  post(node, {handler::invoke, static_cast<uint32_t>(kind), token}, argument);
}

void host_invocations(const replies &awaited) {
  while (!awaited.have_come()) {
    std::vector<std::unique_ptr<invocation>> claimed;
    const auto has_news = [&] {
      const std::lock_guard guard(unclaimed_lock);
      claimed.swap(unclaimed);
      return !claimed.empty() || awaited.have_come();
    };
    await(has_news, wait::threads);
    for (std::unique_ptr<invocation> &each : claimed)
      earth_spawn(run_invocation, each.release());
  }
}

void invoke(const unsigned *on, earth_thread *thread, void *frame, uint64_t size) {
  const unsigned node = load_by_node.take(on);
  if (node == this_node) {
    runtime->poll(/*is_urgent=*/false);
    earth_run(thread, frame);
  } else {
    const std::optional<code_name> name = name_of(reinterpret_cast<void *>(thread));
    if (!name)
      fail("a function of a library that was opened by dlopen cannot run on another node");
    std::vector<char> argument;
    append(argument, bytes_of(*name));
    append(argument, bytes_at(frame, size));
    release_to(node);
    replies awaited;
    start_invocation(node, task::thread, argument, awaited, [](bytes) {});
    runtime->poll(/*is_urgent=*/true);
    host_invocations(awaited);
  }
  load_by_node.give_back(node);
}

// It counts as a write, so it arrives before the news that the caller's run has ended.
void signal_on(unsigned node, earth_slot *slot, void *destination, bytes value) {
  std::vector<char> body;
  append(body, bytes_of(signal_target{slot, destination}));
  append(body, value);
  release_to(node);
  post_write(node, {handler::signal}, body);
}

void handle_invoke(const record &request) {
  forget_cached_reads();
  const std::lock_guard guard(unclaimed_lock);
  unclaimed.push_back(std::make_unique<invocation>(
      invocation{request, {request.body.begin(), request.body.end()}}));
}

void handle_signal(const record &request) {
  bytes value = request.body;
  const auto target = take<signal_target>(value);
  std::ranges::copy(value, static_cast<char *>(target.destination));
  forget_cached_reads();
  runtime->signal(target.slot);
}

} // namespace earth::nodes
