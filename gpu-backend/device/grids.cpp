#include "grids.h"

#include <algorithm>
#include <bit>

namespace earth::offload {
namespace {

constexpr uint32_t most_blocks_y = 65535; // CUDA's limit.

uint32_t threads_for(uint64_t extent, uint32_t most) {
  return extent >= most ? most : std::bit_ceil(static_cast<uint32_t>(extent));
}

uint32_t blocks_for(uint64_t extent, uint32_t threads, uint32_t most) {
  return static_cast<uint32_t>(
      std::min<uint64_t>(((extent - 1) >> std::countr_zero(threads)) + 1, most));
}

} // namespace

grid grid_for_loop(const grid_limits &limits, const earth_kernel &kernel,
                   const earth_launch &launch) {
  const uint64_t iterations = std::max<uint64_t>(launch.arguments.end - launch.arguments.begin, 1);
  const uint64_t lanes = std::max<uint64_t>(launch.lanes, 1);
  const bool lanes_along_x = kernel.flags & EARTH_KERNEL_LANES_ALONG_X;
  const uint64_t columns = lanes_along_x ? lanes : iterations;
  const uint64_t rows = lanes_along_x ? iterations : lanes;

  grid shape{.work = launch.work};
  shape.threads_x = threads_for(columns, rows > 1 ? limits.widest_block : limits.block_threads);
  shape.threads_y = threads_for(rows, limits.block_threads / shape.threads_x);
  // Iterations get the blocks first: every lane repeats the part outside the inner loops.
  const uint32_t most = kernel.loop->fold ? limits.most_reducing : limits.most_blocks;
  if (lanes_along_x) {
    shape.blocks_y = blocks_for(rows, shape.threads_y, std::min(most, most_blocks_y));
    shape.blocks_x = blocks_for(columns, shape.threads_x, most / shape.blocks_y);
  } else {
    shape.blocks_x = blocks_for(columns, shape.threads_x, most);
    shape.blocks_y =
        blocks_for(rows, shape.threads_y, std::min(most / shape.blocks_x, most_blocks_y));
  }
  return shape;
}

grid grid_for_row(const grid_limits &limits, uint64_t iterations) {
  iterations = std::max<uint64_t>(iterations, 1);
  grid shape;
  shape.threads_x = threads_for(iterations, limits.block_threads);
  shape.blocks_x = blocks_for(iterations, shape.threads_x, limits.most_blocks);
  return shape;
}

grid grid_for_merge(const grid_limits &limits, uint64_t partials) {
  const uint64_t wanted = (partials - 1) / limits.partials_per_merge + 1;
  grid shape;
  shape.threads_x = static_cast<uint32_t>(std::min<uint64_t>(wanted, limits.block_threads));
  shape.blocks_x = static_cast<uint32_t>(wanted / shape.threads_x);
  return shape;
}

} // namespace earth::offload
