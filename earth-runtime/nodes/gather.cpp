// Addresses are sorted by node with no branch on which it is. This node's own are read last, while
// the requests travel.
#include "gather.h"

#include "accesses.h"
#include "segments.h"

#include <memory>

namespace earth::nodes {
namespace {

constexpr size_t prefetch_distance = 24;

// Makes the size a constant where it is a usual one.
template <class Copy> void with_size(uint64_t size, Copy copy) {
  if (size == 8)
    copy(std::integral_constant<size_t, 8>());
  else if (size == 4)
    copy(std::integral_constant<size_t, 4>());
  else
    copy(size);
}

uint64_t place_at(bytes places, size_t index) {
  bytes rest = places.subspan(index * sizeof(uint64_t));
  return take<uint64_t>(rest);
}

template <class Destination>
void read_places(bytes places, uint64_t size, Destination destination_of) {
  const size_t count = places.size() / sizeof(uint64_t);
  with_size(size, [&](auto known_size) {
    for (size_t index = 0; index < count; ++index) {
      __builtin_prefetch(
          memory_at(place_at(places, std::min(index + prefetch_distance, count - 1))));
      std::memcpy(destination_of(index), memory_at(place_at(places, index)), known_size);
    }
  });
}

// One list, by node.
class sorted_list {
public:
  explicit sorted_list(const earth_gather &list);

  bool ask_other_nodes(replies &awaited) const;
  void read_own() const;

private:
  bytes places_on(unsigned node) const {
    return bytes_at(&places_[starts_[node]],
                    (starts_[node + 1] - starts_[node]) * sizeof(uint64_t));
  }
  char *value_of(size_t position) const { return list_.values + lanes_[position] * list_.stride; }

  earth_gather list_;
  // Values that lie across two nodes are sorted as if on one more.
  std::vector<uint32_t> starts_ = std::vector<uint32_t>(node_count + 2);
  std::unique_ptr<uint64_t[]> places_;
  std::unique_ptr<uint32_t[]> lanes_;
};

sorted_list::sorted_list(const earth_gather &list)
    : list_(list), places_(std::make_unique_for_overwrite<uint64_t[]>(2 * list.count)),
      lanes_(std::make_unique_for_overwrite<uint32_t[]>(2 * list.count)) {
  uint64_t *unsorted_places = &places_[list.count];
  uint32_t *nodes = &lanes_[list.count];
  std::vector<uint32_t> next(node_count + 1);
  for (size_t lane = 0; lane < list.count; ++lane) {
    const uint64_t address = list.addresses[lane];
    const stretch found = checked_segment("read", address, list.size).locate(address, list.size);
    unsorted_places[lane] = found.place;
    nodes[lane] = found.size == list.size ? found.node : node_count;
    ++next[nodes[lane]];
  }
  for (size_t node = 0; node <= node_count; ++node)
    starts_[node + 1] = starts_[node] + std::exchange(next[node], starts_[node]);
  for (uint32_t lane = 0; lane < list.count; ++lane) {
    const uint32_t position = next[nodes[lane]]++;
    places_[position] = unsorted_places[lane];
    lanes_[position] = lane;
  }
}

bool sorted_list::ask_other_nodes(replies &awaited) const {
  for (unsigned node = 0; node < node_count; ++node) {
    if (node == this_node || places_on(node).empty())
      continue;
    const auto read = [this, node](bytes values) {
      with_size(list_.size, [&](auto size) {
        for (size_t position = starts_[node]; !values.empty(); ++position)
          std::memcpy(value_of(position), take(values, size).data(), size);
      });
    };
    post(node, {handler::gather, static_cast<uint32_t>(list_.size), awaited.expect(read)},
         places_on(node));
  }
  return places_on(this_node).size() != list_.count * sizeof(uint64_t);
}

void sorted_list::read_own() const {
  read_places(places_on(this_node), list_.size,
              [&](size_t index) { return value_of(starts_[this_node] + index); });
  std::vector<earth_part> divided;
  for (size_t position = starts_[node_count]; position < list_.count; ++position)
    divided.push_back({list_.addresses[lanes_[position]], value_of(position), list_.size});
  load(divided);
}

} // namespace

void gather(std::span<const earth_gather> lists) {
  std::forward_list<sorted_list> sorted;
  replies awaited;
  bool has_asked = false;
  for (const earth_gather &list : lists)
    if (list.count != 0)
      has_asked |= sorted.emplace_front(list).ask_other_nodes(awaited);
  if (has_asked)
    remote_reads.fetch_add(1, std::memory_order_relaxed);
  runtime->poll(/*is_urgent=*/has_asked);
  for (const sorted_list &list : sorted)
    list.read_own();
  awaited.await_all(wait::gather);
}

void handle_gather(const record &request) {
  const size_t size = request.body.size() / sizeof(uint64_t) * request.detail;
  const auto values = std::make_unique_for_overwrite<char[]>(size);
  read_places(request.body, request.detail,
              [&](size_t index) { return &values[index * request.detail]; });
  request.reply({values.get(), size});
}

} // namespace earth::nodes
