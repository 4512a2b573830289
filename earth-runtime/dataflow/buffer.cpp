#include "buffer.h"

#include <cstring>

namespace earth::dataflow::detail {
namespace {

constexpr uint64_t cache_line = 64;

[[noreturn]] void refuse_size() {
  throw std::length_error("the graph's buffers are too large at this degree");
}

} // namespace

uint64_t times(uint64_t left, uint64_t right) {
  uint64_t product = 0;
  if (__builtin_mul_overflow(left, right, &product))
    refuse_size();
  return product;
}

uint64_t plus(uint64_t left, uint64_t right) {
  uint64_t sum = 0;
  if (__builtin_add_overflow(left, right, &sum))
    refuse_size();
  return sum;
}

void buffer::add_reader(uint64_t delay, uint64_t history, uint64_t lead) {
  tokens_looked_back_ = std::max(tokens_looked_back_, plus(delay % block_tokens_, history));
  slots_ = std::max(slots_, plus(whole_blocks_in(delay), lead));
}

// A single slot needs none to look back on, as the copy in front holds all that. But then the copy
// may overlap its source, which a GPU does not allow.
uint64_t buffer::measure(bool is_on_gpu) {
  blocks_looked_back_ = plus(tokens_looked_back_, block_tokens_ - 1) / block_tokens_;
  if (slots_ > 1 || (is_on_gpu && blocks_looked_back_ > 1))
    slots_ = plus(slots_, blocks_looked_back_);
  return plus(front_bytes(), times(slots_, times(block_tokens_, token_size_)));
}

uint64_t buffer::front_bytes() const {
  return plus(times(tokens_looked_back_, token_size_), cache_line - 1) / cache_line * cache_line;
}

void buffer::place_at(uint64_t address) { ring_ = address + front_bytes(); }

// The first blocks would look back past the start of the array.
void buffer::borrow_from_source(loan array) {
  array_ = array.address;
  first_borrowed_ = blocks_looked_back_;
  end_borrowed_ = UINT64_MAX;
}

void buffer::borrow_from_sink(loan array) {
  array_ = array.address;
  end_borrowed_ = array.tokens / block_tokens_;
}

uint64_t buffer::begin_block(uint64_t block, gpu_stream *stream) const {
  if (is_in_array(block))
    return array_ + block * block_bytes();
  const uint64_t slot = slots_ == 1 ? 0 : block % slots_;
  if (const uint64_t size = tokens_looked_back_ * token_size_; slot == 0 && size > 0) {
    const uint64_t front = ring_ - size, end = front + slots_ * block_bytes();
    if (stream != nullptr)
      stream->copy_within(front, end, size);
    else
      std::memmove(pointer_to(front), pointer_to(end), size);
  }
  return ring_ + slot * block_bytes();
}

uint64_t buffer::read_address(uint64_t block, uint64_t delay) const {
  const uint64_t behind = delay == 0 ? 0 : whole_blocks_in(delay);
  const uint64_t back = (delay - behind * block_tokens_) * token_size_;
  if (block >= behind && is_in_array(block - behind))
    return array_ + (block - behind) * block_bytes() - back;
  const uint64_t slot = slots_ == 1 ? 0 : (block + slots_ - behind) % slots_;
  return ring_ + slot * block_bytes() - back;
}

} // namespace earth::dataflow::detail
