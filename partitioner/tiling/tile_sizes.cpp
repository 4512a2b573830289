// A tile starts small and doubles along one hyperplane at a time, keeping its rows longest. It
// stops when it would outgrow the cache, leave too few tiles, or has work enough.
#include "tiling/tile_sizes.h"

#include "tiling/gains.h"
#include "tiling/natural_hyperplanes.h"

#include <algorithm>
#include <map>
#include <numeric>

namespace earth::tiling {
namespace {

constexpr long first_size = 8;
// Rows feed the vector lanes and the prefetcher, and each costs a loop's start.
constexpr long row_bias = 8;
// With nothing to reuse, all rows come from afar and each restarts the prefetcher. A summed-area
// table of 2000 x 2000 takes 1.37 times as long in rows of 512 as in whole ones, and 1.13 in 1024.
constexpr long row_bias_of_single_pass = 16;
constexpr long fewest_tiles_across = 4;
// Of a scalar tile. Vectors may bring that down to tens of microseconds, which still dwarfs a slot.
constexpr double ample_cycles = 2e6;

class sizer {
public:
  sizer(const nest &of, const isl::union_map &dependences,
        const std::vector<hyperplane> &hyperplanes)
      : index_(of.dominant(of.all())), dominant_(of.statements[index_]), hyperplanes_(hyperplanes),
        basis_(natural_hyperplanes(of, of.all())),
        row_bias_(find_gain(of, dependences) == gain::nothing ? row_bias_of_single_pass
                                                              : row_bias) {
    const isl::map self = dependences.extract_map(dominant_.domain.space().map_from_set());
    for (size_t level = 0; level < basis_.size(); ++level)
      steps_.push_back(direction_of(basis_, level, index_));
    row_step_ =
        *std::ranges::min_element(steps_.rbegin(), steps_.rend(), {}, [&](const direction &step) {
          return cost_as_innermost(dominant_, step, self);
        });
  }

  std::vector<long> choose(long cache_bytes) const {
    std::vector<long> sizes(hyperplanes_.size(), first_size);
    std::vector<size_t> growing(sizes.size());
    std::iota(growing.rbegin(), growing.rend(), 0);
    while (!growing.empty() && cycles(sizes) < ample_cycles) {
      const auto next = std::ranges::min_element(growing, {}, [&](size_t level) {
        return moves(level, row_step_) ? sizes[level] : sizes[level] * row_bias_;
      });
      sizes[*next] *= 2;
      if (bytes(sizes) > static_cast<double>(cache_bytes) || leaves_too_few(*next, sizes[*next])) {
        sizes[*next] /= 2;
        growing.erase(next);
      }
    }
    return sizes;
  }

private:
  bool moves(size_t level, const direction &step) const {
    return change_along(linear_part(hyperplanes_[level][index_]), step) != 0;
  }

  // How far a tile reaches in one of the natural directions.
  long extent(const direction &step, const std::vector<long> &sizes) const {
    size_t level = sizes.size();
    for (size_t each = sizes.size(); each-- > 0;)
      if (moves(each, step))
        level = each;
    return level < sizes.size() ? sizes[level] : std::ranges::min(sizes);
  }

  double cycles(const std::vector<long> &sizes) const {
    double total = dominant_.cycles;
    for (const direction &step : steps_)
      total *= static_cast<double>(extent(step, sizes));
    return total;
  }

  // Accesses that differ by constants, as a stencil's do, count once.
  double bytes(const std::vector<long> &sizes) const {
    std::map<std::pair<std::string, std::vector<linear_form>>, double> blocks;
    for (const access &touch : dominant_.accesses) {
      std::vector<linear_form> forms;
      for (unsigned position = 0; touch.subscripts && position < touch.subscripts->size();
           ++position)
        forms.push_back(linear_part(touch.subscripts->at(static_cast<int>(position))));
      double size = touch.bytes;
      for (const direction &step : steps_)
        if (std::ranges::any_of(forms, [&](auto &form) { return change_along(form, step) != 0; }))
          size *= static_cast<double>(extent(step, sizes));
      blocks[{touch.elements.range_tuple_id().name(), forms}] = size;
    }
    double total = 0;
    for (const auto &[block, size] : blocks)
      total += size;
    return total;
  }

  bool leaves_too_few(size_t level, long size) const {
    const isl::set values = dominant_.domain.apply(hyperplanes_[level][index_].as_map());
    // The last tile need not be full.
    return values.dim_max_val(0).sub(values.dim_min_val(0)).lt(size * (fewest_tiles_across - 1));
  }

  size_t index_;
  const statement &dominant_;
  const std::vector<hyperplane> &hyperplanes_;
  std::vector<hyperplane> basis_;
  long row_bias_;
  std::vector<direction> steps_;
  direction row_step_;
};

} // namespace

std::vector<long> choose_sizes(const nest &of, const isl::union_map &dependences,
                               const std::vector<hyperplane> &hyperplanes,
                               const size_limits &limits) {
  if (limits.fixed_size != 0 || hyperplanes.empty())
    return std::vector<long>(hyperplanes.size(), limits.fixed_size);
  return sizer(of, dependences, hyperplanes).choose(limits.cache_bytes);
}

} // namespace earth::tiling
