// The records of a file as one string of 2-bit bases, the first in a byte's lowest bits. A bitmap
// marks those that are unknown: N and its like, and the gaps around records. They are stored as
// pseudo-random bases, so the early stages can ignore the bitmap, and a run of N is no repeat.
#pragma once

#include <cstdint>
#include <string>
#include <vector>

namespace dna {

// A, C, G and T are 0 to 3, so that the complement is 3 less the base.
inline constexpr uint32_t unknown_base = 4;
inline constexpr uint32_t bases_in_byte = 4;
// Unknown bases after each record. No alignment survives so many mismatches in a row.
inline constexpr uint32_t record_gap = 4;
// Bytes of unknown bases at each end, which the stages read beyond a word.
inline constexpr uint32_t front_margin = 4, back_margin = 80;

struct record {
  std::string name;
  uint32_t first;
};

class sequences {
public:
  sequences() { append_unknown(front_margin * bases_in_byte); }

  void start_record(std::string name) {
    if (!records.empty())
      append_unknown(record_gap);
    records.push_back({std::move(name), size_});
  }

  void append(uint32_t base) {
    if (size_ % 8 == 0)
      unknown.push_back(0);
    if (size_ % bases_in_byte == 0)
      packed.push_back(0);
    if (base == unknown_base) {
      unknown.back() |= 1 << size_ % 8;
      noise_ = noise_ * 1664525 + 1013904223;
      base = noise_ >> 30;
    }
    packed.back() |= base << size_++ % bases_in_byte * 2;
  }

  // Call it once, after the last base.
  void finish() { append_unknown(back_margin * bases_in_byte); }

  // With margins and gaps.
  [[nodiscard]] uint32_t size() const { return size_; }

  std::vector<record> records;
  std::vector<uint8_t> packed, unknown;

private:
  void append_unknown(uint32_t count) {
    while (count-- > 0)
      append(unknown_base);
  }

  uint32_t size_ = 0, noise_ = 0;
};

} // namespace dna
