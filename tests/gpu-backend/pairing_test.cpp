// The policy that pairs kernels, on the host device.
#include "cosched/runtime/pairing_device.h"
#include "rig.h"

#include <gmock/gmock.h>

#include <filesystem>
#include <fstream>
#include <random>
#include <thread>

namespace earth::cosched {
namespace {

using namespace offload;
using testing::ElementsAre;
using testing::HasSubstr;

constexpr uint64_t iterations = 1200;

// When each iteration of each kernel ran, by one clock.
struct diary {
  std::atomic<uint64_t> clock = 0;
  std::vector<std::vector<uint64_t>> ran;
  std::vector<std::vector<unsigned>> runs;

  explicit diary(size_t kernels)
      : ran(kernels, std::vector<uint64_t>(iterations)),
        runs(kernels, std::vector<unsigned>(iterations)) {}

  [[nodiscard]] std::pair<uint64_t, uint64_t> span_of(size_t kernel, uint64_t begin = 0,
                                                      uint64_t end = iterations) const {
    const auto [first, last] =
        std::minmax_element(ran[kernel].data() + begin, ran[kernel].data() + end);
    return {*first, *last};
  }

  void expect_each_ran_once() const { EXPECT_THAT(runs, testing::Each(testing::Each(1))); }
};

struct writes_diary {
  diary *book;
  size_t kernel;

  void operator()(uint64_t index) const {
    if (index % 256 == 0)
      std::this_thread::sleep_for(std::chrono::microseconds(200)); // So that the other lane moves.
    book->ran[kernel][index] = ++book->clock;
    ++book->runs[kernel][index];
  }
};

constexpr const char *names[] = {"a", "b", "c", "d", "e", "f"};

class paired_gpu {
public:
  explicit paired_gpu(pairing policy)
      : spy(*new spy_device(lasting_host_device(1))),
        backend_(*new device_backend(*make_pairing_device(spy, std::move(policy)).release(),
                                     test_services)) {}

  gpu_stream &open_stream() { return *streams_.emplace_back(backend_.open_gpu(0)->open_stream()); }

  static void launch(gpu_stream &stream, diary &book, size_t kernel, gpu_grid shape = {}) {
    stream.launch(kernel_of<writes_diary>({nullptr, names[kernel]}),
                  arguments_of(writes_diary{&book, kernel}, 0, iterations), shape);
  }

  // Each on a stream of its own.
  void run_all(diary &book) {
    for (size_t kernel = 0; kernel < book.ran.size(); ++kernel)
      launch(open_stream(), book, kernel);
    finish();
  }

  void finish() {
    for (gpu_stream *stream : streams_)
      EXPECT_STREQ(stream->finish(), nullptr);
  }

