// After Allen and Kennedy, "Automatic Translation of FORTRAN Programs to Vector Form": statements
// that are in no cycle get loops of their own, which also takes guards out of the innermost loops.
// A cycle gets any natural loop that its dependences allow, but the best is saved for last.
//
// Where tiles are merged along a reduction, most of a tile's updates need nothing from the tile
// itself. That *bulk* runs first, in blocks, and the rest after it.
#include "tiling/body_schedule.h"

#include "tiling/components.h"
#include "tiling/natural_hyperplanes.h"
#include "tiling/register_blocks.h"
#include "tiling/tile_graph.h"

#include <algorithm>
#include <numeric>

namespace earth::tiling {
namespace {

constexpr long rows_in_wave = 8;

// What is left to order.
struct task {
  group members;
  isl::union_map dependences; // Those that the loops so far do not carry.
  std::vector<hyperplane> loops;
};

// Forwards or backwards, whichever the dependences allow.
std::optional<hyperplane> oriented(const hyperplane &along, const isl::union_map &dependences) {
  if (falling_pairs(dependences, as_function(along)).is_empty())
    return along;
  if (!rising_pairs(dependences, as_function(along)).is_empty())
    return std::nullopt;
  hyperplane backwards;
  for (const isl::aff &function : along)
    backwards.push_back(function.neg());
  return backwards;
}

isl::map on_itself(const statement &of, const task &left) {
  return left.dependences.extract_map(of.domain.space().map_from_set());
}

isl::schedule in_loop(const isl::schedule &body, const isl::multi_union_pw_aff &along) {
  return call(isl_schedule_insert_partial_schedule, body, along);
}

isl::schedule in_sequence(const std::vector<isl::schedule> &parts) {
  return std::accumulate(parts.begin() + 1, parts.end(), parts.front(),
                         [](const isl::schedule &first, const isl::schedule &second) {
                           return call(isl_schedule_sequence, first, second);
                         });
}

class body_scheduler {
public:
  body_scheduler(const nest &of, const isl::union_set &instances, bool is_relaxed)
      : nest_(of), instances_(instances), is_relaxed_(is_relaxed) {}

  isl::schedule schedule(const isl::union_map &dependences) const {
    group members = nest_.all();
    std::erase_if(members, [&](size_t index) { return instances_of({index}).is_empty(); });
    return distribute({members, dependences, {}});
  }

private:
  isl::union_set instances_of(const group &members) const {
    return instances_.intersect(nest_.instances(members).universe());
  }

  isl::schedule distribute(const task &left) const {
    std::vector<isl::set> pieces;
    pieces.reserve(left.members.size());
    for (const size_t index : left.members)
      pieces.push_back(instances_of({index}).as_set());
    std::vector<isl::schedule> parts;
    for (group members : ordered_components(pieces, left.dependences)) {
      for (size_t &member : members)
        member = left.members[member];
      const isl::union_set inside = instances_of(members);
      parts.push_back(
          enclose({members, left.dependences.intersect_domain(inside).intersect_range(inside),
                   left.loops}));
    }
    return in_sequence(parts);
  }

  bool still_moves(const hyperplane &along, const task &left, size_t index) const {
    std::vector<linear_form> fixed;
    fixed.reserve(left.loops.size());
    for (const hyperplane &loop : left.loops)
      fixed.push_back(linear_part(loop[index]));
    return find_direction(linear_part(along[index]), fixed, nest_.statements[index].depth())
        .has_value();
  }

  // The levels of the basis that need a loop yet, with the best innermost one last.
  std::vector<size_t> loops_to_come(const std::vector<hyperplane> &basis, const task &left) const {
    const size_t index = nest_.dominant(left.members);
    const statement &dominant = nest_.statements[index];
    const isl::map self = on_itself(dominant, left);
    std::vector<size_t> levels;
    for (size_t level = basis.size(); level-- > 0;)
      if (still_moves(basis[level], left, index))
        levels.push_back(level);
    const auto best = std::ranges::min_element(levels, {}, [&](size_t level) {
      return cost_as_innermost(dominant, direction_of(basis, level, index), self);
    });
    if (!levels.empty())
      std::rotate(levels.begin(), best, best + 1);
    std::ranges::reverse(levels);
    return levels;
  }

  isl::schedule enclose(const task &left) const {
    const std::vector<hyperplane> basis = natural_hyperplanes(nest_, left.members, is_relaxed_);
    const std::vector<size_t> levels = loops_to_come(basis, left);
    if (std::optional<isl::schedule> waves = in_waves(basis, levels, left))
      return *waves;
    for (const size_t level : levels)
      if (const std::optional<hyperplane> along = oriented(basis[level], left.dependences))
        return loop_along(*along, left, levels.size() == 1);
    const isl::schedule leaf = isl::schedule::from_domain(instances_of(left.members));
    if (levels.empty() && left.dependences.is_empty())
      return leaf;
    return in_loop(leaf, nest_.program_order().as_multi_union_pw_aff());
  }

