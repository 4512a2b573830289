#include "chunk_log.h"

#include "address_space.h"
#include "machine.h"
#include "os.h"

#include <earth/node_backend.h>

#include <bit>
#include <cstdlib>
#include <memory>
#include <mutex>

namespace earth::runtime {

// The items come before it, so an earth_log's `end` points to it.
struct chunk_log::block {
  chunk_log *owner;
  block *next;
};

namespace {

constexpr size_t item_bytes = log_block_size - cache_line;
constexpr size_t most_spare_blocks = (size_t{32} << 20) / log_block_size;

// Newest first, so that a writer gets what was just read. One lock for a block's 2,000 terms is
// cheap, and lists for each EU would drain towards whichever replays most.
struct alignas(cache_line) block_pool {
  mutex lock;
  void *newest = nullptr;
  size_t count = 0;
};
constinit block_pool spare;

// For when malloc fails. A log that is streaming needs only two blocks.
class block_reserve {
public:
  // Null if all are in use.
  char *take() {
    // Acquire pairs with give_back().
    for (uint64_t used = used_.load(std::memory_order_relaxed); used != UINT64_MAX;) {
      const int index = std::countr_one(used);
      if (used_.compare_exchange_weak(used, used | uint64_t{1} << index, std::memory_order_acquire,
                                      std::memory_order_relaxed))
        return blocks_[index];
    }
    return nullptr;
  }

  // False if it is not one of ours.
  bool give_back(const void *items) {
    const uintptr_t offset =
        reinterpret_cast<uintptr_t>(items) - reinterpret_cast<uintptr_t>(blocks_);
    if (offset >= sizeof blocks_)
      return false;
    used_.fetch_and(~(uint64_t{1} << offset / log_block_size), std::memory_order_release);
    return true;
  }

private:
  std::atomic<uint64_t> used_{0};
  alignas(cache_line) char blocks_[64][log_block_size] = {};
};
constinit block_reserve last_resort;

char *allocate_items(need urgency) {
  const bool is_essential = urgency == need::essential;
  if (!is_essential && process_space.is_limited() && !process_space.can_spare(log_block_size))
    return nullptr;
  if (void *items = try_allocate_aligned(log_block_size)) {
    process_space.count_taken(log_block_size);
    return static_cast<char *>(items);
  }
  return is_essential ? needed_for("the log of an ordered loop", last_resort.take()) : nullptr;
}

char *take_items(need urgency) {
  {
    std::lock_guard guard(spare.lock);
    if (void *items = spare.newest) {
      spare.newest = *static_cast<void **>(items);
      --spare.count;
      return static_cast<char *>(items);
    }
  }
  return allocate_items(urgency);
}

void give_items(void *items) {
  if (last_resort.give_back(items)) [[unlikely]]
    return;
  {
    std::lock_guard guard(spare.lock);
    if (spare.count < most_spare_blocks) {
      *static_cast<void **>(items) = std::exchange(spare.newest, items);
      ++spare.count;
      return;
    }
  }
  errno_keeper keeper;
  std::free(items);
  process_space.count_returned(log_block_size);
}

char *items_before(void *block) { return static_cast<char *>(block) - item_bytes; }

} // namespace

void chunk_log::begin_block(earth_log &log, block &next) {
  log = {items_before(&next), reinterpret_cast<char *>(&next)};
}

bool chunk_log::append_block(need urgency) {
  char *items = take_items(urgency);
  if (items == nullptr)
    return false;
  auto *fresh = new (items + item_bytes) block{this, nullptr};
  (first_ == nullptr ? first_ : last_->next) = fresh;
  last_ = fresh;
  ++blocks_written_;
  return true;
}

void chunk_log::open(const earth_ordered_plan &plan, void *frame, earth_log &writer, uint64_t count,
                     safeguard *guard) {
  plan_ = &plan;
  frame_ = frame;
  count_ = count;
  guard_ = guard;
  begin_block(writer, *first_);
}

void chunk_log::replay() {
  earth_log reader;
  begin_block(reader, *first_);
  is_reading_ = true;
  plan_->replay(frame_, &reader, count_);
}

void chunk_log::close() {
  if (reader_.has_value() && reader_->is_paused())
    reader_->abandon();
  while (first_ != nullptr)
    give_items(items_before(std::exchange(first_, first_->next)));
}

// With no stack for the replay, the log has to go on growing.
bool chunk_log::can_stream() {
  if (!reader_.has_value() && !reader_.emplace(guard_).take_stack())
    reader_.reset();
  return reader_.has_value();
}

// Replays all the blocks that there are.
void chunk_log::stream() {
  is_reading_ = true;
  failure_ =
      reader_->is_paused()
          ? reader_->resume()
          : reader_->start([](void *self) { static_cast<chunk_log *>(self)->replay(); }, this);
  is_reading_ = false;
  is_discarding_ = !reader_->is_paused();
}

exception *chunk_log::finish_streaming() {
  if (!is_discarding_)
    stream();
  return take_failure();
}

void chunk_log::advance_writer(earth_log &log) {
  const auto is_growing = [&] { return !is_streaming_ && !is_discarding_; };
  if (is_growing())
    before_growing(*this, true);
  if (is_growing() && !append_block(need::optional))
    before_growing(*this, false);
  if (is_streaming_ && !is_discarding_ && can_stream())
    stream();
  if (is_streaming_ && !is_discarding_)
    append_block(need::essential);
  begin_block(log, *last_);
}

void chunk_log::advance_reader(earth_log &log) {
  if (first_->next == nullptr) {
    if (!reader_.has_value())
      stop("earth_log_advance", "a replay has read more than was logged");
    reader_->pause();
  }
  give_items(items_before(std::exchange(first_, first_->next)));
  begin_block(log, *first_);
}

void chunk_log::advance(earth_log &log) {
  const outside_shelter outside;
  chunk_log *owner = reinterpret_cast<block *>(log.end)->owner;
  if (owner == nullptr)
    return reinterpret_cast<nodes::log_end *>(log.end)->advance(log);
  owner->is_reading_ ? owner->advance_reader(log) : owner->advance_writer(log);
}

void forget_log_blocks_after_fork() { std::construct_at(&spare); }

} // namespace earth::runtime

void earth_log_advance(earth_log *log) { earth::runtime::chunk_log::advance(*log); }
