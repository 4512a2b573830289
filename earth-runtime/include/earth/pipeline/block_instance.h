// One instance of a pipeline on a *team* of threads: a CUDA block, or one thread of the host
// device. The first thread runs the policy, and all share each firing's items. A team has rank(),
// size(), and sync(), a barrier that also orders memory.
#pragma once

#include <earth/pipeline/afie.h>
#include <earth/pipeline/bodies.h>
#include <earth/pipeline/run_state.h>

namespace earth::pipelines::detail {

// In the team's shared memory.
struct block_state {
  afie policy;
  firing now;
  uint64_t first_result[max_outputs];
};

template <class Team, class... Bodies> class block_instance {
public:
  EARTH_HOST_DEVICE block_instance(Team team, const run_state &run, uint32_t number,
                                   block_state &shared)
      : team_(team), run_(run), number_(number), shared_(shared),
        queues_(run.queues + number * run.instance_words) {}

  EARTH_HOST_DEVICE void run() {
    const bool is_first = team_.rank() == 0;
    if (is_first)
      shared_.policy.start(run_.shapes, run_.node_count);
    for (;;) {
      if (is_first)
        shared_.now =
            run_.has_failed() ? firing{} : shared_.policy.next([this] { return run_.claim(); });
      team_.sync();
      const firing now = shared_.now;
      if (now.count == 0)
        break;
      const node_shape &shape = run_.shapes[now.node];
      uint32_t type = 0;
      ((shape.body_type == type++ ? fire<Bodies>(shape, now) : void()), ...);
      team_.sync();
      collect_outputs(shape);
      if (is_first)
        shared_.policy.finish_firing();
    }
    for (uint32_t node = team_.rank(); node < run_.node_count; node += team_.size())
      run_.figures[uint64_t{number_} * run_.node_count + node] = shared_.policy.figures[node];
  }

private:
  template <class Body> EARTH_HOST_DEVICE void fire(const node_shape &shape, firing now) {
    using calls = calls_of<Body>;
    constexpr uint32_t words = item_traits<typename calls::input>::words;
    const Body &body = *reinterpret_cast<const Body *>(run_.bodies + shape.body_offset);
    for (uint32_t lane = team_.rank(); lane < now.count; lane += team_.size()) {
      uint32_t item[words];
      for (uint32_t word = 0; word < words; ++word)
        item[word] =
            now.node == 0
                ? run_.input_word(now.first + lane, word, words)
                : queues_[shape.queue_offset + uint64_t{word} * shape.stride + now.first + lane];
      emitter_state states[calls::output_count];
      for (uint32_t output = 0; output < calls::output_count; ++output) {
        const uint32_t child = shape.outputs[output];
        states[output] = {queues_ + run_.shapes[child].queue_offset, run_.shapes[child].stride,
                          shape.gain, 0, &shared_.policy.queued[child]};
      }
      calls::call(body, item, 1, states);
      for (const emitter_state &state : states)
        if (state.has_overflowed)
          run_.report_overflow(now.node);
    }
  }

  // Items that find no place are only counted, and the run is then repeated with room for all.
  EARTH_HOST_DEVICE void collect_outputs(const node_shape &shape) {
    for (uint32_t output = 0; output < shape.output_count; ++output) {
      const uint32_t node = shape.outputs[output];
      const node_shape &sink = run_.shapes[node];
      if (sink.role != node_role::collecting_sink)
        continue;
      const uint32_t count = shared_.policy.queued[node];
      if (team_.rank() == 0 && count > 0)
        shared_.first_result[output] =
            add_atomically(run_.counters->collected[node], uint64_t{count});
      team_.sync();
      const result_space space = run_.results[node];
      for (uint32_t item = team_.rank(); item < count; item += team_.size())
        if (const uint64_t place = shared_.first_result[output] + item; place < space.capacity)
          for (uint32_t word = 0; word < sink.words; ++word)
            space.words[place * sink.words + word] =
                queues_[sink.queue_offset + uint64_t{word} * sink.stride + item];
    }
  }

  Team team_;
  const run_state &run_;
  uint32_t number_;
  block_state &shared_;
  uint32_t *queues_;
};

struct lone_thread {
  EARTH_HOST_DEVICE static uint32_t rank() { return 0; }
  EARTH_HOST_DEVICE static uint32_t size() { return 1; }
  EARTH_HOST_DEVICE static void sync() {}
};

// The host device has no barriers, so the first thread of each block does all its work.
template <class... Bodies>
void run_block_on_host(const earth_kernel_arguments *arguments, uint64_t x, uint64_t,
                       uint64_t width, uint64_t) {
  const auto run = body_in<run_state>(*arguments);
  if (const uint64_t block_threads = width / run.instances; x % block_threads == 0) {
    block_state shared;
    block_instance<lone_thread, Bodies...>({}, run, static_cast<uint32_t>(x / block_threads),
                                           shared)
        .run();
  }
}

#ifdef __CUDA_ARCH__
struct cuda_block {
  __device__ static uint32_t rank() { return threadIdx.x; }
  __device__ static uint32_t size() { return blockDim.x; }
  __device__ static void sync() { __syncthreads(); }
};

template <template <class...> class Pipeline, class... Bodies>
__device__ void run_block_on_cuda(const Pipeline<Bodies...> *,
                                  const earth_kernel_arguments &arguments) {
  __shared__ block_state shared;
  const auto run = body_in<run_state>(arguments);
  block_instance<cuda_block, Bodies...>({}, run, blockIdx.x, shared).run();
}
#endif

} // namespace earth::pipelines::detail
