// A stable sort that works each key out once. libstdc++ 12's own draws a warning from Clang.
#pragma once

#include <algorithm>
#include <numeric>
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

// The numbers below `count`, by key.
template <typename index, typename key_of>
std::vector<index> ranked(std::size_t count, key_of key) {
  std::vector<index> order(count);
  std::iota(order.begin(), order.end(), 0);
  sort_by(order, key);
  return order;
}

} // namespace earth::cosched
