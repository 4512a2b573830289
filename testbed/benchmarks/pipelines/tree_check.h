// A node with two outputs of different sizes. What it gives is a hash of what it takes, so that a
// lost or repeated item shows at the sinks.
#pragma once

#include <earth/pipeline.h>

struct split_by_hash {
  uint32_t children;

  EARTH_HOST_DEVICE void operator()(uint32_t parent, earth::pipelines::emitter<uint32_t> &inner,
                                    earth::pipelines::emitter<uint64_t> &leaves) const {
    for (uint32_t child = 0; child < children; ++child) {
      const uint32_t hash = ((parent ^ parent >> 15) + child) * 0x2c1b3c6d;
      inner.push(hash, hash >> 30 != 0);
      leaves.push(uint64_t{parent} << 32 | hash, (hash >> 29 & 1) != 0);
    }
  }
};

using checked_tree = earth::pipelines::pipeline<split_by_hash>;
