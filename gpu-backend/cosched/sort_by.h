// A stable sort that works each key out once. libstdc++ 12's own draws a warning from Clang.
#pragma once

#include <algorithm>
#include <utility>
#include <vector>

namespace earth::cosched {

template <typename item, typename key_of> void sort_by(std::vector<item> &items, key_of key) {
  std::vector<std::pair<decltype(key(items.front())), std::size_t>> places;
  places.reserve(items.size());
  for (std::size_t at = 0; at < items.size(); ++at)
    places.emplace_back(key(items[at]), at);
  std::ranges::sort(places);
  std::vector<item> sorted;
  sorted.reserve(items.size());
  for (const auto &place : places)
    sorted.push_back(std::move(items[place.second]));
  items = std::move(sorted);
}

} // namespace earth::cosched
