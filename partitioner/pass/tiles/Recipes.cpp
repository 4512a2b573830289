// A load or a store of a value is a *witness* that an element held it. It still does unless a store
// may have come between. A phi is looked through, to the value and the iteration that it came from.
#include "tiles/Recipes.h"

#include "tiles/Decline.h"

#include "llvm/Analysis/ScalarEvolutionExpressions.h"

using namespace llvm;

namespace earth::tiles {
namespace {

constexpr unsigned MostPhisFollowed = 5;
constexpr unsigned MostNestedChoices = 3;
constexpr unsigned MostSteps = 96;

[[noreturn]] void declineScalar() {
  decline("CarriedScalar", "a variable carries a value that no array holds");
}

// A piece is often simplified by its own equalities, but one of them tends to fit all.
isl::pw_multi_aff simplestChoice(const isl::map &Valid, ArrayRef<isl::map> Hints) {
  std::optional<isl::pw_multi_aff> Whole;
  for (const isl::map &Hint : Hints)
    Hint.lexmin_pw_multi_aff().foreach_piece([&](const isl::set &, const isl::multi_aff &Piece) {
      if (!Whole && Piece.as_map().intersect_domain(Valid.domain()).is_subset(Valid))
        Whole = Piece;
    });
  return Whole ? *Whole : Valid.lexmin_pw_multi_aff();
}

} // namespace

Moment::Use Moment::useNow(Value &Wanted) const {
  return {&Wanted, Now.getParent(),
          Flow.domainOf(Now.getParent()).intersect_params(Values.context()).identity()};
}

isl::map Moment::whenDefined(const Use &Wanted) const {
  return Wanted.When.apply_range(
      Flow.alongside(Wanted.In, cast<Instruction>(Wanted.Of)->getParent()));
}

// None unless it is a phi whose choice the counters decide.
std::vector<Moment::Use> Moment::incomingOf(const Use &Wanted) const {
  const auto *Phi = dyn_cast<PHINode>(Wanted.Of);
  const BasicBlock *Join = Phi ? Phi->getParent() : nullptr;
  if (!Phi || (Flow.nest().contains(Join) ? Flow.stretchOf(Join).front() != Join
                                          : Join != Flow.nest().getExitBlock()))
    return {};
  std::vector<Use> Incoming;
  for (const BasicBlock *From : Phi->blocks())
    if (const isl::map When = whenDefined(Wanted).apply_range(Flow.cameFrom(Join, From));
        !When.is_empty())
      Incoming.push_back({Phi->getIncomingValueForBlock(From), From, When.coalesce()});
  return Incoming;
}

isl::set Moment::disturbed(const isl::map &Elements, const Instruction &Since,
                           const isl::map &WhenSince, function_ref<bool(const Touch &)> By) const {
  isl::set Found = isl::set::empty(Values.space());
  for (const Touch &Other : Memory.touches())
    if (By(Other) && Other.In->Name == Elements.range_tuple_id().name())
      Found = Found.unite(Elements.apply_range(Other.elements().reverse())
                              .intersect(WhenSince.apply_range(Flow.precedes(Since, *Other.At)))
                              .intersect(Flow.precedes(*Other.At, Now).reverse())
                              .domain());
  return Found;
}

void Moment::findPlaces(const Use &Wanted, unsigned Depth, std::vector<Place> &Found) const {
  for (const Touch &Witness : Memory.touches()) {
    const bool Tells = Witness.writes()
                           ? Witness.IsCertain && Witness.At->getOperand(0) == Wanted.Of
                           : Witness.At == Wanted.Of;
    if (!Tells || !Memory.onlyTouchOf(*Witness.At))
      continue;
    const isl::map When =
        Wanted.When.apply_range(Flow.alongside(Wanted.In, Witness.At->getParent()))
            .intersect(Flow.precedes(*Witness.At, Now).reverse())
            .lexmax();
    const isl::map Firsts = When.apply_range(Witness.first());
    const isl::set Stale =
        disturbed(Witness.widened(Firsts), *Witness.At, When, std::mem_fn(&Touch::writes));
    Found.push_back({&Witness, tiling::call(isl_map_subtract_domain, Firsts, Stale).coalesce()});
  }
  if (Depth < MostPhisFollowed)
    for (const Use &Earlier : incomingOf(Wanted))
      findPlaces(Earlier, Depth + 1, Found);
}

isl::union_map Moment::placesOf(Value &Wanted) {
  std::vector<Place> Places;
  findPlaces(useNow(Wanted), 0, Places);
  isl::union_map All = isl::union_map::empty(Values.space().ctx());
  for (const Place &Each : Places)
    All = All.unite(Each.Firsts);
  return All;
}

std::optional<Recipe> Moment::load(const Use &Wanted) const {
  std::vector<Place> Places;
  findPlaces(Wanted, 0, Places);
  for (const Place &Tried : Places) {
    isl::map Valid = Tried.Firsts;
    std::vector<isl::map> Hints;
    for (const Place &Other : Places)
      if (Other.Witness->In == Tried.Witness->In)
        Valid = Valid.unite(Hints.emplace_back(Other.Firsts));
    if (!Wanted.When.domain().is_subset(Valid.domain()))
      continue;
    Recipe Made{.How = Recipe::Loaded, .Of = Wanted.Of, .Like = Tried.Witness};
    const isl::pw_multi_aff &At = Made.At.emplace(simplestChoice(Valid.coalesce(), Hints));
    Made.Reads.emplace_back(
        Tried.Witness, Tried.Witness->widened(At.as_map().intersect_domain(Wanted.When.domain())));
    return Made;
  }
  return std::nullopt;
}

std::optional<Recipe> Moment::count(const Use &Wanted) {
  ScalarEvolution &Evolution = Values.evolution();
  if (!isa<PHINode>(Wanted.Of) || !Evolution.isSCEVable(Wanted.Of->getType()))
    return std::nullopt;
  const BasicBlock *Block = cast<PHINode>(Wanted.Of)->getParent();
  const auto *Steps = dyn_cast<SCEVAddRecExpr>(Evolution.getSCEV(Wanted.Of));
  if (!Steps || Steps->getLoop()->getHeader() != Block)
    return std::nullopt;
  Recipe Made{.How = Recipe::Counted, .Of = Wanted.Of};
  const SCEV *Number = Steps;
  if (Wanted.Of->getType()->isPointerTy()) {
    const auto *Base = dyn_cast<SCEVUnknown>(Evolution.getPointerBase(Steps));
    if (!Base || !Flow.nest().isLoopInvariant(Base->getValue()))
      return std::nullopt;
    Made.Base = Base->getValue();
    Number = Evolution.removePointerBase(Steps);
  }
  Bounds Needs;
  const std::optional<Polynomial> Form = Values.evaluate(Number, Steps->getLoop(), Needs);
  if (!Form)
    return std::nullopt;
  Values.assume(Needs, Flow.domainOf(Block));
  Made.Form = *Form;
  Made.At = whenDefined(Wanted).as_pw_multi_aff();
  return Made;
}

Recipe Moment::compute(const Use &Wanted) {
  auto &I = *cast<Instruction>(Wanted.Of);
  const isl::map When = whenDefined(Wanted);
  Recipe Made{.How = Recipe::Computed, .Of = &I};
  for (const Touch *Read : Memory.touchesOf(I)) {
    const isl::map Elements = When.apply_range(Read->elements());
    if (!disturbed(Elements, I, When, std::mem_fn(&Touch::writes)).is_empty())
      declineScalar();
    Made.Reads.emplace_back(Read, Elements);
  }
  for (Value *Operand : I.operand_values())
    Made.Parts.push_back(resolve({Operand, I.getParent(), When}));
  return Made;
}

Recipe Moment::resolve(const Use &Wanted) {
  if (++Steps > MostSteps)
    declineScalar();
  const auto *I = dyn_cast<Instruction>(Wanted.Of);
  if (!I || !(Flow.nest().contains(I) || I->getParent() == Flow.nest().getExitBlock()))
    return {.How = Recipe::Fixed, .Of = Wanted.Of};
  if (std::optional<Recipe> Counted = count(Wanted))
    return *Counted;
  if (std::optional<Recipe> Loaded = load(Wanted))
    return *Loaded;
  if (!isa<PHINode>(I))
    return compute(Wanted);
  const std::vector<Use> Incoming = incomingOf(Wanted);
  const unsigned Choice = Incoming.size() > 1;
  ChoicesAround += Choice;
  if (Incoming.empty() || ChoicesAround > MostNestedChoices)
    declineScalar();
  Recipe Made = resolve(Incoming.front());
  for (const Use &Other : drop_begin(Incoming))
    Made = {.How = Recipe::Chosen,
            .Of = Wanted.Of,
            .When = Other.When.domain(),
            .Parts = {resolve(Other), Made}};
  ChoicesAround -= Choice;
  return Made;
}

Recipe Moment::recipeFor(Value &Wanted) {
  Steps = 0;
  return resolve(useNow(Wanted));
}

} // namespace earth::tiles
