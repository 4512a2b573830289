// What a node's body is written with. docs/pipelines.md has an example. A body is trivially
// copyable, and has:
//
//   EARTH_HOST_DEVICE void operator()(const In &item, emitter<Out> &...outputs) const;
//
// It may also have a body for CPUs, and a way to replace its pointers for a GPU:
//
//   void on_vectors(vector_input<In> in, vector_output<Out> &...outputs) const;
//   Body on_gpu(gpu_memory &) const;
#pragma once

#include <earth/pipeline/shape.h>

#include <atomic>

namespace earth::pipelines {

template <class Item> struct item_traits {
  static constexpr uint32_t words = sizeof(Item) / 4;
  static_assert(std::is_trivially_copyable_v<Item> && sizeof(Item) % 4 == 0 &&
                    words <= max_item_words,
                "an item is trivially copyable, and has a multiple of 4 bytes up to 128");
};

// A column can be read and written for so many words past its last item.
inline constexpr uint32_t column_padding = 16;

namespace detail {

template <class Item> EARTH_HOST_DEVICE Item load_item(const uint32_t *first_word, size_t stride) {
  alignas(Item) unsigned char bytes[sizeof(Item)];
  for (uint32_t word = 0; word < item_traits<Item>::words; ++word)
    __builtin_memcpy(bytes + word * sizeof(uint32_t), first_word + word * stride, sizeof(uint32_t));
  return *reinterpret_cast<const Item *>(bytes);
}

template <class Item>
EARTH_HOST_DEVICE void store_item(const Item &item, uint32_t *first_word, size_t stride) {
  uint32_t words[item_traits<Item>::words];
  __builtin_memcpy(words, &item, sizeof words);
  for (uint32_t word = 0; word < item_traits<Item>::words; ++word)
    first_word[word * stride] = words[word];
}

// Returns the old value. Relaxed: barriers and the end of the run publish the items.
template <class Number> EARTH_HOST_DEVICE Number add_atomically(Number &total, Number more) {
#ifdef __CUDA_ARCH__
  using word = std::conditional_t<sizeof(Number) == 8, unsigned long long, unsigned>;
  return atomicAdd(reinterpret_cast<word *>(&total), static_cast<word>(more));
#else
  return std::atomic_ref(total).fetch_add(more, std::memory_order_relaxed);
#endif
}

// Where one item's outputs go.
struct emitter_state {
  uint32_t *columns;
  size_t stride;
  uint32_t room; // What is left of the gain.
  uint32_t next = 0;
  uint32_t *shared_next = nullptr; // In place of `next`, where many threads fill one queue.
  bool has_overflowed = false;
};

// The free end of an output's queue, for a whole firing.
struct open_queue {
  uint32_t *columns;
  size_t stride;
  uint32_t room;
  uint32_t count = 0;
  bool has_overflowed = false;
};

} // namespace detail

template <class Item> class emitter {
public:
  EARTH_HOST_DEVICE explicit emitter(detail::emitter_state &state) : state_(state) {}

  // On a CPU, passing the condition saves a branch that is hard to predict. An item beyond the
  // node's gain is dropped, and the run then fails.
  EARTH_HOST_DEVICE void push(const Item &item, bool is_wanted = true) {
    if (state_.room == 0) {
      state_.has_overflowed |= is_wanted;
      return;
    }
    if (state_.shared_next == nullptr) {
      detail::store_item(item, state_.columns + state_.next, state_.stride);
      state_.next += is_wanted;
    } else if (is_wanted) {
      detail::store_item(item, state_.columns + detail::add_atomically(*state_.shared_next, 1U),
                         state_.stride);
    }
    state_.room -= is_wanted;
  }

private:
  detail::emitter_state &state_;
};

// The items of one firing. Those of a head that is given indices are consecutive.
template <class Item> class vector_input {
public:
  vector_input(const uint32_t *columns, size_t stride, size_t count)
      : columns_(columns), stride_(stride), count_(count) {}

  size_t size() const { return count_; }
  // That 32-bit word of each item.
  const uint32_t *column(size_t word) const { return columns_ + word * stride_; }
  Item operator[](size_t lane) const { return detail::load_item<Item>(columns_ + lane, stride_); }

private:
  const uint32_t *columns_;
  size_t stride_, count_;
};

// It is filled through the vector_emitter of <earth/pipeline/vectors-inl.h>.
template <class Item> struct vector_output {
  detail::open_queue &queue;
};

} // namespace earth::pipelines