  spy_device &spy;

private:
  device_backend &backend_;
  std::vector<gpu_stream *> streams_;
};

// The kernels are said to take so many seconds that the batch gathers for as long as it ever does.
kernel_profile profile_of(size_t kernels, double speed, double seconds = 100) {
  kernel_profile profile("host");
  for (size_t kernel = 0; kernel < kernels; ++kernel) {
    profile.add_time(names[kernel], seconds * 1e9, iterations);
    for (size_t beside = 0; beside < kernels; ++beside)
      profile.add_speed(names[kernel], names[beside], speed);
  }
  return profile;
}

std::string method_asked_for;

// A cycle of three, which preempts a, and then d alone.
bool plan_a_cycle(const planner_request *request) {
  method_asked_for = request->method;
  for (const planned_slice next : {planned_slice{0, 1, 1}, {1, 2, 3}, {2, 0, 2}, {3, nobody, 1}})
    request->add(request->plan, next);
  return true;
}

bool have_no_plan(const planner_request *request) {
  method_asked_for = request->method;
  return false;
}

TEST(pieces, keep_a_kernel_whole_while_its_partners_change) {
  const planned_slice plan[] = {{0, nobody, 1}, {1, 0, 2}, {0, 2, 4}, {3, nobody, 1}};
  const auto cut = [&](bool can_be_sliced) {
    std::vector<std::tuple<uint32_t, unsigned, double, bool>> found;
    for (const piece &each :
         cut_into_pieces(plan, std::vector<double>(16, 0.5), std::vector(4, can_be_sliced)))
      found.emplace_back(each.kernel, each.lane, each.to, each.joins_other);
    return found;
  };
  using testing::FieldsAre;
  EXPECT_THAT(cut(true), ElementsAre(FieldsAre(0, 0, 0.25, false), FieldsAre(1, 0, 1, false),
                                     FieldsAre(0, 1, 1, true), FieldsAre(2, 0, 1, true),
                                     FieldsAre(3, 0, 1, false)));
  EXPECT_THAT(cut(false), ElementsAre(FieldsAre(0, 0, 1, false), FieldsAre(1, 1, 1, true),
                                      FieldsAre(2, 1, 1, true), FieldsAre(3, 0, 1, false)));
}

TEST(pairing, runs_slices_on_two_queues_in_the_planned_order) {
  paired_gpu device({profile_of(4, 0.75), {plan_a_cycle}});
  diary book(4);
  device.run_all(book);
  book.expect_each_ran_once();
  EXPECT_EQ(method_asked_for, "caterpillar-split");

  const std::vector<device_call> launches = device.spy.calls("launch");
  ASSERT_EQ(launches.size(), 5);
  const queue_handle one = launches[0].queue, other = launches[1].queue;
  EXPECT_NE(one, other);
  const auto is = [](queue_handle queue, uint64_t threads) {
    return testing::FieldsAre("launch", queue, threads);
  };
  EXPECT_THAT(launches,
              ElementsAre(is(one, 8), is(other, 8), is(one, 8), is(other, 8), is(one, 12)));

  constexpr uint64_t cut = iterations / 3;
  EXPECT_LT(book.span_of(0, 0, cut - 1).second, book.span_of(2).first);
  EXPECT_LT(book.span_of(1).second, book.span_of(0, cut + 1).first);
  for (const size_t earlier : {0, 1, 2})
    EXPECT_LT(book.span_of(earlier).second, book.span_of(3).first);
}

TEST(pairing, slices_no_kernel_that_has_a_grid_of_its_own) {
  paired_gpu device({profile_of(2, 0.75), {have_no_plan}});
  diary book(2);
  paired_gpu::launch(device.open_stream(), book, 0, {5, 7});
  paired_gpu::launch(device.open_stream(), book, 1);
  device.finish();
  book.expect_each_ran_once();
  EXPECT_EQ(method_asked_for, "edge-breaking");
  EXPECT_EQ(device.spy.calls("launch").front().size, 35);
  EXPECT_LT(book.span_of(0).second, book.span_of(1).first);
}

TEST(pairing, leaves_short_and_unknown_kernels_on_their_own_queues) {
  paired_gpu device({profile_of(1, 0.75, 1e-4), {plan_a_cycle}});
  diary book(2);
  for (const size_t kernel : {0, 1})
    paired_gpu::launch(device.open_stream(), book, kernel);
  EXPECT_EQ(device.spy.count("launch"), 2);
  device.finish();
  EXPECT_EQ(device.spy.count("create_queue"), 2);
}

// Batches are brief here, so they form in many ways.
TEST(pairing, keeps_the_order_of_each_stream_and_parts_those_that_cannot_share) {
  std::mt19937 random(1);
  for (int turn = 0; turn < 10; ++turn) {
    paired_gpu device({profile_of(6, 0, 0.002), {have_no_plan}});
    diary book(6);
    gpu_stream *streams[] = {&device.open_stream(), &device.open_stream(), &device.open_stream()};
    std::vector<size_t> stream_of;
    for (size_t kernel = 0; kernel < 6; ++kernel) {
      paired_gpu::launch(*streams[stream_of.emplace_back(random() % 3)], book, kernel);
      std::this_thread::sleep_for(std::chrono::microseconds(random() % 500));
    }
    device.finish();
    book.expect_each_ran_once();
    for (size_t later = 0; later < 6; ++later)
      for (size_t earlier = 0; earlier < later; ++earlier)
        EXPECT_TRUE(book.span_of(earlier).second < book.span_of(later).first ||
                    (stream_of[earlier] != stream_of[later] &&
                     book.span_of(later).second < book.span_of(earlier).first));
  }
}

TEST(pairing, reports_a_launch_that_fails_after_it_was_held) {
  paired_gpu device({profile_of(1, 0.75, 0.002), {have_no_plan}});
  device.spy.fail_calls("launch", outcome::no_memory);
  diary book(1);
  gpu_stream &stream = device.open_stream();
  paired_gpu::launch(stream, book, 0);
  EXPECT_THAT(stream.finish(), HasSubstr("injected into launch"));
}

TEST(pairing, measures_every_pair_with_the_kernels_own_iterations) {
  const std::string path = testing::TempDir() + "profile-" + std::to_string(getpid());
  paired_gpu device({.profile = kernel_profile("host"),
                     .keep = [path](const kernel_profile &profile) { profile.write(path); }});
  diary book(3);
  device.run_all(book);
  book.expect_each_ran_once();
  const kernel_profile kept = kernel_profile::read(path);
  std::filesystem::remove(path);
  for (const std::string kernel : {"a", "b", "c"}) {
    EXPECT_GT(kept.nanoseconds_per_work(kernel), 0);
    for (const std::string beside : {"a", "b", "c"})
      EXPECT_EQ(kept.speed(kernel, beside) > 0 && kept.speed(kernel, beside) <= 1,
                kernel != beside);
  }
}

kernel_profile profile_in(const std::string &text) {
  const std::string path = testing::TempDir() + "stored-" + std::to_string(getpid());
  std::ofstream(path) << text;
  const std::unique_ptr<const char, int (*)(const char *)> removal(path.c_str(), std::remove);
  return kernel_profile::read(path);
}

// As version 1 was first written.
const std::string stored = R"({"version": 1, "device": "cuda",
  "kernels": [{"name": "a#1", "nanoseconds_per_work": 2.5, "weight": 800}],
  "pairs": [{"kernel": "a#1", "beside": "b#2", "speed": 0.75, "weight": 1}]})";

