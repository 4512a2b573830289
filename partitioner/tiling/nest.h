// A loop nest as integer sets.
//
// An *instance* is one run of a statement, named by the iteration numbers of the loops around it,
// the *counters*. Every statement has as many counters as the nest is deep, and those that it does
// not need are 0. A *hyperplane* gives each instance a coordinate, and tiles are cut along several.
#pragma once

#include "tiling/integer_sets.h"

namespace earth::tiling {

struct access {
  isl::map elements; // From instances, to the elements of an array that they may touch.
  bool writes = false;
  bool is_certain = true;
  // Not 0 for an *update*: a write that folds a value into the element, by the associative and
  // commutative operator of this number. It stands for its own read too.
  int update = 0;
  unsigned bytes = 4;
  std::optional<isl::multi_aff> subscripts; // If they are a plain function of the counters.
};

enum class turn_order : uint8_t { forwards, backwards, first_then_backwards };

struct statement {
  isl::set domain;
  // Its place in the nest: a number for each loop around it, and last its own. They rise in program
  // order.
  std::vector<int> path;
  std::vector<access> accesses;
  double cycles = 1;
  bool is_floating_point = false;
  turn_order turns = turn_order::forwards; // Of its innermost loop. Others need a loop to itself.

  isl::id name() const { return isl::manage(isl_set_get_tuple_id(domain.get())); }
  unsigned depth() const { return static_cast<unsigned>(path.size() - 1); }
  unsigned loops_shared_with(const statement &other) const;
  const access *first_write() const;
  bool has_updates() const;
};

// Some statements of a nest, by index.
using group = std::vector<size_t>;

// One function for each statement of the nest.
using hyperplane = std::vector<isl::aff>;

struct nest {
  isl::set context; // What is known of the parameters.
  std::vector<statement> statements;

  group all() const;
  isl::union_set instances(const group &of) const;
  isl::union_set instances() const { return instances(all()); }
  hyperplane loop(unsigned counter) const;
  // Maps instances to times, which compare lexicographically.
  isl::union_map program_order() const;
  // Those whose instances have the most dimensions.
  group widest(const group &among) const;
  // The statement that does most of the work.
  size_t dominant(const group &among) const;
  const statement &dominant() const { return statements[dominant(all())]; }
};

isl::union_pw_aff as_function(const hyperplane &along);

} // namespace earth::tiling
