#include "tiles/Statements.h"

#include "tiles/Decline.h"

using namespace llvm;

namespace earth::tiles {
namespace {

constexpr unsigned DeepestNest = 5;
constexpr size_t MostStatements = 16;

unsigned depthOf(const Loop &Nest) {
  unsigned Depth = 0;
  for (const Loop *L : Nest.getLoopsInPreorder())
    Depth = std::max(Depth, L->getLoopDepth());
  if (Depth > DeepestNest)
    decline("TooLarge", "its loops are nested too deeply");
  return Depth;
}

bool hasEffect(Instruction &I, const Summaries &Summary) {
  if (isa<StoreInst, AtomicRMWInst>(I))
    return true;
  const Effects Does = isa<CallBase>(I) ? Summary.effectsOf(I) : Effects();
  if (!Does.Accesses.empty() || (Does.Traits & ~WritesErrno) != 0)
    decline("OpaqueCall", "it makes a call that touches memory and cannot be inlined");
  return Does.Traits != 0;
}

std::optional<isl::multi_aff> asPlainFunction(const isl::pw_multi_aff &Of) {
  std::optional<isl::multi_aff> Only;
  if (Of.n_piece() == 1)
    Of.foreach_piece([&](const isl::set &, const isl::multi_aff &Piece) { Only = Piece; });
  return Only;
}

std::optional<isl::multi_aff> subscriptsOf(const Touch &Of) {
  return asPlainFunction(Of.Subscripts.as_map().as_pw_multi_aff());
}

void addReads(const Recipe &Of, std::vector<tiling::access> &To) {
  for (const auto &[Like, Elements] : Of.Reads)
    To.push_back({.elements = Elements,
                  .bytes = static_cast<unsigned>(Like->Bytes),
                  .subscripts = Of.At ? asPlainFunction(*Of.At) : std::nullopt});
  for (const Recipe &Part : Of.Parts)
    addReads(Part, To);
}

// Updates commute only if they are of the very same bytes.
bool isWrittenInPart(const Touch &Target, const Arrays &Memory) {
  return Target.Bytes != Target.In->Unit && any_of(Memory.touches(), [&](const Touch &Other) {
           if (!Other.writes() || Other.In != Target.In)
             return false;
           const isl::map Meeting = Target.elements().apply_range(Other.elements().reverse());
           return Other.Bytes == Target.Bytes
                      ? !Meeting.is_subset(Target.first().apply_range(Other.first().reverse()))
                      : !Meeting.is_empty();
         });
}

bool isUpdate(const tiling::access &Touch) { return Touch.update != 0; }

} // namespace

NestModel::NestModel(Draft &Site, const NestDraft &Prepared, isl::ctx Context)
    : Values(*Prepared.Shape.L, depthOf(*Prepared.Shape.L), Site.get<ScalarEvolutionAnalysis>(),
             Context),
      Flow(Site, Prepared.Shape, Values), Memory(Site, Flow, Values), Site(Site) {
  checkClaims(Prepared);
  for (const Stretch &Blocks : Flow.stretches())
    addStatement(Blocks);
  if (Statements.empty())
    decline("NoStatements", "it writes no array");
  if (Statements.size() > MostStatements)
    decline("TooLarge", "it has more than " + std::to_string(MostStatements) + " statements");
  BasicBlock *After = Prepared.Shape.Exits.front();
  for (PHINode &Phi : After->phis())
    if (!Phi.use_empty())
      Results.emplace_back(&Phi, Moment(After->front(), Flow, Memory, Values).recipeFor(Phi));
  for (const Touch &Each : Memory.touches())
    if (Each.In->RowStride != 0) // The runtime will read the table.
      Values.assume(Each.Where.params());

  // Bounds near the limits of the types would only slow isl down.
  constexpr int64_t Ordinary = 1 << 20;
  Sets.context = Values.context().unshifted_simple_hull().gist(Values.parametersWithin(Ordinary));
  Values.assume(Sets.context);
  erase_if(Statements, [&](const Statement &Each) {
    return Flow.domainOf(Each.Blocks->front()).intersect_params(Sets.context).is_empty();
  });
  if (Statements.empty())
    decline("Wraps", "its bounds or subscripts wrap around");
  for (Statement &Each : Statements) {
    describe(Each);
    findUpdate(Each, Sets.statements.back());
  }
  splitFirstValues();
  name();
}

void NestModel::checkClaims(const NestDraft &Prepared) {
  const auto IsAdded = [&](const Touch &Each) {
    return any_of(Prepared.Early, [&](const EarlyStore &One) { return One.Store == Each.At; }) ||
           any_of(Prepared.Steady, [&](const SteadyStore &One) { return One.Store == Each.At; });
  };
  const auto CertainTouchOf = [&](const Instruction &Store) -> const Touch & {
    const Touch *Only = Memory.onlyTouchOf(Store);
    if (!Only || !Only->IsCertain)
      decline("CarriedScalar", "a variable carries a value that no array holds");
    return *Only;
  };
  for (const SteadyStore &Claim : Prepared.Steady) {
    const Touch &Stored = CertainTouchOf(*Claim.Store);
    const isl::map Firsts = Stored.first().intersect_params(Values.context());
    isl::union_set Unwritten = Firsts.range();
    for (const Touch &Other : Memory.touches())
      if (Other.writes() && Other.IsCertain && !IsAdded(Other))
        Unwritten = Unwritten.subtract(Other.elements().range());
    if (!(Claim.IsSurelyWritable || Unwritten.is_empty()) ||
        !Firsts.is_subset(Moment(*Claim.Store, Flow, Memory, Values).placesOf(*Claim.Old)))
      decline("CarriedScalar", "a variable carries a value that no array holds");
  }
  for (const EarlyStore &Claim : Prepared.Early) {
    const Touch &Early = CertainTouchOf(*Claim.Store);
    const Touch &Final = CertainTouchOf(*Claim.Final);
    const isl::map Later = Flow.alongside(Claim.Store->getParent(), Claim.Final->getParent())
                               .intersect(Flow.precedes(*Claim.Store, *Claim.Final))
                               .intersect_domain(Early.Where)
                               .intersect_params(Values.context());
    const isl::union_map Overwritten = Later.apply_range(Final.elements());
    const isl::map Kept = Early.elements().intersect_params(Values.context());
    if (!isl::union_map(Kept).is_subset(Overwritten) ||
        !Moment(*Claim.Final, Flow, Memory, Values)
             .disturbed(Final.elements(), *Claim.Store, Later.reverse(),
                        std::not_fn(&Touch::writes))
             .is_empty())
      decline("CarriedScalar", "a variable carries a value that no array has room for");
  }
}

void NestModel::need(Statement &By, Value &Wanted) {
  auto *I = dyn_cast<Instruction>(&Wanted);
  if (!I || !Flow.nest().contains(I))
    return;
  BasicBlock *First = By.Blocks->front();
  if (!is_contained(*By.Blocks, I->getParent()) || (isa<PHINode>(I) && I->getParent() == First)) {
    if (!By.Inputs.contains(I))
      By.Inputs.insert({I, Moment(First->front(), Flow, Memory, Values).recipeFor(*I)});
    return;
  }
  if (!By.Needed.insert(I).second)
    return;
  // Where the subscripts are known, the address is made from those.
  for (const Use &Operand : drop_end(I->operands(), Memory.onlyTouchOf(*I) ? 1 : 0))
    need(By, *Operand);
}

// An accumulator that has been kept in its element need not be stored there at the end.
bool NestModel::changesNothing(const Statement &Of) const {
  const Touch *Only = Of.Needed.size() == 1 ? Memory.onlyTouchOf(**Of.Needed.begin()) : nullptr;
  if (!Only || Of.Inputs.size() != 1 || Of.Inputs.front().second.How != Recipe::Loaded)
    return false;
  const isl::union_map Read = Of.Inputs.front().second.Reads.front().second;
  return Read.intersect_params(Values.context())
      .is_equal(Only->elements().intersect_params(Values.context()));
}

void NestModel::addStatement(const Stretch &Blocks) {
  if (Flow.domainOf(Blocks.front()).intersect_params(Values.context()).is_empty())
    return;
  Statement Made{.Blocks = &Blocks};
  for (BasicBlock *Block : Blocks)
    for (Instruction &I : *Block)
      if (hasEffect(I, Site.tools().Summary))
        need(Made, I);
  if (Made.Needed.empty() || changesNothing(Made))
    return;
  for (BasicBlock *Block : drop_end(Blocks))
    need(Made, *Block->getTerminator());
  Statements.push_back(std::move(Made));
}

void NestModel::describe(const Statement &Of) {
  BasicBlock *First = Of.Blocks->front();
  tiling::statement Made{.domain = Flow.domainOf(First), .path = {Flow.positionOf(First->front())}};
  for (const Loop *L = Flow.loopOf(First); L; L = L->getParentLoop())
    Made.path.insert(Made.path.begin(), Flow.positionOf(L->getHeader()->front()));
  for (const Touch &Each : Memory.touches())
    if (Of.Needed.contains(Each.At))
      Made.accesses.push_back({.elements = Each.elements(),
                               .writes = Each.writes(),
                               .is_certain = Each.IsCertain,
                               .bytes = static_cast<unsigned>(Each.Bytes),
                               .subscripts = subscriptsOf(Each)});
  for (const auto &[Input, Source] : Of.Inputs)
    addReads(Source, Made.accesses);
  for (BasicBlock *Block : *Of.Blocks)
    for (Instruction &I : *Block)
      if (Of.Needed.contains(&I)) {
        Made.cycles += Site.tools().Costs.ofInstruction(I).Cycles;
        Made.is_floating_point |= I.getType()->isFloatingPointTy() && !isa<LoadInst>(I);
      }
  Sets.statements.push_back(std::move(Made));
}

// Looks for the element's old value among what the statement's one store is computed from.
void NestModel::findUpdate(Statement &Of, tiling::statement &Described) const {
  if (Of.Blocks->size() != 1 || count_if(Of.Needed, IsaPred<StoreInst>) != 1)
    return;
  const Instruction &Store = **find_if(Of.Needed, IsaPred<StoreInst>);
  const Touch *Only = Memory.onlyTouchOf(Store);
  if (!Only || isWrittenInPart(*Only, Memory))
    return;
  Of.Target = Only;
  const isl::union_map Element = Of.Target->elements().intersect_params(Values.context());
  const auto IsElement = [&](const isl::map &Read) {
    return Element.is_equal(Read.intersect_params(Values.context()));
  };
  SmallVector<Value *, 2> Olds;
  for (const Touch &Each : Memory.touches())
    if (!Each.writes() && Of.Needed.contains(Each.At) && IsElement(Each.elements()))
      Olds.push_back(Each.At);
  for (const auto &[Input, Source] : Of.Inputs)
    if (Source.How == Recipe::Loaded && IsElement(Source.Reads.front().second))
      Olds.push_back(Input);
  const auto IsInside = [&](const Instruction &I) {
    return Of.Needed.contains(&I) &&
           !(&I == &Store && Store.getOperand(0)->getType()->isIntegerTy());
  };
  const std::optional<Reduction> Fold =
      Olds.size() == 1 ? findReduction(*Olds.front(), IsInside) : std::nullopt;
  if (!Fold || is_contained({Reduction::None, Reduction::Assign}, Fold->Op) ||
      !is_contained(Fold->Chain, Store.getOperand(0)))
    return;
  Fold->allowRegrouping();
  Of.Fold.Op = Fold->Op;
  Described.accesses.erase(find_if(Described.accesses, [&](const tiling::access &Each) {
    return !Each.writes && IsElement(Each.elements);
  }));
  find_if(Described.accesses, std::mem_fn(&tiling::access::writes))->update = Fold->Op;
}

void NestModel::splitFirstValues() {
  for (size_t Index = Statements.size(); Index-- > 0;) {
    Statement &First = Statements[Index];
    tiling::statement &Described = Sets.statements[Index];
    const auto Updates = [&](const Statement &Later) {
      return First.Target && Later.Fold.Op != Reduction::None && Later.Does == Statement::Plain &&
             Later.Target->In == First.Target->In &&
             getLoadStoreType(Later.Target->At) == getLoadStoreType(First.Target->At) &&
             Flow.loopOf(Later.Blocks->front())->getParentLoop() ==
                 Flow.loopOf(First.Blocks->front());
    };
    const auto Later =
        std::find_if(Statements.begin() + static_cast<long>(Index), Statements.end(), Updates);
    if (Later == Statements.end() || any_of(Described.accesses, isUpdate))
      continue;
    bool ReadsArray = false;
    bool ReadsElement = false;
    for (const tiling::access &Each : Described.accesses)
      if (!Each.writes && Each.elements.range_tuple_id().name() == First.Target->In->Name) {
        ReadsArray = true;
        ReadsElement |= !Each.elements.is_disjoint(First.Target->elements());
      }
    if (!ReadsArray || ReadsElement)
      continue;
    First.Fold.Op = Later->Fold.Op;
    First.Does = Statement::Folds;
    const Statement Reset{First.Blocks, {}, {}, Statement::Resets, First.Fold, First.Target};
    const tiling::statement ResetDescribed{
        .domain = Described.domain, .path = Described.path, .accesses = {*Described.first_write()}};
    find_if(Described.accesses, std::mem_fn(&tiling::access::writes))->update = First.Fold.Op;
    ++Described.path.back(); // Its store and its branch leave room for that.
    Statements.insert(Statements.begin() + static_cast<long>(Index), Reset);
    Sets.statements.insert(Sets.statements.begin() + static_cast<long>(Index), ResetDescribed);
  }
}

void NestModel::name() {
  for (const auto [Index, Each] : enumerate(Sets.statements)) {
    const isl::multi_aff Naming =
        Values.space().identity_multi_aff_on_domain().set_range_tuple("S" + std::to_string(Index));
    const isl::multi_aff Unnaming = Naming.as_map().reverse().as_pw_multi_aff().as_multi_aff();
    const isl::set Runs = Each.domain.intersect_params(Sets.context).coalesce();
    Each.domain = Runs.preimage(Unnaming);
    for (tiling::access &Touch : Each.accesses) {
      Touch.elements = Touch.elements.gist_params(Values.context())
                           .intersect_domain(Runs)
                           .preimage_domain(Unnaming)
                           .coalesce();
      if (Touch.subscripts)
        Touch.subscripts = Touch.subscripts->pullback(Unnaming);
    }
  }
}

} // namespace earth::tiles
