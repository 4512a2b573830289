// The stages' vector bodies. Lanes past the last item hold older items or zeros, which are safe to
// gather through.
#include "stages.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "stage_vectors.cpp"
#include <hwy/foreach_target.h> // Before any other header of Highway's.

#include <earth/pipeline/vectors-inl.h>

HWY_BEFORE_NAMESPACE();
namespace dna::HWY_NAMESPACE {

using earth::pipelines::column_padding;
using namespace earth::pipelines::HWY_NAMESPACE;

constexpr word_tag tag;
constexpr hn::RebindToSigned<word_tag> signed_tag;
constexpr uint32_t lanes = hn::MaxLanes(tag); // On x86-64, every vector has that many.
constexpr size_t most_at_once = 1024;

HWY_INLINE word_vector all(uint32_t value) { return hn::Set(tag, value); }

HWY_INLINE word_vector gather(const uint32_t *values, word_vector indices) {
  return hn::GatherIndex(tag, values, hn::BitCast(signed_tag, indices));
}

// Lane i has the 16 bases from `bytes + 4 i`, so four loads cover every byte with no shuffle.
HWY_INLINE word_vector load_bases(const uint8_t *bytes) {
  uint32_t words[lanes];
  std::memcpy(words, bytes, sizeof words);
  return hn::LoadU(tag, words);
}

// Of the word that each lane starts with: its place in the bitmap, and its bit there as bit 0.
HWY_INLINE word_vector row_of(word_vector bases) {
  return hn::And(hn::ShiftRight<5>(bases), all(word_count / 32 - 1));
}
HWY_INLINE word_vector bit_of(word_vector row, word_vector bases) {
  return hn::And(row >> hn::And(bases, all(31)), all(1));
}

// Of bases that start a byte before the word.
HWY_INLINE word_vector tag_of(word_vector bases) {
  return hn::Or3(hn::And(hn::ShiftRight<8>(bases), all(word_count - 1)),
                 hn::And(hn::ShiftLeft<18>(bases), all(left_flank_mask)),
                 hn::And(hn::ShiftLeft<2>(bases), all(right_flank_mask)));
}

HWY_INLINE lane_mask has_word_of(const find_word &stage, word_vector tags) {
  return hn::Eq(bit_of(gather(stage.has_word.data, row_of(tags)), tags), all(1));
}

// Where few words pass, compacting every vector takes as long as looking it up. So a *screen* first
// tests a *span* of 32 words for each lane, and leaves a bit for each. A step tests the words at
// two adjacent bytes, with `loads` rows of its table, and gives their results as bits 0 and 16.
constexpr uint32_t span_steps = 16, span_bytes = 2 * span_steps * lanes;

constexpr uint32_t offset_of_step(uint32_t step) { return step / 2 * 4 * lanes + step % 2 * 2; }

// With all the indices already in memory, a loop is a quarter faster than Zen 3's gather. For
// AVX-512, clang would make two gathers of the loop, where one does.
HWY_INLINE word_vector load_each(const uint32_t *values, const uint32_t *indices) {
  if constexpr (lanes == 16)
    return gather(values, hn::Load(tag, indices));
  uint32_t words[lanes];
  for (size_t lane = 0; lane < lanes; ++lane)
    words[lane] = values[indices[lane]];
  return hn::LoadU(tag, words);
}

struct bitmap_screen {
  static constexpr uint32_t loads = 2;
  static constexpr bool is_exact = true;
  const find_word &stage;

  static HWY_INLINE word_vector row_for(word_vector bases) { return row_of(bases); }

  HWY_INLINE word_vector test(const uint8_t *bytes, const uint32_t *rows) const {
    return hn::Or(bit_of(load_each(stage.has_word.data, rows), load_bases(bytes)),
                  hn::ShiftLeft<16>(
                      bit_of(load_each(stage.has_word.data, rows + lanes), load_bases(bytes + 1))));
  }
};

#if HWY_TARGET == HWY_SCALAR // It cannot split a lane.
using sieve_screen = bitmap_screen;
#else
struct sieve_screen {
  static constexpr uint32_t loads = 1;
  static constexpr bool is_exact = false;
  const find_word &stage;

  static HWY_INLINE word_vector row_for(word_vector bases) {
    return hn::And(hn::ShiftRight<6>(bases), all(sieve_rows - 1));
  }

