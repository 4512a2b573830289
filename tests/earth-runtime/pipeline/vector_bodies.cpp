#include "bodies.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "vector_bodies.cpp"
#include <hwy/foreach_target.h> // Before any other header of Highway's.

#include <earth/pipeline/vectors-inl.h>

HWY_BEFORE_NAMESPACE();
namespace earth::pipelines::HWY_NAMESPACE {

word_vector mix_words(word_vector words) {
  return hn::Mul(hn::Xor(words, hn::ShiftRight<15>(words)), hn::Set(word_tag(), 0x2c1b3c6d));
}

void fan_vectors(const fanning &rule, vector_input<tag> in, vector_output<tag> &output) {
  const word_tag d;
  vector_emitter<tag> out(output);
  for (size_t at = 0; at < in.size(); at += hn::Lanes(d)) {
    const word_vector low = hn::LoadU(d, in.column(0) + at), high = hn::LoadU(d, in.column(1) + at);
    for (uint32_t number = 0; number < rule.gain; ++number) {
      const word_vector child = mix_words(hn::Add(high, hn::Set(d, number)));
      const lane_mask keeps =
          hn::Lt(hn::ShiftRight<25>(child), hn::Set(d, rule.percent * 128 / 100));
      out.push(hn::And(keeps, hn::FirstN(d, in.size() - at)), child, hn::Add(low, mix_words(high)));
    }
  }
}

} // namespace earth::pipelines::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace earth::pipelines {

HWY_EXPORT(fan_vectors);

void one_way::on_vectors(vector_input<tag> in, vector_output<tag> &out) const {
  HWY_DYNAMIC_DISPATCH(fan_vectors)(*this, in, out);
}

} // namespace earth::pipelines
#endif
