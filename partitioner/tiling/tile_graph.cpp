#include "tiling/tile_graph.h"

#include "tiling/cycle_check.h"

#include <map>

namespace earth::tiling {
namespace {

constexpr long tiles_across_sample = 4;

// Scanning the pieces one after another is much quicker to generate than scanning their union.
isl::ast_node scan(const std::vector<isl::set> &pieces, const isl::set &context) {
  isl::union_map order = isl::union_map::empty(context.ctx());
  for (size_t index = 0; index < pieces.size(); ++index) {
    const isl::space space = pieces[index].space();
    order = order.unite(isl::multi_aff(constant(space, static_cast<long>(index)))
                            .flat_range_product(space.identity_multi_aff_on_domain())
                            .as_map()
                            .intersect_domain(pieces[index])
                            .set_domain_tuple("piece" + std::to_string(index)));
  }
  return isl::ast_build::from_context(context).node_from_schedule_map(order);
}

isl::set fix_parameters(const isl::set &tiles, const isl::set &context) {
  isl::set wanted = context.intersect(tiles.params());
  const isl::space space = tiles.space();
  const isl::set spans = call(isl_map_from_domain_and_range, tiles, tiles).deltas();
  for (unsigned level = 0; level < tiles.tuple_dim(); ++level) {
    const isl::set wide = coordinate(space, level).ge_set(constant(space, tiles_across_sample - 1));
    if (const isl::set narrowed = wanted.intersect(spans.intersect(wide).params());
        !narrowed.is_empty())
      wanted = narrowed;
  }
  return wanted.sample_point();
}

isl::set corner_of(isl::set tiles) {
  for (unsigned level = 0; level < tiles.tuple_dim(); ++level) {
    const isl::aff position = coordinate(tiles.space(), level);
    const long first = tiles.min_val(position).num_si();
    tiles = tiles.intersect(position.lt_set(constant(tiles.space(), first + tiles_across_sample)));
  }
  return tiles;
}

} // namespace

tile_graph::tile_graph(const tiled_nest &of) : nest_(of) {
  const isl::union_map tile_of = of.tiles.tile_of(of.code).intersect_params(of.code.context);
  tiles_ = tile_of.range().as_set().coalesce();
  edges_ = tile_dependences(of.dependences, tile_of);
}

isl::ast_node tile_graph::list_tiles() const { return scan({tiles_}, nest_.code.context); }

isl::ast_node tile_graph::list_successors() const {
  const isl::multi_id tile = numbered_ids(tiles_.space(), tile_parameter);
  std::vector<isl::set> pieces;
  edges_.bind_domain(tile).foreach_basic_set(
      [&](const isl::basic_set &piece) { pieces.emplace_back(piece); });
  return scan(pieces, tiles_.unshifted_simple_hull().bind(tile).intersect(nest_.code.context));
}

plan_request tile_graph::small_instance() const {
  const isl::set parameters = fix_parameters(tiles_, nest_.code.context);
  const isl::set shown = corner_of(tiles_.intersect_params(parameters).project_out_all_params());
  const double cycles = nest_.cycles();
  std::map<std::vector<long>, size_t> numbers;
  shown.foreach_point([&](const isl::point &tile) { numbers[coordinates_of(tile)] = 0; });
  plan_request graph;
  for (auto &[coordinates, number] : numbers) {
    std::string name = "tile";
    for (const long value : coordinates)
      name += " " + std::to_string(value);
    number = graph.nodes.size();
    graph.nodes.push_back({name, cycles, 0});
  }
  const isl::map edges = edges_.intersect_params(parameters).project_out_all_params();
  edges.intersect_domain(shown).intersect_range(shown).wrap().flatten().foreach_point(
      [&](const isl::point &edge) {
        const std::vector<long> ends = coordinates_of(edge);
        const auto middle = ends.begin() + shown.tuple_dim();
        graph.edges.emplace_back(numbers.at({ends.begin(), middle}),
                                 numbers.at({middle, ends.end()}));
      });
  return graph;
}

} // namespace earth::tiling