  HWY_INLINE word_vector test(const uint8_t *bytes, const uint32_t *rows) const {
    alignas(16) static constexpr uint8_t powers_of_two[16] = {1, 2, 4, 8, 16, 32, 64, 128};
    const hn::Repartition<uint16_t, word_tag> halves;
    const word_vector bases = load_bases(bytes),
                      outer = hn::Or(hn::And(bases, all(0x3f)),
                                     hn::And(hn::ShiftRight<2>(bases), all(0x3f0000))),
                      needed = hn::TableLookupBytes(
                          hn::LoadDup128(hn::Repartition<uint8_t, word_tag>(), powers_of_two),
                          hn::And(hn::Or(outer, hn::ShiftLeft<5>(outer)), all(0x07070707)));
    const auto lacking = hn::BitCast(halves, hn::AndNot(load_each(stage.sieve.data, rows), needed));
    return hn::BitCast(tag,
                       hn::IfThenElseZero(hn::Eq(lacking, hn::Zero(halves)), hn::Set(halves, 1)));
  }
};
#endif

// Writes the byte that each of a span's bits stands for, and returns how many there are.
HWY_INLINE size_t list_bytes(word_vector bits, uint32_t first, uint32_t *bytes) {
  const word_vector zero = hn::Zero(tag),
                    starts = hn::Add(all(first), hn::ShiftLeft<2>(hn::Iota(tag, 0)));
  size_t count = 0;
  while (!hn::AllTrue(tag, hn::Eq(bits, zero))) {
    const word_vector lowest = hn::And(bits, hn::Sub(zero, bits));
    // A power of two's exponent as a float is the bit's number, in its low 5 bits.
    const auto real = hn::ConvertTo(hn::Rebind<float, word_tag>(), hn::BitCast(signed_tag, lowest));
    const word_vector bit = hn::Sub(hn::ShiftRight<23>(hn::BitCast(tag, real)), all(127)),
                      offset = hn::Or3(hn::Mul(hn::And(bit, all(14)), all(2 * lanes)),
                                       hn::ShiftLeft<1>(hn::And(bit, all(1))),
                                       hn::And(hn::ShiftRight<4>(bit), all(1)));
    const lane_mask has_one = hn::Ne(bits, zero);
    store_compacted(hn::Add(starts, offset), has_one, bytes + count);
    count += hn::CountTrue(tag, has_one);
    bits = hn::Xor(bits, lowest);
  }
  return count;
}

template <class Screen>
HWY_INLINE size_t screen_spans(const Screen screen, const uint8_t *database, uint32_t first,
                               uint32_t end, uint32_t *passed) {
  constexpr size_t step_rows = Screen::loads * lanes;
  HWY_ALIGN uint32_t all_rows[most_at_once];
  uint32_t *rows = all_rows;
  for (size_t span = first; span < end; span += span_bytes)
    for (uint32_t step = 0; step < span_steps; ++step)
      for (size_t load = 0; load < Screen::loads; ++load, rows += lanes)
        hn::Store(Screen::row_for(load_bases(database + span + offset_of_step(step) + load)), tag,
                  rows);
  size_t count = 0;
  rows = all_rows;
  for (uint32_t span = first; span < end; span += span_bytes, rows += span_steps * step_rows) {
    word_vector bits = hn::Zero(tag);
    HWY_UNROLL(2)
    for (int step = span_steps - 1; step >= 0; --step)
      bits = hn::Or(hn::Add(bits, bits),
                    screen.test(database + span + offset_of_step(step), rows + step * step_rows));
    count += list_bytes(bits, span, passed + count);
  }
  return count;
}

// Takes whole spans only, and returns where it stopped.
template <class Screen>
HWY_INLINE uint32_t find_rare_words(const find_word &stage, uint32_t first, uint32_t end,
                                    vector_emitter<candidate> &out) {
  const auto *database = reinterpret_cast<const uint32_t *>(stage.database.data);
  uint32_t passed[most_at_once + column_padding];
  while (const uint32_t size =
             std::min<uint32_t>(end - first, most_at_once) / span_bytes * span_bytes) {
    const size_t count =
        screen_spans(Screen{stage}, stage.database.data, first, first + size, passed);
    hn::StoreU(all(front_margin), tag, passed + count);
    for (size_t at = 0; at < count; at += lanes) {
      const word_vector bytes = hn::LoadU(tag, passed + at),
                        tags = tag_of(hn::GatherOffset(
                            tag, database, hn::BitCast(signed_tag, hn::Sub(bytes, all(1)))));
      const lane_mask is_item = hn::FirstN(tag, count - at);
      out.push(Screen::is_exact ? is_item : hn::And(is_item, has_word_of(stage, tags)), bytes,
               tags);
    }
    first += size;
  }
  return first;
}

void find_words(const find_word &given, vector_input<uint32_t> in, vector_output<candidate> &to) {
  // On Zen 3 with AVX2, the next way is as fast at about these numbers of words.
  constexpr uint32_t most_to_sift = 1'700, most_to_screen = 20'000;
  const find_word stage = given; // Stores cannot change a copy.
  vector_emitter<candidate> out(to);
  uint32_t first = in[0] + front_margin;
  const uint32_t end = first + static_cast<uint32_t>(in.size());
  if (stage.distinct_words <= most_to_sift)
    first = find_rare_words<sieve_screen>(stage, first, end, out);
  else if (stage.distinct_words <= most_to_screen)
    first = find_rare_words<bitmap_screen>(stage, first, end, out);
  for (; first < end; first += 4 * lanes)
    for (uint32_t offset = 0; offset < 4; ++offset) {
      const word_vector bytes = hn::Add(all(first + offset), hn::ShiftLeft<2>(hn::Iota(tag, 0))),
                        tags = tag_of(load_bases(stage.database.data + first + offset - 1));
      out.push(hn::And(hn::Lt(bytes, all(end)), has_word_of(stage, tags)), bytes, tags);
    }
}

// Each pass takes one step along every list, and compacts those that go on for the next pass.
void list_all_places(const list_places &stage, vector_input<candidate> in,
                     vector_output<candidate> &to) {
  vector_emitter<candidate> out(to);
  const uint32_t *links = stage.links.data;
  const word_vector entry = all(entry_mask);
  uint32_t rest_bytes[most_at_once + column_padding], rest_tags[most_at_once + column_padding];
  for (size_t first = 0; first < in.size(); first += most_at_once) {
    const uint32_t *from_bytes = in.column(0) + first, *from_tags = in.column(1) + first;
    for (size_t count = std::min(most_at_once, in.size() - first); count > 0;) {
      size_t left_over = 0;
      for (size_t at = 0; at < count; at += lanes) {
        const lane_mask is_item = hn::FirstN(tag, count - at);
        const word_vector bytes = hn::LoadU(tag, from_bytes + at),
                          tags = hn::IfThenElseZero(is_item, hn::LoadU(tag, from_tags + at)),
                          link = gather(links, hn::And(tags, entry)), next = hn::And(link, entry);
        out.push(is_item, bytes, hn::Xor(tags, hn::AndNot(entry, link)));
        const lane_mask goes_on = hn::And(is_item, hn::Ne(next, hn::Zero(tag)));
        store_compacted(bytes, goes_on, rest_bytes + left_over);
        store_compacted(hn::Or(hn::AndNot(entry, tags), next), goes_on, rest_tags + left_over);
        left_over += hn::CountTrue(tag, goes_on);
      }
      count = left_over;
      from_bytes = rest_bytes;
      from_tags = rest_tags;
    }
  }
}

void check_all_flanks(vector_input<candidate> in, vector_output<candidate> &to) {
  vector_emitter<candidate> out(to);
  const word_vector starts = all(check_flanks::run_starts);
  for (size_t at = 0; at < in.size(); at += lanes) {
    const word_vector tags = hn::LoadU(tag, in.column(1) + at),
                      differs = hn::Or(tags, hn::ShiftRight<1>(tags)),
                      runs =
                          hn::Or3(differs, hn::ShiftRight<2>(differs), hn::ShiftRight<4>(differs));
    out.push(hn::And(hn::FirstN(tag, in.size() - at), hn::Ne(hn::And(runs, starts), starts)),
             hn::LoadU(tag, in.column(0) + at), tags);
  }
}

// Few seeds get past the first test, so lanes would idle. What counts is the instruction for
// counting bits, and that the loads of many seeds overlap.
HWY_FLATTEN void extend_seeds(const extend_seed &stage, vector_input<candidate> in,
                              vector_output<alignment> &to) {
  vector_emitter<alignment> out(to);
  for (size_t at = 0; at < in.size(); ++at)
    stage.apply(in[at], [&](const alignment &found) HWY_ATTR {
      out.push(hn::FirstN(tag, 1), all(found.database_first), all(found.query_first),
               all(found.length), all(found.score));
    });
}

} // namespace dna::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace dna {

HWY_EXPORT(find_words);
HWY_EXPORT(list_all_places);
HWY_EXPORT(check_all_flanks);
HWY_EXPORT(extend_seeds);

void find_word::on_vectors(vector_input<uint32_t> in, vector_output<candidate> &out) const {
  HWY_DYNAMIC_DISPATCH(find_words)(*this, in, out);
}

void list_places::on_vectors(vector_input<candidate> in, vector_output<candidate> &out) const {
  HWY_DYNAMIC_DISPATCH(list_all_places)(*this, in, out);
}

void check_flanks::on_vectors(vector_input<candidate> in, vector_output<candidate> &out) const {
  HWY_DYNAMIC_DISPATCH(check_all_flanks)(in, out);
}

void extend_seed::on_vectors(vector_input<candidate> in, vector_output<alignment> &out) const {
  HWY_DYNAMIC_DISPATCH(extend_seeds)(*this, in, out);
}

} // namespace dna
#endif
