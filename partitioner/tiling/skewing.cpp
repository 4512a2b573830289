#include "tiling/skewing.h"

#include <isl/constraint.h>
#include <isl/schedule.h>

namespace earth::tiling {
namespace {

// Without bounds the scheduler's integer programs can be slow, and their solutions are of no use.
constexpr int largest_coefficient = 4;
constexpr int largest_shift = 16;

// Its operations are on numbers that may grow without bound, so it gets few.
constexpr unsigned long most_operations = 300'000;

bool is_large(isl_val *taken) {
  const bool is_over = isl_val_gt_si(taken, 2L * largest_shift) == isl_bool_true;
  isl_val_free(taken);
  return is_over;
}

// The ends of loops are of no help, and are what makes those numbers grow. Leaving them out only
// adds dependences.
isl::union_map without_far_bounds(const isl::union_map &dependences) {
  isl::union_map wider = isl::union_map::empty(dependences.ctx());
  const auto add_unless_far = [](isl_constraint *given, void *to) {
    const bool is_far = isl_constraint_is_equality(given) == isl_bool_false &&
                        is_large(isl_constraint_get_constant_val(given));
    auto &piece = *static_cast<isl_basic_map **>(to);
    if (is_far)
      isl_constraint_free(given);
    else
      piece = isl_basic_map_add_constraint(piece, given);
    return isl_stat_ok;
  };
  dependences.foreach_map([&](const isl::map &pairs) {
    call(isl_map_compute_divs, pairs).foreach_basic_map([&](const isl::basic_map &piece) {
      isl_basic_map *kept = isl_basic_map_universe(pairs.space().release());
      if (isl_basic_map_foreach_constraint(piece.get(), add_unless_far,
                                           static_cast<void *>(&kept)) != isl_stat_ok)
        kept = isl_basic_map_free(kept);
      wider = wider.unite(isl::manage(kept));
    });
  });
  return wider.coalesce();
}

isl::schedule schedule_with_isl(const nest &of, const isl::union_map &dependences) {
  isl_ctx *context = of.context.ctx().get();
  isl_options_set_schedule_max_coefficient(context, largest_coefficient);
  isl_options_set_schedule_max_constant_term(context, largest_shift);
  isl_options_set_schedule_maximize_band_depth(context, 1);
  isl_options_set_schedule_whole_component(context, 1);
  return isl::schedule_constraints::on_domain(of.instances())
      .set_validity(dependences)
      .set_proximity(dependences)
      .compute_schedule();
}

class band_reader {
public:
  explicit band_reader(const nest &of) : nest_(of) {
    for (const statement &each : of.statements)
      zero_.push_back(constant(each.domain.space(), 0));
    parts_ = zero_;
  }

  band read(const isl::schedule &from) {
    read_part(from.root().child(0));
    return {part_count_ > 1 ? std::optional(parts_) : std::nullopt, hyperplanes_};
  }

private:
  void read_part(const isl::schedule_node &node) {
    if (node.isa<isl::schedule_node_sequence>() || node.isa<isl::schedule_node_set>()) {
      for (unsigned child = 0; child < node.n_children(); ++child)
        read_part(node.child(static_cast<int>(child)).child(0));
      return;
    }
    const isl::union_set members = isl::manage(isl_schedule_node_get_domain(node.get()));
    for (size_t index = 0; index < zero_.size(); ++index) {
      if (members.is_disjoint(nest_.statements[index].domain))
        continue;
      parts_[index] = zero_[index].add_constant(part_count_);
      if (node.isa<isl::schedule_node_band>())
        read_hyperplanes(node.as<isl::schedule_node_band>().partial_schedule(), index);
    }
    ++part_count_;
  }

  void read_hyperplanes(const isl::multi_union_pw_aff &members, size_t index) {
    hyperplanes_.resize(std::max<size_t>(hyperplanes_.size(), members.size()), zero_);
    const isl::space space = nest_.statements[index].domain.space();
    for (unsigned level = 0; level < members.size(); ++level)
      members.at(static_cast<int>(level))
          .extract_pw_multi_aff(space.add_unnamed_tuple(1))
          .foreach_piece([&](const isl::set &, const isl::multi_aff &function) {
            hyperplanes_[level][index] = function.at(0);
          });
  }

  const nest &nest_;
  hyperplane zero_;
  hyperplane parts_;
  long part_count_ = 0;
  std::vector<hyperplane> hyperplanes_;
};

} // namespace

band find_band(const nest &of, const isl::union_map &dependences) {
  const isl::union_map wider = without_far_bounds(dependences);
  const std::optional<isl::schedule> found = within_operations(
      of.context.ctx(), most_operations, [&] { return schedule_with_isl(of, wider); });
  return found ? band_reader(of).read(*found) : band();
}

} // namespace earth::tiling
