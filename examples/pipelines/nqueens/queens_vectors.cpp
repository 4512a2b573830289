// The vector body. Each pass places one queen on every board, and compacts the boards that have
// another open square for the next pass. Looping over one vector until all its boards are done
// would leave most lanes idle, and end on a branch that cannot be predicted.
#include "queens.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "queens_vectors.cpp"
#include <hwy/foreach_target.h> // Before any other header of Highway's.

#include <earth/pipeline/vectors-inl.h>

HWY_BEFORE_NAMESPACE();
namespace queens::HWY_NAMESPACE {

using namespace earth::pipelines;
using namespace earth::pipelines::HWY_NAMESPACE;

constexpr size_t most_at_once = 256;

// Boards, with the squares that are still to be tried.
struct pending_boards {
  uint32_t columns[most_at_once + column_padding], left[most_at_once + column_padding],
      right[most_at_once + column_padding], open[most_at_once + column_padding];
};

struct row_step {
  word_vector all, last_row;
  vector_emitter<board> out;

  HWY_INLINE word_vector open_in(word_vector columns, word_vector left, word_vector right) const {
    return hn::AndNot(hn::Or3(columns, left, right), all);
  }

  // Returns how many boards it has put at `place` in `rest`.
  HWY_INLINE size_t place_one(word_vector columns, word_vector left, word_vector right,
                              word_vector open, pending_boards &rest, size_t place) {
    const word_vector zero = hn::Zero(word_tag()), square = hn::And(open, hn::Sub(zero, open));
    const word_vector next_columns = hn::Or(columns, square),
                      next_left = hn::ShiftLeft<1>(hn::Or(left, square)),
                      next_right = hn::ShiftRight<1>(hn::Or(right, square));
    const word_vector goes_on = hn::Or(open_in(next_columns, next_left, next_right), last_row);
    out.push(hn::Ne(hn::Min(open, goes_on), zero), next_columns, next_left, next_right);

    const lane_mask has_more = hn::Ne(open, square);
    store_compacted(columns, has_more, rest.columns + place);
    store_compacted(left, has_more, rest.left + place);
    store_compacted(right, has_more, rest.right + place);
    store_compacted(hn::Xor(open, square), has_more, rest.open + place);
    return hn::CountTrue(word_tag(), has_more);
  }
};

void place_queens(const place_queen &row, vector_input<board> in, vector_output<board> &out) {
  const word_tag tag;
  const size_t lanes = hn::Lanes(tag);
  row_step step{hn::Set(tag, row.all), hn::Set(tag, row.is_last_row ? 1 : 0),
                vector_emitter<board>(out)};
  pending_boards rest;
  for (size_t first = 0; first < in.size(); first += most_at_once) {
    const size_t end = std::min(first + most_at_once, in.size());
    size_t left_over = 0;
    for (size_t at = first; at < end; at += lanes) {
      const word_vector columns = hn::LoadU(tag, in.column(0) + at),
                        left = hn::LoadU(tag, in.column(1) + at),
                        right = hn::LoadU(tag, in.column(2) + at);
      const word_vector open =
          hn::IfThenElseZero(hn::FirstN(tag, end - at), step.open_in(columns, left, right));
      left_over += step.place_one(columns, left, right, open, rest, left_over);
    }
    while (const size_t count = std::exchange(left_over, 0))
      for (size_t at = 0; at < count; at += lanes)
        left_over += step.place_one(
            hn::LoadU(tag, rest.columns + at), hn::LoadU(tag, rest.left + at),
            hn::LoadU(tag, rest.right + at),
            hn::IfThenElseZero(hn::FirstN(tag, count - at), hn::LoadU(tag, rest.open + at)), rest,
            left_over);
  }
}

} // namespace queens::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace queens {
HWY_EXPORT(place_queens);
} // namespace queens

void place_queen::on_vectors(earth::pipelines::vector_input<board> in,
                             earth::pipelines::vector_output<board> &out) const {
  using namespace queens;
  HWY_DYNAMIC_DISPATCH(place_queens)(*this, in, out);
}
#endif
