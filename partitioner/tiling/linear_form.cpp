#include "tiling/linear_form.h"

#include <algorithm>
#include <numeric>

namespace earth::tiling {
namespace {

constexpr long longest_step = 2;

// Counts through all short steps, as an odometer does.
bool advance(direction &step, unsigned depth) {
  for (unsigned counter = 0; counter < depth; ++counter) {
    if (++step[counter] <= longest_step)
      return true;
    step[counter] = -longest_step;
  }
  return false;
}

} // namespace

linear_form linear_part(const isl::aff &of) {
  linear_form form(of.domain().tuple_dim());
  for (size_t counter = 0; counter < form.size(); ++counter)
    form[counter] =
        isl::manage(isl_aff_get_coefficient_val(of.get(), isl_dim_in, static_cast<int>(counter)))
            .num_si();
  return form;
}

long change_along(const linear_form &form, const direction &step) {
  return std::inner_product(form.begin(), form.end(), step.begin(), 0L);
}

unsigned reach_of(const linear_form &form) {
  const auto last = std::find_if(form.rbegin(), form.rend(), [](long each) { return each != 0; });
  return static_cast<unsigned>(form.rend() - last);
}

std::optional<direction> find_direction(const linear_form &moved,
                                        const std::vector<linear_form> &fixed, unsigned depth) {
  direction step(moved.size());
  std::fill_n(step.begin(), depth, -longest_step);
  const auto is_kept = [&](const linear_form &form) { return change_along(form, step) == 0; };
  do {
    if (change_along(moved, step) == 1 && std::ranges::all_of(fixed, is_kept))
      return step;
  } while (advance(step, depth));
  return std::nullopt;
}

std::string describe(const linear_form &form) {
  std::string text;
  for (size_t counter = 0; counter < form.size(); ++counter) {
    const long factor = form[counter];
    if (factor == 0)
      continue;
    if (!text.empty())
      text += factor < 0 ? " - " : " + ";
    else if (factor < 0)
      text += "-";
    if (std::abs(factor) != 1)
      text += std::to_string(std::abs(factor)) + "*";
    text += "L" + std::to_string(counter + 1);
  }
  return text.empty() ? "0" : text;
}

} // namespace earth::tiling
