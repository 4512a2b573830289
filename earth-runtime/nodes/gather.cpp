// Addresses are sorted by node with no branch on which it is. This node's own are read last, while
// the requests travel.
#include "gather.h"

#include "accesses.h"
#include "segments.h"
#include "spare_buffers.h"

#include <numeric>

namespace earth::nodes {
namespace {

constexpr size_t prefetch_distance = 24;
// So few cannot make up for a round trip, unless the cache has them.
constexpr uint64_t few_values = 512;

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
  with_size(size, [=, table = segments](auto known_size) {
    // The asker has checked them.
    const auto memory = [=](size_t index) {
      const uint64_t place = place_at(places, index);
      return table[place >> EARTH_SEGMENT_SHIFT].address + offset_of(place);
    };
    for (size_t index = 0; index < count; ++index) {
      __builtin_prefetch(memory(std::min(index + prefetch_distance, count - 1)));
      std::memcpy(destination_of(index), memory(index), known_size);
    }
  });
}

auto &spare_words = *new spare_buffers<uint64_t>;

// One list, by node.
class sorted_list {
public:
  explicit sorted_list(const earth_gather &list);
  sorted_list(const sorted_list &) = delete;
  ~sorted_list() { spare_words.give(std::move(words_)); }

  bool ask_other_nodes(replies &awaited) const;
  void read_own() const;

private:
  size_t end_of(unsigned node) const { return starts_[node + 1]; }
  bytes places_on(unsigned node) const {
    return bytes_at(places_ + starts_[node], (end_of(node) - starts_[node]) * sizeof(uint64_t));
  }
  // Gives the place of each of the node's values, by its number among them.
  auto values_from(unsigned node) const {
    return [values = list_.values, stride = list_.stride, lanes = lanes_ + starts_[node]](
               size_t index) { return values + lanes[index] * stride; };
  }

  earth_gather list_;
  // Values that lie across two nodes are sorted as if on one more.
  std::vector<uint32_t> starts_ = std::vector<uint32_t>(node_count + 2);
  std::vector<uint64_t> words_ = spare_words.take();
  uint64_t *places_, *lanes_;
};

sorted_list::sorted_list(const earth_gather &list) : list_(list) {
  const size_t count = list.count;
  const uint64_t size = list.size;
  const unsigned divided = node_count;
  words_.resize(std::max(words_.size(), 4 * count));
  uint64_t *__restrict places = places_ = words_.data();
  uint64_t *__restrict lanes = lanes_ = places + count;
  uint64_t *__restrict unsorted_places = lanes + count;
  uint64_t *__restrict nodes = unsorted_places + count;
  std::vector<uint32_t> next(divided + 1);
  for (size_t lane = 0; lane < count; ++lane) {
    const uint64_t address = list.addresses[lane];
    const stretch found = checked_segment("read", address, size).locate(address, size);
    unsorted_places[lane] = found.place;
    nodes[lane] = found.size == size ? found.node : divided;
  }
  for (size_t lane = 0; lane < count; ++lane)
    ++next[nodes[lane]];
  for (size_t node = 0; node <= divided; ++node)
    starts_[node + 1] = starts_[node] + std::exchange(next[node], starts_[node]);
  for (size_t lane = 0; lane < count; ++lane) {
    const uint32_t position = next[nodes[lane]]++;
    places[position] = unsorted_places[lane];
    lanes[position] = lane;
  }
}

bool sorted_list::ask_other_nodes(replies &awaited) const {
  for (unsigned node = 0; node < node_count; ++node) {
    if (node == this_node || places_on(node).empty())
      continue;
    const auto read = [this, node](bytes values) {
      with_size(list_.size, [values, value_at = values_from(node)](auto size) {
        for (size_t index = 0; index * size < values.size(); ++index)
          std::memcpy(value_at(index), &values[index * size], size);
      });
    };
    post(node, {handler::gather, static_cast<uint32_t>(list_.size), awaited.expect(read)},
         places_on(node));
  }
  return places_on(this_node).size() != list_.count * sizeof(uint64_t);
}

void sorted_list::read_own() const {
  read_places(places_on(this_node), list_.size, values_from(this_node));
  std::vector<earth_part> divided;
  for (size_t position = starts_[node_count]; position < list_.count; ++position)
    divided.push_back({list_.addresses[lanes_[position]],
                       list_.values + lanes_[position] * list_.stride, list_.size});
  load(divided);
}

void load_singly(std::span<const earth_gather> lists) {
  std::vector<earth_part> parts;
  for (const earth_gather &list : lists)
    for (size_t lane = 0; lane < list.count; ++lane)
      parts.push_back({list.addresses[lane], list.values + lane * list.stride, list.size});
  load(parts);
  runtime->poll(/*is_urgent=*/false);
}

} // namespace

void gather(std::span<const earth_gather> lists) {
  if (std::transform_reduce(lists.begin(), lists.end(), uint64_t{0}, std::plus(),
                            std::mem_fn(&earth_gather::count)) <= few_values)
    return load_singly(lists);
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
  static std::vector<char> &values = *new std::vector<char>;
  values.resize(std::max(values.size(), size));
  read_places(request.body, request.detail,
              [first = values.data(), stride = request.detail](size_t index) {
                return first + index * stride;
              });
  request.reply({values.data(), size});
}

} // namespace earth::nodes
