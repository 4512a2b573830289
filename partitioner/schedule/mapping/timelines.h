// The idle time of a group of like resources: the cores, the GPUs, or the bus alone.
#pragma once

#include <array>
#include <cstdint>
#include <vector>

namespace earth::mapping {

// Every operation takes O(log gaps) on average, however many resources there are.
class timelines {
public:
  struct slot {
    std::uint32_t resource = 0;
    double start = 0;
    std::uint32_t gap = 0;
  };

  explicit timelines(std::uint32_t resources);

  // The first slot of that length, from `ready` on.
  [[nodiscard]] slot earliest_on(std::uint32_t resource, double ready, double length) const;
  // Of resources that are idle at `ready`, it takes the one that has been so for the least time.
  [[nodiscard]] slot earliest_on_any(double ready, double length) const;
  void occupy(const slot &found, double length);

private:
  // Each gap is in the tree of its resource, and in the tree of all.
  enum tree : std::uint8_t { own, all };

  struct links {
    std::uint32_t left = 0;
    std::uint32_t right = 0;
    // Over the subtree.
    double latest_end = -1;
    double longest = -1;
  };

  struct gap {
    double start = 0;
    double end = 0;
    std::uint32_t resource = 0;
    std::uint32_t priority = 0;
    std::array<links, 2> in = {};
  };

  void add(std::uint32_t resource, double start, double end);
  [[nodiscard]] bool precedes(std::uint32_t first, std::uint32_t second) const;
  void summarise(tree which, std::uint32_t node);
  void refresh(tree which, std::uint32_t root, std::uint32_t changed);
  [[nodiscard]] std::uint32_t insert(tree which, std::uint32_t root, std::uint32_t added);
  [[nodiscard]] slot earliest(tree which, std::uint32_t root, double ready, double length) const;
  [[nodiscard]] std::uint32_t last_around(tree which, std::uint32_t root, double start,
                                          double end) const;
  [[nodiscard]] std::uint32_t first_after(tree which, std::uint32_t root, double ready,
                                          double length) const;

  // The first stands for none.
  std::vector<gap> gaps_ = {{}};
  std::vector<std::uint32_t> own_roots_;
  std::uint32_t all_root_ = 0;
};

} // namespace earth::mapping
