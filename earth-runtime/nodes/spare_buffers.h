// Buffers of a message's size come and go all the time. malloc would return their pages to the
// kernel, and fault them in again.
#pragma once

#include <mutex>
#include <vector>

namespace earth::nodes {

// Any OS thread. A buffer keeps its size and its contents.
template <class Element> class spare_buffers {
public:
  std::vector<Element> take() {
    const std::lock_guard guard(lock_);
    if (spare_.empty())
      return {};
    std::vector<Element> newest = std::move(spare_.back());
    spare_.pop_back();
    return newest;
  }

  void give(std::vector<Element> buffer) {
    const std::lock_guard guard(lock_);
    if (spare_.size() < most_buffers && buffer.capacity() * sizeof(Element) <= largest_bytes)
      spare_.push_back(std::move(buffer));
  }

private:
  static constexpr size_t most_buffers = 32;
  static constexpr size_t largest_bytes = 512 << 10;

  std::mutex lock_;
  std::vector<std::vector<Element>> spare_;
};

} // namespace earth::nodes
