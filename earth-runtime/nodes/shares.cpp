#include "shares.h"

#include "accesses.h"
#include "code_names.h"
#include "segments.h"

#include <algorithm>
#include <cerrno>
#include <cfenv>
#include <tuple>

namespace earth::nodes {
namespace {

// Pieces that chase overlap their waits on stacks of their own, so they need to be many.
constexpr uint64_t chasing_pieces = 512;
constexpr uint64_t pieces_for_each_eu = 8;
constexpr uint64_t most_pieces = 1 << 16;
// Lanes run out at the end of a piece, which should therefore be several times their number.
constexpr uint64_t turns_of_each_lane = 8;
constexpr uint64_t ample_lanes = 1024; // A loop is not divided for balance below this.
// If iterations turn out to be remote, only so many wait singly.
constexpr uint64_t plain_slice = 16;
constexpr uint64_t capture_alignment = 64;

// One buffer, so that a replay never has to advance.
class growing_log {
public:
  void open(earth_log &writer) { grow(writer, 0); }
  bytes written(const earth_log &writer) const { return {buffer_.data(), writer.next}; }

private:
  struct trailer : log_end {
    growing_log *owner;
  };

  void grow(earth_log &writer, size_t used) {
    buffer_.resize(std::max<size_t>(2 * buffer_.size(), 1024));
    writer = {&buffer_[used], &buffer_[buffer_.size() - sizeof(trailer)]};
    const auto advance = [](earth_log &full) {
      growing_log &self = *reinterpret_cast<trailer *>(full.end)->owner;
      self.grow(full, self.written(full).size());
    };
    new (writer.end) trailer{{nullptr, advance}, this};
  }

  std::vector<char> buffer_;
};

uint64_t count_pieces(const earth_global_loop &loop, uint64_t iterations) {
  const uint64_t few = pieces_for_each_eu * earth_eu_count();
  if (loop.in_lanes == nullptr)
    return std::min(iterations,
                    (loop.flags & EARTH_LOOP_CHASES) != 0 ? std::max(few, chasing_pieces) : few);
  const uint64_t filled = iterations / (turns_of_each_lane * loop.lanes);
  const uint64_t fewest = std::clamp<uint64_t>(iterations / ample_lanes, earth_eu_count(), few / 2);
  return std::min({iterations, std::max(filled, fewest), most_pieces});
}

class share_run {
public:
  share_run(const earth_global_loop &loop, void *frame, const share &part)
      : loop_(loop), plan_(*loop.loop), frame_(frame), part_(part),
        results_(count_pieces(loop, part.end - part.begin)) {}

  std::vector<char> run();

private:
  uint64_t start_of(uint64_t piece) const {
    return part_.begin +
           static_cast<uint64_t>(__uint128_t{part_.end - part_.begin} * piece / results_.size());
  }
  void run_piece(uint64_t piece);
  void run_range(uint64_t begin, uint64_t end, void *partial);

  const earth_global_loop &loop_;
  const earth_loop_plan &plan_;
  void *const frame_;
  const share part_;
  std::vector<std::vector<char>> results_;
  std::atomic<bool> has_remote_reads_{true}; // Relaxed: either way is right.
};

// Lanes cost a few nanoseconds for each access, which is a loss while all are on this node.
void share_run::run_range(uint64_t begin, uint64_t end, void *partial) {
  if (loop_.in_lanes == nullptr)
    return plan_.run(frame_, nullptr, begin, end, partial, nullptr, 0);
  while (begin < end) {
    const uint64_t before = remote_reads.load(std::memory_order_relaxed);
    const bool in_lanes = has_remote_reads_.load(std::memory_order_relaxed);
    const uint64_t first =
        std::exchange(begin, in_lanes ? end : std::min(end, begin + plain_slice));
    if (in_lanes)
      loop_.in_lanes(frame_, nullptr, first, begin, partial, &errno,
                     static_cast<int64_t>(loop_.lanes));
    else
      plan_.run(frame_, nullptr, first, begin, partial, nullptr, 0);
    if (const bool has_missed = remote_reads.load(std::memory_order_relaxed) != before;
        has_missed != in_lanes)
      has_remote_reads_.store(has_missed, std::memory_order_relaxed);
  }
}

void share_run::run_piece(uint64_t piece) {
  alignas(EARTH_MAX_ALIGNMENT) char partial[EARTH_MAX_PARTIAL_SIZE] = {};
  if (plan_.reset != nullptr)
    plan_.reset(frame_, partial);
  growing_log log;
  earth_log *writer = ordered_plan_of(loop_) != nullptr ? new (partial) earth_log : nullptr;
  if (writer != nullptr)
    log.open(*writer);
  const uint64_t end = start_of(piece + 1);
  piece_head head{.iterations = end - start_of(piece)};
  const int error_before = std::exchange(errno, 0);
  for (uint64_t begin = start_of(piece); begin < end;) {
    const auto [node, next] =
        part_.filter.stride != 0 ? part_.filter.owner_from(begin, end) : std::pair(this_node, end);
    if (node == this_node)
      run_range(begin, next, partial);
    if (errno != 0)
      std::tie(head.error, head.error_at) = std::pair(std::exchange(errno, 0), begin);
    begin = next;
  }
  errno = error_before;
  const bytes items = writer != nullptr ? log.written(*writer) : bytes();
  head.log_size = items.size();
  for (const bytes part : {bytes_of(head), bytes_at(partial, plan_.partial_size), items})
    append(results_[piece], part);
  runtime->poll(/*is_urgent=*/false);
}

std::vector<char> share_run::run() {
  alignas(64) static earth_site site{};
  earth_loop_plan pieces{};
  pieces.head = plan_.head;
  pieces.head.flags = EARTH_PLAN_LOOP | EARTH_PLAN_WAITS | (plan_.head.flags & EARTH_PLAN_LOCATED);
  pieces.head.flags |= (loop_.flags & EARTH_LOOP_SPREADS) != 0 ? EARTH_PLAN_SPREAD : 0;
  pieces.head.site = &site;
  pieces.run = [](void *self, const void *, uint64_t begin, uint64_t end, void *, earth_scope *,
                  int64_t) {
    for (uint64_t piece = begin; piece < end; ++piece)
      static_cast<share_run *>(self)->run_piece(piece);
  };
  earth_site_run(&pieces.head, nullptr, results_.size(), this);
  std::vector<char> all;
  for (std::vector<char> &result : results_)
    append(all, std::exchange(result, {}));
  return all;
}

std::span<const earth_capture> captures_of(const earth_global_loop &loop) {
  return {loop.captures, loop.capture_count};
}

char *captured_pointer(const void *frame, const earth_capture &captured) {
  bytes field = bytes_at(static_cast<const char *>(frame) + captured.field, sizeof(char *));
  return take<char *>(field);
}

// Another node's frame, with all that it points to.
class frame_copy {
public:
  frame_copy(const earth_global_loop &loop, bytes &description)
      : frame_(keep(take(description, loop.frame_size), nullptr)) {
    for (const earth_capture &captured : captures_of(loop)) {
      const bytes value = take(description, captured.size);
      if (captured.variable == nullptr) {
        const char *copy =
            keep(value, captured_pointer(frame_, captured) + captured.begin) - captured.begin;
        std::memcpy(frame_ + captured.field, static_cast<const void *>(&copy), sizeof copy);
      } else if (std::memcmp(captured.variable, value.data(), value.size()) != 0) {
        std::memcpy(captured.variable, value.data(), value.size());
      }
    }
  }

