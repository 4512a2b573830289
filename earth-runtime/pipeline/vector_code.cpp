// The library's own vector code. Highway compiles this file once for each instruction set, and
// picks one when it is first called.
#include "runs.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "vector_code.cpp"
#include <hwy/foreach_target.h> // Before any other header of Highway's.

#include <earth/pipeline/vectors-inl.h>

HWY_BEFORE_NAMESPACE();
namespace earth::pipelines::HWY_NAMESPACE {

// A store never reaches past the vector that was just loaded, so this works in place.
uint32_t compact_columns(uint32_t *columns, size_t stride, uint32_t words, const uint32_t *keeps,
                         uint32_t count) {
  const word_tag tag;
  size_t kept = 0;
  for (size_t first = 0; first < count; first += hn::Lanes(tag)) {
    const lane_mask wanted = hn::And(hn::FirstN(tag, count - first),
                                     hn::Ne(hn::LoadU(tag, keeps + first), hn::Zero(tag)));
    for (uint32_t *column = columns; column != columns + words * stride; column += stride)
      store_compacted(hn::LoadU(tag, column + first), wanted, column + kept);
    kept += hn::CountTrue(tag, wanted);
  }
  return static_cast<uint32_t>(kept);
}

void number_lanes(uint32_t *column, uint32_t first, uint32_t count) {
  const word_tag tag;
  const word_vector step = hn::Set(tag, static_cast<uint32_t>(hn::Lanes(tag)));
  word_vector numbers = hn::Iota(tag, first);
#pragma GCC unroll 4
  for (size_t lane = 0; lane < count; lane += hn::Lanes(tag)) {
    hn::StoreU(numbers, tag, column + lane);
    numbers = hn::Add(numbers, step);
  }
}

} // namespace earth::pipelines::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace earth::pipelines {
namespace {

HWY_EXPORT(compact_columns);
HWY_EXPORT(number_lanes);

// Before any is disabled.
const std::vector<int64_t> &all_targets() {
  static const std::vector<int64_t> targets = hwy::SupportedAndGeneratedTargets();
  return targets;
}

std::string name_of(int64_t target) {
  return target == HWY_AVX3 ? "AVX-512" : hwy::TargetName(target);
}

} // namespace

uint32_t detail::compact(uint32_t *columns, size_t stride, uint32_t words, const uint32_t *keeps,
                         uint32_t count) {
  return HWY_DYNAMIC_DISPATCH(compact_columns)(columns, stride, words, keeps, count);
}

void detail::write_indices(uint32_t *column, uint32_t first, uint32_t count) {
  HWY_DYNAMIC_DISPATCH(number_lanes)(column, first, count);
}

std::vector<std::string> instruction_sets() {
  std::vector<std::string> names;
  std::ranges::transform(all_targets(), std::back_inserter(names), name_of);
  return names;
}

// A better target has a lower bit.
void limit_instruction_set(const std::string &name) {
  std::string known;
  for (const int64_t target : all_targets()) {
    if (strcasecmp(name_of(target).c_str(), name.c_str()) == 0)
      return hwy::DisableTargets(target - 1);
    known += (known.empty() ? "" : ", ") + name_of(target);
  }
  throw std::invalid_argument("this processor has " + known + ", but not '" + name + "'");
}

} // namespace earth::pipelines
#endif
