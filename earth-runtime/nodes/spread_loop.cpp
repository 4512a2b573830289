// The iterations are divided into *portions*, one for each node. Most loops then run in one *wave*.
// One with an ordered part takes several, since each portion's log must be held until all earlier
// ones have been replayed.
#include "spread_loop.h"

#include "invocations.h"
#include "segments.h"

#include <algorithm>
#include <cerrno>
#include <deque>

namespace earth::nodes {
namespace {

constexpr uint64_t first_wave = 1024;
constexpr uint64_t ample_log = 1 << 20;
constexpr uint64_t most_held_bytes = 256 << 20;

using outcome = std::vector<char>;

struct portion {
  unsigned node;
  share left;
  std::deque<outcome> held;
};

std::vector<portion> divide_evenly(uint64_t count) {
  std::vector<portion> portions;
  const auto start_of = [&](unsigned node) {
    return static_cast<uint64_t>(__uint128_t{count} * node / node_count);
  };
  for (unsigned node = 0; node < node_count; ++node)
    if (start_of(node) < start_of(node + 1))
      portions.push_back({node, {start_of(node), start_of(node + 1), {}}, {}});
  return portions;
}

// Nodes then take turns within each piece, so nothing may depend on order or need many iterations.
bool can_filter(const earth_global_loop &loop, const segment &in, anchor near) {
  const uint64_t in_a_row =
      static_cast<uint64_t>(std::abs(static_cast<int64_t>(in.shape.block) / near.stride));
  return ordered_plan_of(loop) == nullptr &&
         (loop.in_lanes == nullptr || in_a_row >= loop.lanes / 16);
}

std::vector<portion> divide(const earth_global_loop &loop, uint64_t count, anchor near) {
  const segment &in = segment_at(near.first);
  if (near.stride == 0 || in.shape.size == 0 || near.first >> 63 == 0)
    return divide_evenly(count);
  std::vector<portion> portions;
  if (in.is_cyclic()) {
    if (!can_filter(loop, in, near))
      return divide_evenly(count);
    for (unsigned node = 0; node < node_count; ++node)
      portions.push_back({node, {0, count, near}, {}});
    return portions;
  }
  uint64_t longest = 0;
  for (uint64_t begin = 0; begin < count;) {
    const auto [node, end] = near.owner_from(begin, count);
    portions.push_back({node, {begin, end, {}}, {}});
    longest = std::max(longest, end - std::exchange(begin, end));
  }
  // Being near what is only read is not worth idle nodes.
  const bool is_lopsided = longest / 3 > count / node_count / 2;
  return is_lopsided && (loop.flags & EARTH_LOOP_ANCHOR_IS_WRITTEN) == 0 ? divide_evenly(count)
                                                                         : portions;
}

// Only node 0 has the program's variables, and one spread loop keeps all nodes busy.
bool may_spread() { return this_node == 0 && node_count > 1 && !runtime->is_in_spread_loop(); }

class loop_run {
public:
  loop_run(const earth_global_loop &loop, void *frame)
      : loop_(loop), frame_(frame), ordered_(ordered_plan_of(loop)) {}

  void run(uint64_t count, anchor near);

private:
  void run_wave();
  void combine(const portion &of, const outcome &result);

  const earth_global_loop &loop_;
  void *const frame_;
  const earth_ordered_plan *const ordered_;
  std::vector<char> description_;
  std::deque<portion> portions_;
  uint64_t error_at_ = 0;
  uint64_t wave_ = ordered_ != nullptr ? first_wave : UINT64_MAX;
};

void loop_run::run_wave() {
  uint64_t held = 0;
  for (const portion &each : portions_)
    for (const outcome &result : each.held)
      held += result.size();
  replies awaited;
  std::vector<std::pair<share, outcome *>> own;
  std::vector<const outcome *> all;
  for (portion &each : portions_) {
    share part = each.left;
    if (part.begin == part.end || (held > most_held_bytes && !all.empty()))
      continue;
    each.left.begin = part.end = part.begin + std::min(wave_, part.end - part.begin);
    outcome *result = &each.held.emplace_back();
    all.push_back(result);
    if (each.node == this_node) {
      own.emplace_back(part, result);
      continue;
    }
    std::vector<char> argument = description_;
    append(argument, bytes_of(part));
    start_invocation(each.node, task::share, argument, awaited,
                     [result](bytes answer) { append(*result, answer); });
  }
  runtime->poll(/*is_urgent=*/!awaited.have_come());
  for (const auto &[part, result] : own)
    *result = run_share(loop_, frame_, part);
  awaited.await_all(wait::threads);
  if (std::ranges::all_of(all, [](const outcome *result) { return result->size() < ample_log; }))
    wave_ = std::min(wave_, UINT64_MAX / 4) * 4;
}

void loop_run::combine(const portion &of, const outcome &result) {
  bytes pieces = of.node == this_node ? result : accept_result(loop_, frame_, result);
  while (!pieces.empty()) {
    const auto head = take<piece_head>(pieces);
    if (head.error != 0 && head.error_at >= error_at_) {
      errno = static_cast<int>(head.error);
      error_at_ = head.error_at;
    }
    alignas(EARTH_MAX_ALIGNMENT) char partial[EARTH_MAX_PARTIAL_SIZE];
    std::ranges::copy(take(pieces, loop_.loop->partial_size), partial);
    if (loop_.loop->fold != nullptr)
      loop_.loop->fold(frame_, partial);
    char *items = const_cast<char *>(take(pieces, head.log_size).data());
    if (earth_log log{items, items + head.log_size}; ordered_ != nullptr)
      ordered_->replay(frame_, &log, head.iterations);
  }
}

void loop_run::run(uint64_t count, anchor near) {
  int error = errno;
  if ((loop_.flags & EARTH_LOOP_SPREADS) != 0 && may_spread())
    description_ = describe_loop(loop_, frame_);
  if (description_.empty()) {
    portions_.push_back({this_node, {0, count, {}}, {}});
  } else {
    std::ranges::move(divide(loop_, count, near), std::back_inserter(portions_));
    release_to(node_count == 2 ? 1 : this_node);
  }
  while (!portions_.empty()) {
    run_wave();
    errno = error;
    for (bool has_ended = true; has_ended && !portions_.empty();) {
      portion &first = portions_.front();
      for (const outcome &result : std::exchange(first.held, {}))
        combine(first, result);
      has_ended = first.left.begin == first.left.end;
      if (has_ended)
        portions_.pop_front();
    }
    error = errno;
  }
}

} // namespace

bool should_migrate(uint64_t address) {
  const segment &in = segment_at(address);
  return may_spread() && in.contains(address, 1) && !in.is_cyclic();
}

void run_loop(const earth_global_loop &loop, uint64_t count, void *frame, anchor near) {
  if (count > 0)
    loop_run(loop, frame).run(count, near);
}

} // namespace earth::nodes
