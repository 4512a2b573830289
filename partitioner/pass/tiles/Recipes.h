// Undoes the optimiser's work on a nest. It has hoisted loads out of loops, and carries values from
// one iteration to the next in registers, but a tile can begin at any iteration. So each value that
// a stretch takes from another gets a *recipe*, which needs only the counters and memory.
#pragma once

#include "tiles/Arrays.h"

namespace earth::tiles {

struct Recipe {
  enum Method {
    Fixed,    // `Of` is the same throughout the nest.
    Counted,  // `Form` in the iteration `At`, added to `Base` if that is given.
    Loaded,   // Memory holds it at the subscripts `At`, in the manner of `Like`.
    Computed, // The instruction `Of` again, with `Parts` as its operands.
    Chosen    // The first of `Parts` in the iterations `When`, and otherwise the second.
  };

  Method How = Fixed;
  llvm::Value *Of = nullptr;
  Polynomial Form;
  llvm::Value *Base = nullptr;
  const Touch *Like = nullptr;
  std::optional<isl::pw_multi_aff> At;
  std::optional<isl::set> When;
  std::vector<Recipe> Parts;
  // What it may read, apart from its parts.
  std::vector<std::pair<const Touch *, isl::map>> Reads;
};

// Maps that are given here lead from the iterations of `Now`.
class Moment {
public:
  Moment(const llvm::Instruction &Now, const Control &Flow, const Arrays &Memory, Evaluator &Values)
      : Now(Now), Flow(Flow), Memory(Memory), Values(Values) {}

  // For a value that `Now` could use.
  Recipe recipeFor(llvm::Value &Wanted);
  // The elements that hold it, by their first units.
  isl::union_map placesOf(llvm::Value &Wanted);

  // The iterations in which one of `By` may touch `Elements` between `Since` and now.
  isl::set disturbed(const isl::map &Elements, const llvm::Instruction &Since,
                     const isl::map &WhenSince, llvm::function_ref<bool(const Touch &)> By) const;

private:
  // A value as some block sees it, in some iterations.
  struct Use {
    llvm::Value *Of;
    const llvm::BasicBlock *In;
    isl::map When;
  };
  struct Place {
    const Touch *Witness;
    isl::map Firsts;
  };

  Use useNow(llvm::Value &Wanted) const;
  isl::map whenDefined(const Use &Wanted) const;
  std::vector<Use> incomingOf(const Use &Wanted) const;
  void findPlaces(const Use &Wanted, unsigned Depth, std::vector<Place> &Found) const;
  std::optional<Recipe> count(const Use &Wanted);
  std::optional<Recipe> load(const Use &Wanted) const;
  Recipe compute(const Use &Wanted);
  Recipe resolve(const Use &Wanted);

  const llvm::Instruction &Now;
  const Control &Flow;
  const Arrays &Memory;
  Evaluator &Values;
  unsigned Steps = 0;
  unsigned ChoicesAround = 0;
};

} // namespace earth::tiles
