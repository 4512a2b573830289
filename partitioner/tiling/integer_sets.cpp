#include "tiling/integer_sets.h"

#include <isl/options.h>

#include <condition_variable>
#include <cstdio>

// Debian's libisl.a is compiled for executables, which have their own copy of `stderr`. The linker
// sends it to this one, so that it can go into a shared object.
// NOLINTBEGIN(bugprone-reserved-identifier)
extern "C" {
extern FILE *__real_stderr;
[[gnu::visibility("hidden")]] FILE *__wrap_stderr = __real_stderr;
}
// NOLINTEND(bugprone-reserved-identifier)

namespace earth::tiling {
namespace {

constexpr std::chrono::seconds longest_session{20};

} // namespace

isl_session::isl_session(unsigned long most_operations) : context_(isl_ctx_alloc(), isl_ctx_free) {
  isl_options_set_on_error(context_.get(), ISL_ON_ERROR_CONTINUE);
  isl_ctx_set_max_operations(context_.get(), most_operations);
  if (most_operations == 0)
    return;
  watchdog_ = std::jthread([this](const std::stop_token &ended) {
    std::mutex unshared;
    std::unique_lock lock(unshared);
    std::condition_variable_any().wait_for(lock, ended, longest_session, [] { return false; });
    if (!ended.stop_requested())
      isl_ctx_abort(context_.get());
  });
}

void isl_session::lift_cap() {
  watchdog_ = {};
  isl_ctx_set_max_operations(context_.get(), 0);
}

bool isl_session::has_reached_cap() const {
  isl_val *probe = isl_val_zero(context_.get()); // An allocation counts as an operation.
  isl_val_free(probe);
  return probe == nullptr;
}

isl::aff coordinate(const isl::space &of_set, unsigned position) {
  return of_set.identity_multi_aff_on_domain().at(static_cast<int>(position));
}

isl::aff constant(const isl::space &of_set, long value) {
  return of_set.zero_aff_on_domain().add_constant(value);
}

isl::map same_prefix(const isl::space &of_set, unsigned count) {
  isl::map pairs = of_set.map_from_set().universe_map();
  for (unsigned position = 0; position < count; ++position)
    pairs = call(isl_map_equate, pairs, isl_dim_in, position, isl_dim_out, position);
  return pairs;
}

isl::multi_id numbered_ids(const isl::space &of_set, const std::string &prefix) {
  isl::id_list ids(of_set.ctx(), 0);
  for (unsigned position = 0; position < of_set.universe_set().tuple_dim(); ++position)
    ids = ids.add(call(isl_id_alloc, of_set.ctx().get(),
                       (prefix + std::to_string(position)).c_str(), nullptr));
  return of_set.multi_id(ids);
}

std::vector<long> coordinates_of(const isl::point &point) {
  const isl::multi_val values = point.multi_val();
  std::vector<long> coordinates(values.size());
  for (size_t position = 0; position < coordinates.size(); ++position)
    coordinates[position] = values.at(static_cast<int>(position)).num_si();
  return coordinates;
}

} // namespace earth::tiling