  char *get() const { return frame_; }

private:
  // The copy is aligned as the original was.
  char *keep(bytes value, const char *original) {
    char *room = blocks_.emplace_back(value.size() + capture_alignment).data();
    room += (reinterpret_cast<uintptr_t>(original) - reinterpret_cast<uintptr_t>(room)) %
            capture_alignment;
    std::ranges::copy(value, room);
    return room;
  }

  std::vector<std::vector<char>> blocks_;
  char *frame_;
};

} // namespace

std::pair<unsigned, uint64_t> anchor::owner_from(uint64_t iteration, uint64_t end) const {
  const segment &in = segment_at(first);
  const auto size = static_cast<int64_t>(in.shape.size);
  const auto block = static_cast<int64_t>(in.shape.block);
  // An iteration that skips its access may have it out of bounds.
  const __int128_t exact = static_cast<int64_t>(first - in.base()) + __int128_t{stride} * iteration;
  const auto offset = static_cast<int64_t>(std::clamp<__int128_t>(exact, 0, size - 1));
  const unsigned node = in.locate(in.base() + static_cast<uint64_t>(offset), 1).node;
  const int64_t block_begin = offset - offset % block;
  if (stride > 0 ? block_begin + block >= size : block_begin == 0)
    return {node, end};
  const __int128_t room = stride > 0 ? block_begin + block - 1 - exact : exact - block_begin;
  const __int128_t steps = room / (stride > 0 ? __int128_t{stride} : -__int128_t{stride}) + 1;
  return {node, iteration + static_cast<uint64_t>(std::min<__int128_t>(steps, end - iteration))};
}

const earth_ordered_plan *ordered_plan_of(const earth_global_loop &loop) {
  return (loop.loop->head.flags & EARTH_PLAN_ORDERED) != 0
             ? reinterpret_cast<const earth_ordered_plan *>(loop.loop)
             : nullptr;
}

std::vector<char> run_share(const earth_global_loop &loop, void *frame, const share &part) {
  return share_run(loop, frame, part).run();
}

std::vector<char> describe_loop(const earth_global_loop &loop, const void *frame) {
  const std::optional<code_name> name = name_of(&loop);
  if (!name)
    return {};
  std::fenv_t mode;
  std::fegetenv(&mode);
  std::vector<char> description;
  for (const bytes part : {bytes_of(*name), bytes_of(mode), bytes_at(frame, loop.frame_size)})
    append(description, part);
  for (const earth_capture &captured : captures_of(loop))
    append(description, bytes_at(captured.variable != nullptr
                                     ? captured.variable
                                     : captured_pointer(frame, captured) + captured.begin,
                                 captured.size));
  return description;
}

// The last iteration may leave values in the frame, so the result tells which bits have changed.
std::vector<char> run_share_for_another(bytes description) {
  const auto &loop =
      *static_cast<const earth_global_loop *>(address_of(take<code_name>(description)));
  const auto mode = take<std::fenv_t>(description);
  const frame_copy frame(loop, description);
  std::vector<char> result(frame.get(), frame.get() + loop.frame_size);
  std::fesetenv(&mode);
  const std::vector<char> pieces = run_share(loop, frame.get(), take<share>(description));
  const int fp_flags = std::fetestexcept(FE_ALL_EXCEPT);
  std::fesetenv(FE_DFL_ENV);
  std::transform(result.begin(), result.end(), frame.get(), result.begin(), std::bit_xor<char>());
  append(result, bytes_of(fp_flags));
  append(result, pieces);
  return result;
}

bytes accept_result(const earth_global_loop &loop, void *frame, bytes result) {
  const bytes changes = take(result, loop.frame_size);
  auto *own = static_cast<char *>(frame);
  std::transform(changes.begin(), changes.end(), own, own, std::bit_xor<char>());
  if (const int new_flags = take<int>(result) & ~std::fetestexcept(FE_ALL_EXCEPT))
    std::feraiseexcept(new_flags);
  return result;
}

} // namespace earth::nodes
