// The two places where a tree can run.
#pragma once

#include <earth/pipeline.h>

namespace earth::pipelines::detail {

struct run_result {
  uint32_t instances = 0;
  std::vector<node_figures> figures = {}; // A row for each instance.
  std::vector<std::vector<uint32_t>> collected = {};
  run_counters counters = {};
};

// The bodies in one block, each at its node's offset. With `memory`, they are moved to its GPU.
std::vector<unsigned char> pack_bodies(const tree &whole, gpu_memory *memory);

// It may write into the column's padding.
void write_indices(uint32_t *column, uint32_t first, uint32_t count);

// All but its pointers.
run_state plan_run(const tree &whole, uint64_t count, uint32_t most_instances);

run_result run_on_cpu(const tree &whole, const void *input, uint64_t count,
                      const run_options &options);
run_result run_on_gpu(const tree &whole, const void *input, uint64_t count,
                      const run_options &options, gpu &device, const gpu_kernel &kernel);

} // namespace earth::pipelines::detail
