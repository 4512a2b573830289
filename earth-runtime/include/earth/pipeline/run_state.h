// What the instances of one run share. On a GPU, all its pointers are the device's.
#pragma once

#include <earth/pipeline/items.h>

namespace earth::pipelines::detail {

// Each is changed only by add_atomically.
struct run_counters {
  alignas(64) uint64_t next_input;
  alignas(64) uint32_t failures;
  uint32_t overflows[max_nodes];
  uint64_t collected[max_nodes]; // On a GPU: items that wanted a place.
};

struct result_space {
  uint32_t *words;
  uint64_t capacity; // In items.
};

struct run_state {
  const node_shape *shapes;
  const unsigned char *bodies;
  uint32_t node_count;
  uint32_t instances;
  // Whole items, one after another. If it is null, an item is its index, of 32 or 64 bits.
  const unsigned char *input;
  uint64_t input_count;
  uint32_t claim_size;
  uint64_t instance_words;
  run_counters *counters;
  node_figures *figures; // A row for each instance.

  // On a GPU only.
  uint32_t *queues;
  const result_space *results;

  EARTH_HOST_DEVICE input_range claim() const {
    const uint64_t first = add_atomically(counters->next_input, uint64_t{claim_size});
    const uint64_t left = first < input_count ? input_count - first : 0;
    return {first, left < claim_size ? static_cast<uint32_t>(left) : claim_size};
  }

  EARTH_HOST_DEVICE uint32_t input_word(uint64_t item, uint32_t word, uint32_t words) const {
    if (input == nullptr)
      return static_cast<uint32_t>(item >> 32 * word);
#ifdef __CUDA_ARCH__ // The device's copy is aligned, and memcpy would load single bytes.
    return reinterpret_cast<const uint32_t *>(input)[item * words + word];
#else
    uint32_t value = 0;
    __builtin_memcpy(&value, input + (item * words + word) * sizeof value, sizeof value);
    return value;
#endif
  }

  EARTH_HOST_DEVICE void report_overflow(uint32_t node) const {
    add_atomically(counters->overflows[node], 1U);
    add_atomically(counters->failures, 1U);
  }

  // Relaxed: seeing it late only does work that nobody will look at.
  EARTH_HOST_DEVICE bool has_failed() const {
#ifdef __CUDA_ARCH__
    return *static_cast<volatile uint32_t *>(&counters->failures) != 0;
#else
    return std::atomic_ref(counters->failures).load(std::memory_order_relaxed) != 0;
#endif
  }
};

} // namespace earth::pipelines::detail