TEST(kernel_profile, opens_a_stored_file_and_weighs_new_samples_against_it) {
  kernel_profile profile = profile_in("\xef\xbb\xbf" + stored + "\r\n");
  EXPECT_EQ(profile.device(), "cuda");
  EXPECT_EQ(profile.speed("a#1", "b#2"), 0.75);
  EXPECT_EQ(profile.speed("b#2", "a#1"), std::nullopt);
  profile.add_time("a#1", 650, 100);
  EXPECT_EQ(profile.nanoseconds_per_work("a#1"), 3);
}

TEST(kernel_profile, names_what_is_wrong_with_a_file) {
  const auto expect_refusal = [](const std::string &old, const std::string &with,
                                 const char *cause) {
    EXPECT_THAT(
        [&] { profile_in(std::string(stored).replace(stored.find(old), old.size(), with)); },
        testing::ThrowsMessage<std::runtime_error>(HasSubstr(cause)));
  };
  expect_refusal(": 1,", ": 2,", "only version 1");
  expect_refusal("0.75", "-1", "pairs[0].speed: expected a number from 0");
  expect_refusal("\"name\"", "\"id\"", "kernels[0].name: expected a string");
  expect_refusal("2.5", "2,5", "line 2, column");
  expect_refusal("2.5", std::string(100, '['), "nested deeper");
}

} // namespace
} // namespace earth::cosched
