#include "tiling/natural_hyperplanes.h"

#include <algorithm>

namespace earth::tiling {
namespace {

// An access across rows is a gather or a scatter, and a recurrence also leaves the lanes empty.
constexpr double cycles_across_rows = 1;
constexpr double cycles_of_recurrence = 2.5;
constexpr double cycles_of_reduction = 0.25;

struct axis {
  isl::aff function;
  int written_subscript = -1; // Its position, if it is one.
};

std::vector<axis> candidate_axes(const statement &of) {
  std::vector<axis> candidates;
  const auto add_subscripts = [&](const access &touch, bool is_written) {
    for (int position = 0; touch.subscripts && position < int(touch.subscripts->size()); ++position)
      if (const isl::aff subscript = touch.subscripts->at(position); !subscript.involves_locals())
        candidates.push_back({subscript, is_written ? position : -1});
  };
  if (const access *write = of.first_write())
    add_subscripts(*write, true);
  for (const access &touch : of.accesses)
    add_subscripts(touch, false);
  for (unsigned counter = 0; counter < of.depth(); ++counter)
    candidates.push_back({coordinate(of.domain.space(), counter)});
  return candidates;
}

bool has_directions(const std::vector<linear_form> &forms, unsigned depth) {
  for (size_t moved = 0; moved < forms.size(); ++moved) {
    std::vector<linear_form> others = forms;
    others.erase(others.begin() + static_cast<long>(moved));
    if (!find_direction(forms[moved], others, depth))
      return false;
  }
  return true;
}

std::vector<axis> own_axes(const statement &of) {
  const std::vector<axis> candidates = candidate_axes(of);
  std::vector<axis> axes;
  std::vector<linear_form> forms;
  for (const axis &candidate : candidates) {
    linear_form form = linear_part(candidate.function);
    if (!find_direction(form, forms, of.depth()))
      continue;
    axes.push_back(candidate);
    forms.push_back(std::move(form));
  }
  if (axes.size() != of.depth() || !has_directions(forms, of.depth()))
    axes.assign(candidates.end() - of.depth(), candidates.end());
  std::vector<axis> outermost_first;
  for (unsigned reach = 1; reach <= of.depth(); ++reach)
    std::ranges::copy_if(axes, std::back_inserter(outermost_first), [&](const axis &each) {
      return reach_of(linear_part(each.function)) == reach;
    });
  return outermost_first;
}

std::optional<isl::aff> matching_axis(const axis &wanted, const statement &dominant,
                                      const statement &other) {
  if (reach_of(linear_part(wanted.function)) <= other.loops_shared_with(dominant))
    return call(isl_aff_set_tuple_id, wanted.function, isl_dim_in, other.name());
  const access *write = other.first_write();
  if (wanted.written_subscript < 0 || write == nullptr || !write->subscripts ||
      write->elements.range_tuple_id().name() !=
          dominant.first_write()->elements.range_tuple_id().name())
    return std::nullopt;
  return write->subscripts->at(wanted.written_subscript);
}

// A statement that lacks a loop goes just before that loop's first iteration, or after its last.
isl::aff place_at_end(const axis &wanted, const statement &dominant, const statement &other,
                      bool is_after) {
  const isl::space space = other.domain.space();
  const isl::map beside = same_prefix(space, other.loops_shared_with(dominant))
                              .set_range_tuple(dominant.name())
                              .intersect_range(dominant.domain)
                              .intersect_domain(other.domain);
  const linear_form form = linear_part(wanted.function);
  const long beyond = (form[reach_of(form) - 1] > 0) == is_after ? 1 : -1;
  const isl::map coordinates = beside.apply_range(wanted.function.as_map());
  isl::aff found = constant(space, 0);
  (beyond > 0 ? coordinates.lexmax_pw_multi_aff() : coordinates.lexmin_pw_multi_aff())
      .foreach_piece([&](const isl::set &, const isl::multi_aff &end) {
        found = end.at(0).add_constant(is_after ? beyond : 0);
      });
  return found;
}

std::vector<isl::aff> align(const std::vector<axis> &axes, const statement &dominant,
                            const statement &other, bool is_after) {
  std::vector<std::optional<isl::aff>> matches;
  std::vector<linear_form> used;
  for (const axis &wanted : axes)
    if (const auto &match = matches.emplace_back(matching_axis(wanted, dominant, other)))
      used.push_back(linear_part(*match));
  const std::vector<axis> own = own_axes(other);
  std::vector<isl::aff> aligned;
  for (size_t level = 0; level < axes.size(); ++level) {
    if (const std::optional<isl::aff> &match = matches[level]) {
      aligned.push_back(*match);
      continue;
    }
    const auto unused = std::ranges::find_if(own, [&](const axis &each) {
      return find_direction(linear_part(each.function), used, other.depth()).has_value();
    });
    aligned.push_back(unused != own.end() ? unused->function
                                          : place_at_end(axes[level], dominant, other, is_after));
    used.push_back(linear_part(aligned.back()));
  }
  return aligned;
}

} // namespace

std::vector<hyperplane> natural_hyperplanes(const nest &of, const group &members,
                                            bool reorders_updates) {
  const statement &dominant = of.statements[of.dominant(members)];
  const std::vector<axis> axes = own_axes(dominant);
  hyperplane zero;
  for (const statement &each : of.statements)
    zero.push_back(constant(each.domain.space(), 0));
  std::vector<hyperplane> basis(axes.size(), zero);
  for (const size_t index : members) {
    const statement &other = of.statements[index];
    const std::vector<isl::aff> aligned =
        align(axes, dominant, other,
              other.path > dominant.path || (reorders_updates && other.has_updates()));
    for (size_t level = 0; level < axes.size(); ++level)
      basis[level][index] = aligned[level];
  }
  return basis;
}

direction direction_of(const std::vector<hyperplane> &basis, size_t level, size_t index) {
  std::vector<linear_form> others;
  for (size_t other = 0; other < basis.size(); ++other)
    if (other != level)
      others.push_back(linear_part(basis[other][index]));
  const linear_form moved = linear_part(basis[level][index]);
  return find_direction(moved, others, static_cast<unsigned>(basis.size()))
      .value_or(direction(moved.size()));
}

bool has_recurrence(const direction &step, const isl::map &self) {
  const isl::space line = self.space().params().add_unnamed_tuple(1);
  isl::multi_aff multiples = coordinate(line, 0).scale(step.front());
  for (size_t counter = 1; counter < step.size(); ++counter)
    multiples = multiples.flat_range_product(coordinate(line, 0).scale(step[counter]));
  return !self.deltas().is_disjoint(
      multiples.set_range_tuple(self.range_tuple_id()).as_map().range());
}

double cost_as_innermost(const statement &of, const direction &step, const isl::map &self) {
  double cycles = has_recurrence(step, self) ? cycles_of_recurrence : 0;
  for (const access &touch : of.accesses) {
    if (!touch.subscripts)
      continue;
    const int last = static_cast<int>(touch.subscripts->size()) - 1;
    const auto change = [&](int position) {
      return change_along(linear_part(touch.subscripts->at(position)), step);
    };
    bool crosses_rows = false;
    for (int position = 0; position < last; ++position)
      crosses_rows |= change(position) != 0;
    if (crosses_rows)
      cycles += touch.writes ? 2 * cycles_across_rows : cycles_across_rows;
    else if (touch.update != 0 && change(last) == 0)
      cycles += cycles_of_reduction;
  }
  return cycles;
}

} // namespace earth::tiling
