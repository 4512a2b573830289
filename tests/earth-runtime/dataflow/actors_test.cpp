#include "chain.h"
#include "graph/files.h"
#include "tests/partitioner/graph/fixtures.h"

#include <gmock/gmock.h>

namespace earth::dataflow {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;
using testing::ThrowsMessage;

TEST(shipped_actors, swip_sends_the_centred_window_late_by_its_radius) {
  const std::vector<int> x = {1, 10, 100, 0};
  for (const unit place : {on_cpu(0), on_gpu(0)}) {
    std::vector<int> y;
    execution(chain_of<source<int>, swip<int>, vector_sink<int>>({x}, {{1, 2, 3}}, {&y}),
              chain_plan(3, place))
        .execute();
    EXPECT_THAT(y, ElementsAre(3, 2 + 30, 1 + 20 + 300, 10 + 200));
  }
}

TEST(shipped_actors, fir_decimates_and_drops_a_firing_that_is_cut_short) {
  const std::vector<int> x = {1, 2, 3, 4, 5, 6, 7};
  for (const unit place : {on_cpu(0), on_gpu(0)}) {
    std::vector<int> y;
    execution(chain_of<source<int>, fir<int>, vector_sink<int>>({x}, {{10, 1}}, {&y}, 2),
              chain_plan(2, place))
        .execute();
    EXPECT_THAT(y, ElementsAre(10, 32, 54));
  }
}

TEST(shipped_actors, fir_names_itself_when_it_cannot_work) {
  const auto make = [](const std::vector<float> &taps, uint64_t produced) {
    return [=] { chain_of<source<>, fir<>, sink<>>({}, {taps}, {}, 1, produced); };
  };
  EXPECT_THAT(make({}, 1),
              ThrowsMessage<std::invalid_argument>("actor 'middle': it has no weights"));
  EXPECT_THAT(make({1}, 2), ThrowsMessage<std::invalid_argument>(HasSubstr("a multiple of")));
}

TEST(shipped_actors, one_array_may_be_both_source_and_sink) {
  std::vector<int> samples(100, 1), expected(100, 2);
  expected[0] = 1;
  execution(chain_of<source<int>, fir<int>, sink<int>>({samples}, {{1, 1}}, {samples}),
            chain_plan(8))
      .execute();
  EXPECT_EQ(samples, expected);
}

TEST(shipped_actors, files_are_filtered_and_a_broken_one_loses_nothing) {
  const scratch_directory scratch;
  const auto filter = [&](const char *from) {
    return [&, from] {
      execution(chain_of<file_source<short>, fir<short>, file_sink<short>>(
                    {scratch / from}, {{1, 1}}, {scratch / "out"}),
                chain_plan(2))
          .execute();
    };
  };
  write_output(scratch / "whole", std::string_view("\1\0\2\0\3\0", 6));
  write_output(scratch / "cut", std::string_view("\7\0\7\0\7", 5));
  filter("whole")();
  EXPECT_THAT(filter("cut"), ThrowsMessage<std::runtime_error>(HasSubstr("ends within a sample")));
  EXPECT_THAT(filter("absent"),
              ThrowsMessage<std::runtime_error>(HasSubstr("absent': No such file")));
  EXPECT_EQ(read_input(scratch / "out").text, std::string_view("\1\0\3\0\5\0", 6));
  EXPECT_EQ(std::distance(std::filesystem::directory_iterator(scratch / ""), {}), 3);
}

} // namespace
} // namespace earth::dataflow
