// The peers: the same four stages with no queues. Each input goes through all before the next.
#pragma once

#include "stages.h"

namespace dna {

// The copies keep the busiest tables' addresses in registers.
template <class Found>
EARTH_HOST_DEVICE void run_nested(const stages &all, uint32_t first, uint32_t end, Found found) {
  const find_word find = all.find;
  const list_places list = all.list;
#ifndef __CUDACC__
#pragma GCC unroll 4
#endif
  for (uint32_t index = first; index < end; ++index)
    find.apply(index, [&](candidate word) {
      list.apply(word, [&](candidate placed) {
        all.check.apply(placed, [&](candidate seed) { all.extend.apply(seed, found); });
      });
    });
}

void search_item_by_item(const stages &given, const std::function<void(const alignment &)> &found);

// What one device thread does. Alignments past the room are only counted.
struct search_one_word {
  stages all;
  alignment *found;
  uint32_t *count;
  uint32_t room;

  EARTH_HOST_DEVICE void operator()(uint64_t index) const {
    const auto input = static_cast<uint32_t>(index);
    run_nested(all, input, input + 1, [&](const alignment &each) {
      if (const uint32_t place = earth::pipelines::detail::add_atomically(*count, 1U); place < room)
        found[place] = each;
    });
  }
};

} // namespace dna
