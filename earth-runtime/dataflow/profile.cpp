// Actors are timed inside a real run, so that they meet the caches as they will. Transfers are
// timed on a small graph of our own, once for each size. Every figure is a median of nanoseconds a
// block. No actor is terminated, so no file is replaced.
//
// Each line of the result is one of:
//   device NAME
//   cpu|gpu PLAN TASK TIME
//   edge PLAN EDGE BETWEEN_CORES TO_OR_FROM_GPU
#include "layout.h"
#include "workers.h"

#include <earth/dataflow/profile.h>

#include <cstring>
#include <sstream>

namespace earth::dataflow {
namespace {

using detail::layout;

constexpr uint64_t run_nanoseconds = 20'000'000;

uint64_t median_of(std::vector<uint64_t> times) {
  if (times.empty())
    return 0;
  const auto middle = times.begin() + static_cast<ptrdiff_t>(times.size() / 2);
  std::ranges::nth_element(times, middle);
  return *middle;
}

uint64_t excess(uint64_t time, uint64_t base) { return time - std::min(time, base); }

// By job.
std::vector<uint64_t> time_jobs(layout &whole) {
  whole.timed_until = earth_now() + run_nanoseconds;
  detail::run_workers(whole);
  std::vector<uint64_t> times;
  times.reserve(whole.jobs.size());
  for (const detail::job &each : whole.jobs)
    times.push_back(median_of(each.nanoseconds));
  return times;
}

template <class Action> uint64_t time_on_stream(gpu_stream &stream, Action action) {
  constexpr int turns = 15;
  std::vector<uint64_t> times;
  for (int turn = 0; turn < turns; ++turn) {
    const uint64_t start = earth_now();
    action();
    detail::finish(stream);
    times.push_back(earth_now() - start);
  }
  return median_of(times);
}

struct byte_writer {
  static void invoke(firings now, output<char> out) {
    std::memset(out.data(), static_cast<char>(now.first | 1), out.size());
  }
};

struct byte_reader {
  const void *found = nullptr;
  void invoke(firings, input<char> in) { found = std::memchr(in.data(), 0, in.size()); }
};

uint64_t time_between_cores(uint64_t bytes) {
  const auto time_with_reader_on = [&](unsigned core) {
    network pair;
    const auto writer = pair.add<byte_writer>("writer", {.outputs = {{bytes}}});
    const auto reader = pair.add<byte_reader>("reader", {.inputs = {{bytes}}});
    pair.connect("bytes", writer.out<0>(), reader.in<0>());
    layout whole(std::move(pair), {"", 1, {{on_cpu(0), {0}}, {on_cpu(core), {1}}}});
    const std::vector<uint64_t> times = time_jobs(whole);
    return times[0] + times[1];
  };
  return excess(time_with_reader_on(1), time_with_reader_on(0));
}

uint64_t time_on_bus(gpu &device, uint64_t bytes) {
  detail::gpu_holdings held(device);
  gpu_stream &stream = held.open_stream();
  const gpu_address there = held.allocate(bytes);
  void *here = detail::pointer_to(held.allocate_pinned(bytes));
  return (time_on_stream(stream, [&] { stream.copy_in(there, here, bytes); }) +
          time_on_stream(stream, [&] { stream.copy_out(here, there, bytes); })) /
         2;
}

bool suits_gpu(const detail::network_actor &actor, gpu &device) {
  const auto is_constant = [](const rate &flow) { return flow.phases() == 1; };
  const gpu_kernel *kernel = actor.body->kernel();
  if (const char *cause = kernel != nullptr ? device.load(*kernel) : nullptr)
    throw std::runtime_error("actor '" + actor.name + "': " + cause);
  return kernel != nullptr && std::ranges::all_of(actor.flow.inputs, is_constant) &&
         std::ranges::all_of(actor.flow.outputs, is_constant);
}

class profiler {
public:
  explicit profiler(const std::function<network()> &make_network) : make_network_(make_network) {
    lines_ << "device "
           << (device_ == nullptr          ? "none"
               : device_->is_host_device() ? "host"
                                           : "cuda")
           << '\n';
  }

  // Returns false if the stream is shorter than a block.
  bool time_on_core(size_t index, plan chosen) {
    for (task &each : chosen.tasks)
      each.place = on_cpu(0);
    layout whole(make_network_(), chosen);
    const std::vector<uint64_t> times = time_jobs(whole);
    if (std::ranges::any_of(whole.jobs,
                            [](const detail::job &each) { return each.nanoseconds.empty(); }))
      return false;
    for (size_t each = 0; each < times.size(); ++each)
      lines_ << "cpu " << index << ' ' << each << ' ' << times[each] << '\n';
    size_t number = 0;
    for (const detail::network_edge &edge : whole.graph.edges()) {
      const detail::buffer &tokens = whole.nodes[edge.from].outputs[edge.from_port].tokens;
      const auto [cores, bus] = transfer_times(tokens.block_tokens() * tokens.token_size());
      lines_ << "edge " << index << ' ' << number++ << ' ' << (tokens.is_borrowed() ? 0 : cores)
             << ' ' << bus << '\n';
    }
    return true;
  }

  // A run waits for its stream once a round, so a kernel is not charged for that.
  void time_on_gpu(size_t index, plan chosen) {
    if (device_ == nullptr)
      return;
    network graph = make_network_();
    for (task &each : chosen.tasks)
      each.place = {each.actors.size() == 1 && suits_gpu(graph.actors()[each.actors[0]], *device_)};
    layout whole(std::move(graph), chosen);
    const std::vector<uint64_t> times = time_jobs(whole);
    for (size_t each = 0; each < chosen.tasks.size(); ++each)
      if (gpu_stream *stream = whole.jobs[each].home->stream)
        lines_ << "gpu " << index << ' ' << each << ' '
               << excess(times[each], time_on_stream(*stream, [] {})) << '\n';
  }

  std::string text() const { return lines_.str(); }

private:
  std::pair<uint64_t, uint64_t> transfer_times(uint64_t bytes) {
    const auto [known, is_new] = transfers_.try_emplace(bytes);
    if (is_new)
      known->second = {time_between_cores(bytes),
                       device_ != nullptr ? time_on_bus(*device_, bytes) : 0};
    return known->second;
  }

  const std::function<network()> &make_network_;
  gpu *device_ = earth_open_gpu(0);
  std::map<uint64_t, std::pair<uint64_t, uint64_t>> transfers_;
  std::ostringstream lines_;
};

} // namespace

std::string profile(const std::function<network()> &make_network, std::span<const plan> plans) {
  profiler timer(make_network);
  for (size_t index = 0; index < plans.size(); ++index)
    if (timer.time_on_core(index, plans[index]))
      timer.time_on_gpu(index, plans[index]);
  return timer.text();
}

} // namespace earth::dataflow
