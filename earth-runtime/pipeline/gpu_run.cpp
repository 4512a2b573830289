// One launch runs the whole input, with an instance in each block.
#include "holdings/gpu_holdings.h"
#include "runs.h"

namespace earth::pipelines::detail {
namespace {

using earth::detail::finish;
using earth::detail::gpu_holdings;
using earth::detail::pointer_to;

// As EARTH_PIPELINE_KERNEL declares. A wider node's threads take several items each.
constexpr uint32_t most_block_threads = 256, warp_threads = 32;
constexpr uint64_t most_queue_bytes = uint64_t{1} << 30;
// How many results there will be is not known until they are counted.
constexpr uint64_t first_result_bytes = 4 << 20;

class gpu_run {
public:
  gpu_run(const tree &whole, gpu &device)
      : shapes_(whole.shapes()), held_(device), stream_(held_.open_stream()) {}

  void prepare(const tree &whole, const void *input, uint64_t count, uint32_t wanted_instances) {
    const uint32_t widest = std::ranges::max(shapes_, {}, &node_shape::width).width;
    block_threads_ =
        std::min((widest + warp_threads - 1) / warp_threads * warp_threads, most_block_threads);
    const uint64_t fitting =
        most_queue_bytes / sizeof(uint32_t) / plan_run(whole, count, 1).instance_words;
    const uint64_t resident =
        std::max<uint64_t>(held_.device().resident_threads() / block_threads_, 2);
    run_ = plan_run(whole, count,
                    wanted_instances != 0
                        ? wanted_instances
                        : static_cast<uint32_t>(std::clamp<uint64_t>(fitting, 1, resident)));
    run_.shapes = held_.copy_of(shapes_);
    run_.bodies = held_.copy_of(pack_bodies(whole, &held_));
    if (input != nullptr)
      run_.input = held_.copy_of(std::span(static_cast<const unsigned char *>(input),
                                           count * shapes_[0].words * sizeof(uint32_t)));
    run_.counters = allocate<run_counters>(1);
    run_.figures = allocate<node_figures>(uint64_t{run_.instances} * run_.node_count);
    run_.queues = allocate<uint32_t>(run_.instances * run_.instance_words);
    spaces_.resize(shapes_.size());
    for (size_t node = 0; node < shapes_.size(); ++node)
      if (shapes_[node].role == node_role::collecting_sink)
        make_room(node, first_result_bytes / sizeof(uint32_t) / shapes_[node].words);
  }

  run_result run(const gpu_kernel &kernel) {
    run_result result{run_.instances};
    do {
      run_.results = held_.copy_of(spaces_);
      stream_.clear(reinterpret_cast<gpu_address>(run_.counters), sizeof(run_counters));
      stream_.launch(kernel, arguments_of(run_, 0, 0), {run_.instances, block_threads_});
      result.counters = fetch(run_.counters, 1).front();
    } while (result.counters.failures == 0 && grow_to_fit(result.counters));
    result.figures = fetch(run_.figures, uint64_t{run_.instances} * run_.node_count);
    for (size_t node = 0; node < shapes_.size() && result.counters.failures == 0; ++node)
      result.collected.push_back(
          fetch(spaces_[node].words, result.counters.collected[node] * shapes_[node].words));
    return result;
  }

private:
  template <class Value> Value *allocate(uint64_t count) {
    return static_cast<Value *>(pointer_to(held_.allocate(count * sizeof(Value))));
  }

  template <class Value> std::vector<Value> fetch(const Value *there, uint64_t count) {
    if (count == 0)
      return {};
    auto *here = static_cast<Value *>(pointer_to(held_.allocate_pinned(count * sizeof(Value))));
    stream_.copy_out(here, reinterpret_cast<gpu_address>(there), count * sizeof(Value));
    finish(stream_);
    return {here, here + count};
  }

  void make_room(size_t node, uint64_t items) {
    spaces_[node] = {allocate<uint32_t>(items * shapes_[node].words), items};
  }

  bool grow_to_fit(const run_counters &counters) {
    bool has_grown = false;
    for (size_t node = 0; node < shapes_.size(); ++node)
      if (counters.collected[node] > spaces_[node].capacity) {
        make_room(node, counters.collected[node]);
        has_grown = true;
      }
    return has_grown;
  }

  const std::vector<node_shape> &shapes_;
  gpu_holdings held_;
  gpu_stream &stream_; // The first, on which the holdings also copy and clear.
  run_state run_{};
  uint32_t block_threads_ = 0;
  std::vector<result_space> spaces_;
};

} // namespace

run_result run_on_gpu(const tree &whole, const void *input, uint64_t count,
                      const run_options &options, gpu &device, const gpu_kernel &kernel) {
  gpu_run launch(whole, device);
  launch.prepare(whole, input, count, options.instances);
  return launch.run(kernel);
}

} // namespace earth::pipelines::detail
