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
constexpr size_t most_at_once = 1024;

HWY_INLINE word_vector all(uint32_t value) { return hn::Set(tag, value); }

HWY_INLINE word_vector gather(const uint32_t *values, word_vector indices) {
  return hn::GatherIndex(tag, values, hn::BitCast(hn::RebindToSigned<word_tag>(), indices));
}

// Lane i has the 16 bases from `bytes + 4 i`, so four loads cover every byte with no shuffle.
HWY_INLINE word_vector load_bases(const uint8_t *bytes) {
  return hn::BitCast(tag, hn::LoadU(hn::Repartition<uint8_t, word_tag>(), bytes));
}

// Bit 0 tells whether the query has the word that each lane starts with.
HWY_INLINE word_vector look_up(const uint32_t *has_word, word_vector bases) {
  return gather(has_word, hn::And(hn::ShiftRight<5>(bases), all(word_count / 32 - 1))) >>
         hn::And(bases, all(31));
}

void find_words(const find_word &stage, vector_input<uint32_t> in, vector_output<candidate> &to) {
  vector_emitter<candidate> out(to);
  const uint8_t *database = stage.database.data;
  const uint32_t *has_word = stage.has_word.data;
  const uint32_t first = in[0] + front_margin, end = first + static_cast<uint32_t>(in.size());
  const word_vector lane_offsets = hn::ShiftLeft<2>(hn::Iota(tag, 0));
  for (uint32_t block = first; block < end; block += 4 * hn::Lanes(tag))
    for (uint32_t byte = block; byte < block + 4; ++byte) {
      const word_vector bases = load_bases(database + byte - 1), words = hn::ShiftRight<8>(bases),
                        bytes = hn::Add(all(byte), lane_offsets);
      out.push(hn::And(hn::TestBit(look_up(has_word, words), all(1)), hn::Lt(bytes, all(end))),
               bytes,
               hn::Or3(hn::And(words, all(word_count - 1)),
                       hn::And(hn::ShiftLeft<18>(bases), all(left_flank_mask)),
                       hn::And(hn::ShiftLeft<2>(bases), all(right_flank_mask))));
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
      for (size_t at = 0; at < count; at += hn::Lanes(tag)) {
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
  for (size_t at = 0; at < in.size(); at += hn::Lanes(tag)) {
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
