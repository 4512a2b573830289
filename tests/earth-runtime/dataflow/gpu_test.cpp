#include <earth/gpu.h>

#include <gmock/gmock.h>

namespace {

struct squares {
  int *out;
  void operator()(uint64_t index) const { out[index] = static_cast<int>(index * index); }
};

TEST(gpu_by_hand, runs_a_range_of_iterations_in_memory_of_its_own) {
  earth::gpu *device = earth_open_gpu(1);
  if (device == nullptr)
    GTEST_SKIP() << "there is no device";
  EXPECT_EQ(device, earth_open_gpu(1));
  EXPECT_NE(device, earth_open_gpu(0));

  constexpr size_t size = 5 * sizeof(int);
  const earth::gpu_address there = device->allocate(size);
  int *here = static_cast<int *>(device->allocate_pinned(size));
  earth::gpu_stream *stream = device->open_stream();
  stream->clear(there, size);
  const squares body{reinterpret_cast<int *>(there)}; // NOLINT(performance-no-int-to-ptr)
  stream->launch(earth::kernel_of<squares>({}), earth::arguments_of(body, 2, 4));
  stream->copy_out(here, there, size);
  EXPECT_EQ(stream->finish(), nullptr);
  EXPECT_THAT(std::vector(here, here + 5), testing::ElementsAre(0, 0, 4, 9, 0));

  stream->close();
  device->release(there);
  device->release_pinned(here);
  EXPECT_EQ(device->allocate_pinned(size), here);
  EXPECT_EQ(device->allocate(SIZE_MAX), 0);
}

} // namespace
