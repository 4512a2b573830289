// Each instance is a thread, with queues of its own.
#include "runs.h"

#include <earth/runtime.h>

namespace earth::pipelines::detail {

cpu_instance::cpu_instance(const run_state &run, const fire_function *fire, uint32_t number)
    : collected(run.node_count), run_(run), fire_(fire), number_(number),
      // Zeroed, since a vector body may gather through the lanes past its last item.
      memory_(run.instance_words * sizeof(uint32_t) / sizeof(cache_line)),
      queues_(reinterpret_cast<uint32_t *>(memory_.data())) {
  const uint32_t widest =
      std::ranges::max(std::span(run.shapes, run.node_count), {}, &node_shape::width).width;
  scratch_.resize(size_t{max_outputs} * (widest + column_padding));
}

void cpu_instance::load_input(firing now) {
  const node_shape &head = run_.shapes[0];
  uint32_t *column = queues_ + head.queue_offset;
  if (run_.input == nullptr && head.words == 1)
    return write_indices(column, static_cast<uint32_t>(now.first), now.count);
  for (uint32_t word = 0; word < head.words; ++word, column += head.stride)
    for (uint32_t lane = 0; lane < now.count; ++lane)
      column[lane] = run_.input_word(now.first + lane, word, head.words);
}

void cpu_instance::collect(uint32_t sink, uint32_t count) {
  const node_shape &shape = run_.shapes[sink];
  const uint32_t *columns = queues_ + shape.queue_offset;
  for (uint32_t item = 0; item < count; ++item)
    for (size_t word = 0; word < shape.words; ++word)
      collected[sink].push_back(columns[word * shape.stride + item]);
}

bool cpu_instance::fire(firing now, uint32_t *queued) {
  const node_shape &shape = run_.shapes[now.node];
  if (now.node == 0) {
    load_input(now);
    now.first = 0;
  }
  open_queue outputs[max_outputs];
  for (uint32_t output = 0; output < shape.output_count; ++output) {
    const uint32_t child = shape.outputs[output];
    outputs[output] = {queues_ + run_.shapes[child].queue_offset + queued[child],
                       run_.shapes[child].stride, now.count * shape.gain};
  }
  fire_[now.node](run_.bodies + shape.body_offset,
                  {queues_ + shape.queue_offset + now.first, shape.stride, now.count, shape.gain,
                   outputs, scratch_.data()});
  for (uint32_t output = 0; output < shape.output_count; ++output) {
    const uint32_t child = shape.outputs[output];
    queued[child] += outputs[output].count;
    if (outputs[output].has_overflowed)
      run_.report_overflow(now.node);
    if (run_.shapes[child].role == node_role::collecting_sink)
      collect(child, queued[child]);
  }
  return !run_.has_failed();
}

namespace {

struct cpu_job {
  const run_state &run;
  const std::vector<fire_function> &fire;
  void (cpu_instance::*policy)();
  std::vector<std::vector<std::vector<uint32_t>>> collected; // By instance.
  std::atomic<uint32_t> next_number = 0;                     // Relaxed: it only hands out numbers.
};

// The queues are made here, so that they start in this EU's cache.
void run_instance(void *frame) {
  cpu_job &job = *static_cast<cpu_job *>(frame);
  const uint32_t number = job.next_number.fetch_add(1, std::memory_order_relaxed);
  earth_trace_name("pipeline");
  try {
    cpu_instance instance(job.run, job.fire.data(), number);
    (instance.*job.policy)();
    job.collected[number] = std::move(instance.collected);
  } catch (...) {
    add_atomically(job.run.counters->failures, 1U);
    throw;
  }
}

void start_instances(void *frame) {
  for (uint32_t other = 1; other < static_cast<cpu_job *>(frame)->run.instances; ++other)
    earth_spawn(run_instance, frame);
  run_instance(frame);
}

} // namespace

run_result run_on_cpu(const tree &whole, const void *input, uint64_t count,
                      const run_options &options) {
  run_state run =
      plan_run(whole, count, options.instances != 0 ? options.instances : earth_eu_count());
  run_result result{run.instances,
                    std::vector<node_figures>(size_t{run.instances} * run.node_count)};
  const std::vector<unsigned char> bodies = pack_bodies(whole, nullptr);
  run.shapes = whole.shapes().data();
  run.bodies = bodies.data();
  run.input = static_cast<const unsigned char *>(input);
  run.counters = &result.counters;
  run.figures = result.figures.data();

  std::vector<fire_function> fire;
  for (const erased_body &body : whole.bodies())
    fire.push_back(options.uses_vector_bodies ? body.best : body.scalar);
  cpu_job job{
      run, fire, options.policy != nullptr ? options.policy : &cpu_instance::run_with<afie>, {}};
  job.collected.resize(run.instances);
  earth_run(start_instances, &job);

  result.collected = std::move(job.collected.front());
  for (uint32_t instance = 1; instance < run.instances; ++instance)
    for (uint32_t node = 0; node < run.node_count; ++node)
      std::ranges::copy(job.collected[instance][node], std::back_inserter(result.collected[node]));
  return result;
}

} // namespace earth::pipelines::detail
