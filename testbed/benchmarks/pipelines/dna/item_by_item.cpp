#include "nested_stages.h"

void dna::search_item_by_item(const stages &given,
                              const std::function<void(const alignment &)> &found) {
  run_nested(given, 0, given.input_count, [&](const alignment &each) { found(each); });
}
