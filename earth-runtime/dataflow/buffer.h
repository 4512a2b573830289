// The tokens of one output port in one memory: a ring of *slots*, each for one block.
//
// Readers need their tokens in one piece, and may look back past the start of a slot, for their
// history or because a delay is no whole number of blocks. So the end of the ring is copied in
// front of it whenever the writer comes round. Mapping the ring twice would save that, but not on a
// GPU.
#pragma once

#include "holdings/gpu_holdings.h"

#include <earth/dataflow/network.h>

namespace earth::dataflow::detail {

using earth::detail::pointer_to;

// Refuse to overflow, with std::length_error.
uint64_t times(uint64_t left, uint64_t right);
uint64_t plus(uint64_t left, uint64_t right);

class buffer {
public:
  buffer(uint64_t token_size, uint64_t block_tokens)
      : token_size_(token_size), block_tokens_(block_tokens) {}

  [[nodiscard]] uint64_t token_size() const { return token_size_; }
  [[nodiscard]] uint64_t block_tokens() const { return block_tokens_; }
  [[nodiscard]] uint64_t whole_blocks_in(uint64_t delay) const { return delay / block_tokens_; }

  // The writer should be able to finish `lead` blocks that this reader has not finished.
  void add_reader(uint64_t delay, uint64_t history, uint64_t lead);
  // After the last reader. Returns the bytes that it needs.
  uint64_t measure(bool is_on_gpu);
  // The memory is zeroed, and aligned to 64 bytes.
  void place_at(uint64_t address);

  // The program's array takes the place of the ring for all blocks that it can.
  void borrow_from_source(loan array);
  void borrow_from_sink(loan array);
  [[nodiscard]] bool is_borrowed() const { return array_ != 0; }
  [[nodiscard]] bool looks_back() const { return tokens_looked_back_ > 0; }

  // The writer may begin block n once a reader with this delay has finished n + 1 - lead_over().
  [[nodiscard]] uint64_t lead_over(uint64_t delay) const {
    return slots_ - std::min(blocks_looked_back_, slots_ - 1) - whole_blocks_in(delay);
  }

  // The writer calls this before each block, even one in which it has nothing more to write.
  // Returns where that block goes. The stream is null on the host.
  uint64_t begin_block(uint64_t block, gpu_stream *stream) const;
  // Where a reader finds its first token of a block.
  [[nodiscard]] uint64_t read_address(uint64_t block, uint64_t delay) const;

private:
  [[nodiscard]] bool is_in_array(uint64_t block) const {
    return block >= first_borrowed_ && block < end_borrowed_;
  }
  [[nodiscard]] uint64_t block_bytes() const { return block_tokens_ * token_size_; }
  [[nodiscard]] uint64_t front_bytes() const;

  uint64_t token_size_, block_tokens_;
  uint64_t tokens_looked_back_ = 0, blocks_looked_back_ = 0;
  uint64_t slots_ = 1;
  uint64_t ring_ = 0;
  uint64_t array_ = 0, first_borrowed_ = 0, end_borrowed_ = 0;
};

} // namespace earth::dataflow::detail
