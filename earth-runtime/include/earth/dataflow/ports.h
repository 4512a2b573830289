// What an actor is written with. docs/dataflow.md has an example. An actor is a class with:
//
//   struct parameters {...};                        Optional: what the graph may set.
//   Actor(const parameters &, const rates &);       Construct. It may leave out either argument.
//   size_t history(size_t input) const;             Optional: earlier tokens that it reads.
//   size_t enable(firings);                         Optional: how many it can do. Fewer is its end.
//   void invoke(firings, input<T>..., output<U>...);
//   void terminate();                               Optional: the stream has ended without error.
//   kernel on_gpu(gpu_memory &) const;              Optional: its CUDA body.
//
// A kernel is trivially copyable, and does one firing, given that firing's tokens:
//
//   EARTH_HOST_DEVICE void operator()(uint64_t firing, input<T>..., output<U>...) const;
#pragma once

#include <earth/gpu.h>

#include <algorithm>
#include <concepts>
#include <initializer_list>
#include <span>
#include <vector>

namespace earth::dataflow {

// Firings that follow one another. An actor's first is number 0.
struct firings {
  uint64_t first = 0;
  size_t count = 0;
};

template <class Token> class token_view {
public:
  static_assert(std::is_trivially_copyable_v<Token> && alignof(Token) <= 64,
                "tokens are moved as bytes, and aligned to 64 at most");

  EARTH_HOST_DEVICE token_view(Token *first, size_t count) : first_(first), count_(count) {}

  EARTH_HOST_DEVICE Token *data() const { return first_; }
  EARTH_HOST_DEVICE size_t size() const { return count_; }
  EARTH_HOST_DEVICE Token *begin() const { return first_; }
  EARTH_HOST_DEVICE Token *end() const { return first_ + count_; }
  // An input's history is at negative indices. Before the stream it is all zero bytes.
  template <std::integral Index> EARTH_HOST_DEVICE Token &operator[](Index index) const {
    return first_[static_cast<ptrdiff_t>(index)];
  }

private:
  Token *first_;
  size_t count_;
};

template <class Token> using input = token_view<const Token>;
template <class Token> using output = token_view<Token>;

// The tokens that one firing moves through a port, in each of its actor's phases.
class rate {
public:
  rate(std::initializer_list<uint64_t> phases) : rate(std::vector<uint64_t>(phases)) {}
  explicit rate(const std::vector<uint64_t> &phases);

  size_t phases() const { return before_.size() - 1; }
  uint64_t of_firing(uint64_t firing) const { return in({firing, 1}); }
  uint64_t in(firings some) const { return before(some.first + some.count) - before(some.first); }

  // The tokens of all earlier firings.
  uint64_t before(uint64_t firing) const {
    return phases() == 1 ? firing * before_.back()
                         : firing / phases() * before_.back() + before_[firing % phases()];
  }

  // The most firings from the start that so many tokens allow.
  uint64_t firings_within(uint64_t tokens) const;

  // How many of `wanted` need no more than `tokens` from the start.
  size_t limit(firings wanted, uint64_t tokens) const {
    return before(wanted.first + wanted.count) <= tokens
               ? wanted.count
               : std::max(firings_within(tokens), wanted.first) - wanted.first;
  }

private:
  std::vector<uint64_t> before_;
};

struct rates {
  // Firings in one iteration of the graph.
  uint64_t repetitions = 1;
  std::vector<rate> inputs = {};
  std::vector<rate> outputs = {};
};

using earth::gpu_memory;

} // namespace earth::dataflow
