// isl, through its C++ interface. That throws isl::exception on any error, and once the cap on
// operations is reached.
#pragma once

#include <isl/cpp.h>

#include <thread>
#include <vector>

namespace earth::tiling {

// It must outlive every isl object that is made with it.
class isl_session {
public:
  explicit isl_session(unsigned long most_operations);

  isl::ctx context() const { return context_.get(); }
  void lift_cap();
  // Whether the error that has been thrown came of the cap.
  bool has_reached_cap() const;

private:
  std::unique_ptr<isl_ctx, decltype(&isl_ctx_free)> context_;
  // An operation on huge numbers can take any time, so this ends what the cap does not.
  std::jthread watchdog_;
};

// Gives `work` a cap of its own, and afterwards starts the session's count again. Empty if it
// fails.
template <class Work>
std::optional<std::invoke_result_t<Work>> within_operations(isl::ctx context, unsigned long most,
                                                            Work work) {
  const unsigned long usual = isl_ctx_get_max_operations(context.get());
  const auto start_count = [&](unsigned long cap) {
    isl_ctx_reset_operations(context.get());
    isl_ctx_set_max_operations(context.get(), cap);
  };
  start_count(most);
  try {
    auto result = work();
    start_count(usual);
    return result;
  } catch (const isl::exception &) {
    start_count(usual);
    return std::nullopt;
  }
}

// Calls a function that only isl's C interface has. It must take its arguments (`__isl_take`).
template <class Function, class... Arguments>
auto call(Function function, const Arguments &...arguments) {
  const auto given = [](const auto &argument) {
    if constexpr (requires { argument.copy(); })
      return argument.copy();
    else
      return argument;
  };
  return isl::manage(function(given(arguments)...));
}

isl::aff coordinate(const isl::space &of_set, unsigned position);
isl::aff constant(const isl::space &of_set, long value);

// Relates the points whose first `count` coordinates are equal.
isl::map same_prefix(const isl::space &of_set, unsigned count);

// Makes parameters of a tuple: `prefix` followed by 0, 1 and so on.
isl::multi_id numbered_ids(const isl::space &of_set, const std::string &prefix);

std::vector<long> coordinates_of(const isl::point &point);

} // namespace earth::tiling
