#include "tiling/register_blocks.h"

#include "tiling/body_schedule.h"
#include "tiling/natural_hyperplanes.h"

#include <algorithm>

namespace earth::tiling {
namespace {

// Sixteen factors and four rows of each operand fit the registers of AVX-512.
constexpr long block_size = 4;
constexpr double longest_update = 16; // In cycles. A longer one would not wait for its loads.

struct block_levels {
  level row, column, term;
};

bool is_forwards(const direction &step) { return step > direction(step.size()); }

std::optional<block_levels> find_levels(const tiled_nest &of, size_t index) {
  const statement &update = of.code.statements[index];
  const access *write = update.first_write();
  std::vector<level> cuts = of.tiles.levels;
  std::erase_if(cuts, [](const level &each) { return each.along.empty(); });
  if (cuts.size() != 3 || update.depth() != 3 || update.turns != turn_order::forwards ||
      update.cycles > longest_update ||
      std::ranges::count_if(update.accesses, &access::writes) != 1 || !write->is_certain ||
      !write->subscripts || write->subscripts->size() != 2)
    return std::nullopt;
  const std::vector<hyperplane> basis{cuts[0].along, cuts[1].along, cuts[2].along};
  std::optional<level> row, column, term;
  for (size_t each = 0; each < cuts.size(); ++each) {
    const direction step = direction_of(basis, each, index);
    const auto moves = [&](int position) {
      return change_along(linear_part(write->subscripts->at(position)), step) != 0;
    };
    if (!moves(0) && moves(1))
      column = cuts[each];
    else if (moves(0) != moves(1) && cuts[each].size % block_size == 0 && !row)
      row = cuts[each];
    else if (!moves(0) && !moves(1) && is_forwards(step) && cuts[each].size % block_size == 0)
      term = cuts[each];
  }
  return row && column && term ? std::optional<block_levels>({*row, *column, *term}) : std::nullopt;
}

// Tiles, as parameters.
isl::set reading_what_they_write(const statement &update, const isl::set &inside) {
  const isl::map &written = update.first_write()->elements;
  isl::set found = isl::set::empty(inside.space().params());
  for (const access &touch : update.accesses)
    if (touch.elements.range_tuple_id().name() == written.range_tuple_id().name() &&
        !touch.elements.is_equal(written))
      found = found.unite(inside.apply(touch.elements).intersect(inside.apply(written)).params());
  return found;
}

// The same columns, with every row and term that the tile has room for.
isl::set filled_out(const block_levels &levels, size_t index, const isl::set &inside) {
  const auto alike = [](const isl::map &function) {
    return function.apply_range(function.reverse());
  };
  const isl::map same_line =
      alike(levels.column.along[index].as_map())
          .intersect(alike(levels.row.along[index].scale_down(levels.row.size).floor().as_map()))
          .intersect(alike(levels.term.along[index].scale_down(levels.term.size).floor().as_map()));
  return inside.apply(same_line);
}

isl::schedule_node in_loop(const isl::schedule_node &body, const isl::union_pw_aff &along) {
  return body.insert_partial_schedule(isl::multi_union_pw_aff(along));
}

isl::schedule_node unrolled(const isl::schedule_node &body, const level &along) {
  return in_loop(body, as_function(along.along))
      .as<isl::schedule_node_band>()
      .member_set_ast_loop_unroll(0);
}

} // namespace

std::optional<plain_tiles> block_for_registers(const tiled_nest &of, const isl::union_set &tile) {
  const size_t index = of.code.dominant(of.code.all());
  const statement &update = of.code.statements[index];
  const std::optional<block_levels> levels = find_levels(of, index);
  if (!levels)
    return std::nullopt;
  const isl::set inside = tile.extract_set(update.domain.space());
  const isl::set full = filled_out(*levels, index, inside).coalesce();
  const isl::set others = call(isl_union_set_params, tile.subtract(inside))
                              .unite(reading_what_they_write(update, inside))
                              .unite(full.subtract(inside).params());
  const isl::set plain = inside.params().subtract(others).coalesce();
  if (plain.is_empty())
    return std::nullopt;
  isl::schedule_node body = isl::schedule::from_domain(full).root().child(0);
  body = unrolled(unrolled(body, levels->term), levels->row);
  body = in_loop(body, as_function(levels->column.along)).insert_mark(plain_mark);
  for (const level &blocked : {levels->term, levels->row})
    body = in_loop(body, cut_along(blocked.along, block_size).coordinate);
  return plain_tiles{plain, body.schedule()};
}

} // namespace earth::tiling