  // Where the innermost loop would wait for a floating-point result in every iteration, a few rows
  // advance together, each one step behind the last.
  std::optional<isl::schedule> in_waves(const std::vector<hyperplane> &basis,
                                        const std::vector<size_t> &levels, const task &left) const {
    const size_t index = left.members.front();
    const statement &only = nest_.statements[index];
    if (levels.size() != 2 || left.members.size() != 1 || !only.is_floating_point ||
        !has_recurrence(direction_of(basis, levels[1], index), on_itself(only, left)))
      return std::nullopt;
    const std::optional<hyperplane> rows = oriented(basis[levels[0]], left.dependences);
    const std::optional<hyperplane> columns = oriented(basis[levels[1]], left.dependences);
    if (!rows || !columns)
      return std::nullopt;
    const isl::union_pw_aff row = as_function(*rows);
    const isl::schedule strip =
        in_loop(in_loop(isl::schedule::from_domain(instances_of(left.members)), row),
                row.add(as_function(*columns)));
    return in_loop(strip, cut_along(*rows, rows_in_wave).coordinate);
  }

  isl::schedule loop_along(const hyperplane &along, task left, bool is_innermost) const {
    const bool is_independent = is_innermost && has_independent_turns(left);
    left.dependences = level_pairs(left.dependences, as_function(along));
    left.loops.push_back(along);
    const isl::schedule loop = in_loop(distribute(left), as_function(along));
    return is_independent ? loop.root().child(0).insert_mark(independent_mark).schedule() : loop;
  }

  // Relaxed dependences do not show two updates of one element.
  bool has_independent_turns(const task &left) const {
    if (left.members.size() != 1 || !left.dependences.is_empty())
      return false;
    const statement &only = nest_.statements[left.members.front()];
    if (!only.has_updates())
      return true;
    const isl::union_map writes = only.first_write()->elements;
    isl::union_map meeting = writes.apply_range(writes.reverse());
    for (const hyperplane &loop : left.loops)
      meeting = level_pairs(meeting, as_function(loop));
    return meeting.is_subset(only.domain.identity());
  }

  const nest &nest_;
  isl::union_set instances_;
  bool is_relaxed_;
};

class phase_planner {
public:
  phase_planner(const tiled_nest &of, const isl::union_set &tile, bool is_relaxed)
      : nest_(of.code), tiles_(of.tiles), is_relaxed_(is_relaxed), left_(tile),
        inside_((is_relaxed ? find_relaxed_dependences(of.code) : of.dependences)
                    .intersect_domain(tile)
                    .intersect_range(tile)
                    .coalesce()) {}

  isl::schedule whole() {
    add_phase(left_);
    return in_sequence(phases_);
  }

  isl::schedule bulk_first() {
    const size_t dominant = nest_.dominant(nest_.all());
    for (const size_t index : nest_.all())
      if (const isl::union_set first = left_of(index);
          index != dominant && inside_.intersect_range(first).is_empty())
        add_phase(first);
    if (add_phase(left_of(dominant).subtract(inside_.range()))) {
      const long size = std::ranges::max(tiles_.levels, {}, &level::size).size;
      for (const hyperplane &along : tiles_.merged)
        phases_.back() = in_loop(phases_.back(), cut_along(along, size).coordinate);
    }
    return whole();
  }

private:
  isl::union_set left_of(size_t index) const {
    return left_.intersect(nest_.instances({index}).universe());
  }

  bool add_phase(isl::union_set instances) {
    instances = instances.coalesce();
    if (instances.is_empty())
      return false;
    phases_.push_back(body_scheduler(nest_, instances, is_relaxed_).schedule(inside_));
    left_ = left_.subtract(instances);
    inside_ = inside_.subtract_domain(instances).coalesce();
    return true;
  }

  const nest &nest_;
  const tiling &tiles_;
  bool is_relaxed_;
  isl::union_set left_;
  isl::union_map inside_; // Among what is left.
  std::vector<isl::schedule> phases_;
};

} // namespace

tile_body generate_body(const tiled_nest &of) {
  const isl::union_map tile_of = of.tiles.tile_of(of.code).intersect_params(of.code.context);
  const isl::set tiles = tile_of.range().as_set();
  const isl::multi_id coordinates = numbered_ids(tiles.space(), tile_parameter);
  const isl::union_set tile = tile_of.bind_range(coordinates).coalesce();
  const bool has_bulk = !of.tiles.merged.empty() && of.code.dominant().has_updates();
  phase_planner phases(of, tile, has_bulk);
  const isl::schedule order = has_bulk ? phases.bulk_first() : phases.whole();
  const std::optional<plain_tiles> plain = block_for_registers(of, tile);
  const isl::set context =
      tiles.unshifted_simple_hull().bind(coordinates).intersect(of.code.context);
  const isl::ast_build build = isl::ast_build::from_context(context);
  tile_body body{.code = build.node_from(order), .reorders_updates = has_bulk};
  if (plain)
    body.plain = {build.expr_from(plain->tiles), build.node_from(plain->order)};
  return body;
}

} // namespace earth::tiling
