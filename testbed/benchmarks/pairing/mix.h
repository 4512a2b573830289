// Two kernels that want different parts of a GPU. Each updates its words in place, so an iteration
// that is lost or repeated shows.
#pragma once

#include <earth/gpu.h>

struct compute_bound {
  uint32_t *words;
  uint32_t turns;

  EARTH_HOST_DEVICE void operator()(uint64_t index) const {
    auto state = static_cast<uint32_t>(index);
    for (uint32_t turn = 0; turn < turns; ++turn)
      state = (state ^ state >> 15) * 0x2c1b3c6d + 1;
    words[index] += state;
  }
};

struct memory_bound {
  uint32_t *words;
  uint32_t turns;
  const uint32_t *table;
  uint64_t table_mask;

  // Neighbouring threads read neighbouring words, and each turn is far from the last.
  EARTH_HOST_DEVICE void operator()(uint64_t index) const {
    auto sum = static_cast<uint32_t>(index);
    for (uint64_t turn = 0; turn < turns; ++turn)
      sum += table[(index + turn * 0x9e3779b97f4a7c00) & table_mask];
    words[index] += sum;
  }
};

struct fill_table {
  uint32_t *table;

  EARTH_HOST_DEVICE void operator()(uint64_t index) const {
    table[index] = static_cast<uint32_t>(index * index);
  }
};
