#include "tiling/dependences.h"

#include <algorithm>
#include <functional>
#include <map>
#include <set>

namespace earth::tiling {
namespace {

isl::union_map accesses_where(const nest &of, const std::function<bool(const access &)> &wanted) {
  isl::union_map found = isl::union_map::empty(of.context.ctx());
  for (const statement &each : of.statements)
    for (const access &touch : each.accesses)
      if (wanted(touch))
        found = found.unite(touch.elements);
  return found;
}

// Leads to each sink from the sources since the last of the `kills`, and from that one.
isl::union_map since_last_kill(const nest &of, const isl::union_map &sinks,
                               const isl::union_map &sources, const isl::union_map &kills) {
  return isl::union_access_info(sinks)
      .set_must_source(kills)
      .set_may_source(sources.subtract(kills))
      .set_schedule_map(of.program_order())
      .compute_flow()
      .may_dependence();
}

} // namespace

dependences find_dependences(const nest &of) {
  const isl::union_map reads =
      accesses_where(of, [](const access &touch) { return !touch.writes || touch.update != 0; });
  const isl::union_map writes = accesses_where(of, &access::writes);
  const isl::union_map kills =
      accesses_where(of, [](const access &touch) { return touch.writes && touch.is_certain; });
  const isl::union_map flow = since_last_kill(of, reads, writes, kills).coalesce();
  return {flow, flow.unite(since_last_kill(of, writes, reads.unite(writes), kills)).coalesce()};
}

isl::union_map find_relaxed_dependences(const nest &of) {
  const isl::union_map kills = accesses_where(of, [](const access &touch) {
    return touch.writes && touch.is_certain && touch.update == 0;
  });
  isl::union_map found = since_last_kill(of, accesses_where(of, std::not_fn(&access::writes)),
                                         accesses_where(of, &access::writes), kills);
  std::set<int> operators;
  for (const statement &each : of.statements)
    for (const access &touch : each.accesses)
      operators.insert(touch.update);
  for (const int update : operators) {
    const auto is_sink = [&](const access &touch) {
      return touch.writes && touch.update == update;
    };
    const auto is_source = [&](const access &touch) { return update == 0 || !is_sink(touch); };
    found = found.unite(
        since_last_kill(of, accesses_where(of, is_sink), accesses_where(of, is_source), kills));
  }
  return found.coalesce();
}

bool is_carried_by_all_loops(const nest &of, const isl::union_map &pairs, unsigned counter) {
  isl::union_map inside = pairs;
  for (unsigned outer = 0; outer < counter; ++outer)
    inside = level_pairs(inside, as_function(of.loop(outer)));
  const isl::union_map carried = rising_pairs(inside, as_function(of.loop(counter)));
  std::map<int, group> loops;
  for (const size_t index : of.all())
    if (of.statements[index].depth() > counter)
      loops[of.statements[index].path[counter]].push_back(index);
  return std::ranges::none_of(loops, [&](const auto &loop) {
    const isl::union_set members = of.instances(loop.second);
    return carried.intersect_domain(members).intersect_range(members).is_empty();
  });
}

isl::union_map level_pairs(const isl::union_map &pairs, const isl::union_pw_aff &along) {
  return pairs.eq_at(isl::multi_union_pw_aff(along));
}

isl::union_map rising_pairs(const isl::union_map &pairs, const isl::union_pw_aff &along) {
  return call(isl_union_map_lex_lt_at_multi_union_pw_aff, pairs, isl::multi_union_pw_aff(along));
}

isl::union_map falling_pairs(const isl::union_map &pairs, const isl::union_pw_aff &along) {
  return call(isl_union_map_lex_gt_at_multi_union_pw_aff, pairs, isl::multi_union_pw_aff(along));
}

} // namespace earth::tiling
