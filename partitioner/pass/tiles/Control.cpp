#include "tiles/Control.h"

#include "tiles/Decline.h"

#include "llvm/ADT/DepthFirstIterator.h"
#include "llvm/ADT/PostOrderIterator.h"
#include "llvm/Analysis/PostDominators.h"
#include "llvm/IR/Dominators.h"

using namespace llvm;
using earth::tiling::call;

namespace earth::tiles {
namespace {

// Inner loops are assumed to make this many iterations somewhere. Nests with fewer have no use for
// tiles, and their special cases would only burden isl.
constexpr long FewestIterations = 4;

[[noreturn]] void declineBounds(const Loop &L) {
  const DebugLoc Start = L.getStartLoc();
  const std::string Which = Start && Start.getLine() != 0
                                ? "at line " + std::to_string(Start.getLine())
                                : "L" + std::to_string(L.getLoopDepth());
  decline("NotAffine", "the trip count of the loop " + Which + " is not an affine function");
}

} // namespace

Control::Control(const Draft &Site, const LoopShape &Shape, Evaluator &Values)
    : Nest(*Shape.L), Loops(Site.get<LoopAnalysis>()),
      Dominators(Site.get<DominatorTreeAnalysis>()),
      PostDominators(Site.get<PostDominatorTreeAnalysis>()), Values(Values) {
  const isl::set Once = call(isl_point_zero, Values.space());
  const auto Number = [&](const BasicBlock &Block) {
    for (const Instruction &I : Block)
      Positions.try_emplace(&I, static_cast<int>(Positions.size()));
  };
  BasicBlock *Before = Shape.Start->getParent();
  Domains.emplace(Before, Once);
  Edges.emplace(std::pair(Before, Shape.Header), Once);
  const ReversePostOrderTraversal<Function *> Order(&Site.function());
  walk(Nest, std::vector(Order.begin(), Order.end()));
  Domains.emplace(Shape.Exits.front(), Once);
  Number(*Before);
  for (const BasicBlock *Block : Blocks)
    Number(*Block);
  Number(*Shape.Exits.front());

  findStretches();
  assumeLongLoops();
  for (const auto &[Needs, Block] : Pending)
    Values.assume(Needs, domainOf(Block));
}

// Each loop's blocks come together, in an order that follows the branches.
void Control::walk(const Loop &L, ArrayRef<BasicBlock *> Order) {
  boundLoop(L, Pending.emplace_back(Bounds(), L.getHeader()).first);
  for (BasicBlock *Block : Order) {
    const Loop *Around = Loops.getLoopFor(Block);
    if (Around == &L) {
      Blocks.push_back(Block);
      if (Block != L.getHeader())
        Domains.emplace(Block, findDomain(*Block));
      if (Block != L.getExitingBlock())
        followBranches(*Block);
    } else if (Around && Around->getParentLoop() == &L && Around->getHeader() == Block) {
      walk(*Around, Order);
    }
  }
}

void Control::boundLoop(const Loop &L, Bounds &Needs) {
  BasicBlock *Exiting = L.getExitingBlock();
  const auto *Test = Exiting ? dyn_cast<BranchInst>(Exiting->getTerminator()) : nullptr;
  if (!Test || !L.isLoopSimplifyForm() || Loops.getLoopFor(Exiting) != &L ||
      !Dominators.dominates(Exiting, L.getLoopLatch()))
    decline("LoopShape", "a loop in it has several ways out");
  const Outcomes Tested = Values.decide(Test->getCondition(), &L, Needs);
  if (!Tested.IsExact)
    declineBounds(L);
  const unsigned Way = L.contains(Test->getSuccessor(0)) ? 1 : 0;
  const unsigned Counter = L.getLoopDepth() - 1;
  const isl::space &Space = Values.space();
  const isl::set Entered = domainOf(L.getLoopPreheader());
  const isl::set Endless =
      call(isl_set_lower_bound_si, call(isl_set_eliminate, Entered, isl_dim_set, Counter, 1),
           isl_dim_set, Counter, 0);
  const isl::map Ends = tiling::same_prefix(Space, Counter)
                            .intersect_domain(Entered)
                            .intersect_range(Endless.intersect(Way ? Tested.Fails : Tested.Holds));
  // What is left must end, as it does whenever its counter does not wrap.
  const isl::set Stuck = Entered.subtract(Ends.domain()).params();
  if (Values.context().is_subset(Stuck))
    declineBounds(L);
  Values.assume(Stuck.complement());
  const isl::set Last = Ends.lexmin().range().coalesce();
  const isl::map Earlier = tiling::same_prefix(Space, Counter);
  const auto Until = [&](auto Compare) {
    return Last.apply(Earlier.intersect(call(Compare, Space))).intersect(Endless).coalesce();
  };
  Domains.emplace(L.getHeader(), Until(isl_map_lex_ge));
  Edges.emplace(std::pair(Exiting, Test->getSuccessor(Way)), Last);
  Edges.emplace(std::pair(Exiting, Test->getSuccessor(1 - Way)), Until(isl_map_lex_gt));
  Needs.push_back({Polynomial::term({Counter}), 0, LargestParameter});
}

isl::set Control::findDomain(BasicBlock &Block) const {
  const BasicBlock *Above = Dominators.getNode(&Block)->getIDom()->getBlock();
  const Loop *Left = Loops.getLoopFor(Above);
  if (Left != Loops.getLoopFor(&Block)) {
    if (!Block.getSinglePredecessor() || Left->getParentLoop() != Loops.getLoopFor(&Block))
      decline("LoopShape", "a jump leaves several loops at once");
    return domainOf(Left->getLoopPreheader());
  }
  if (PostDominators.dominates(&Block, Above))
    return domainOf(Above);
  isl::set Reached = isl::set::empty(Values.space());
  for (const BasicBlock *From : predecessors(&Block)) {
    const auto Edge = Edges.find({From, &Block});
    if (Edge == Edges.end())
      decline("LoopShape", "it has a loop with several ways in");
    Reached = Reached.unite(Edge->second);
  }
  return Reached.coalesce();
}

void Control::followBranches(BasicBlock &Block) {
  const auto *Branch = dyn_cast<BranchInst>(Block.getTerminator());
  if (!Branch && !isa<SwitchInst>(Block.getTerminator()))
    decline("LoopShape", "it has a jump that cannot be followed");
  const isl::set &Runs = domainOf(&Block);
  if (Branch && Branch->isConditional() && !Block.getUniqueSuccessor()) {
    Bounds Needs;
    const Outcomes Tested = Values.decide(Branch->getCondition(), loopOf(&Block), Needs);
    // Remainders, as in `(i + j) % 3 == 0`, are hard on isl and tell nothing that helps.
    if (!Tested.Holds.involves_locals()) {
      Pending.emplace_back(std::move(Needs), &Block);
      Edges.emplace(std::pair(&Block, Branch->getSuccessor(0)), Runs.intersect(Tested.Holds));
      Edges.emplace(std::pair(&Block, Branch->getSuccessor(1)), Runs.intersect(Tested.Fails));
      if (!Tested.IsExact)
        BranchingOnData.push_back(&Block);
      return;
    }
  }
  for (const BasicBlock *Next : successors(&Block))
    Edges.emplace(std::pair(&Block, Next), Runs);
  if (!Block.getUniqueSuccessor())
    BranchingOnData.push_back(&Block);
}

void Control::assumeLongLoops() {
  std::multimap<unsigned, const Loop *, std::greater<>> ByDepth;
  for (const Loop *L : Nest.getLoopsInPreorder())
    ByDepth.emplace(L->getLoopDepth(), L);
  for (const Loop *L : make_second_range(ByDepth)) {
    isl::set Far = domainOf(L->getHeader()).intersect_params(Values.context());
    for (unsigned Counter = 1; Counter < L->getLoopDepth(); ++Counter)
      if (const isl::set Farther =
              call(isl_set_lower_bound_si, Far, isl_dim_set, Counter, FewestIterations - 1);
          !Farther.is_empty())
        Far = Farther;
    if (!Far.is_empty())
      Values.assume(Far.params());
  }
}

Stretch Control::stretchFrom(BasicBlock &Branching) const {
  const auto Check = [&](BasicBlock *Block) {
    if (!Block || loopOf(Block) != loopOf(&Branching))
      decline("NotAffine", "whether a loop in it runs depends on data");
    return Block;
  };
  BasicBlock *First = &Branching;
  BasicBlock *Last = Check(PostDominators.getNode(First)->getIDom()->getBlock());
  while (!Dominators.dominates(First, Last) || !PostDominators.dominates(Last, First)) {
    First = Check(Dominators.findNearestCommonDominator(First, Last));
    Last = Check(PostDominators.findNearestCommonDominator(Last, First));
  }
  df_iterator_default_set<BasicBlock *> Seen;
  Seen.insert(Last);
  Stretch Found{Last};
  for (BasicBlock *Block : depth_first_ext(First, Seen))
    Found.push_back(Check(Block));
  if (positionOf(Last->front()) <= positionOf(Branching.front()) ||
      (is_contained(Found, loopOf(First)->getExitingBlock()) &&
       Last != loopOf(First)->getExitingBlock()))
    decline("NotAffine", "whether a loop in it goes on depends on data");
  return Found;
}

void Control::findStretches() {
  DenseMap<const BasicBlock *, const BasicBlock *> Leader;
  for (const BasicBlock *Block : Blocks)
    Leader[Block] = Block;
  for (BasicBlock *Branching : BranchingOnData)
    for (const BasicBlock *Member : stretchFrom(*Branching))
      for (const BasicBlock *Old = Leader[Member]; auto &Entry : Leader)
        Entry.second = Entry.second == Old ? Leader[Branching] : Entry.second;
  DenseMap<const BasicBlock *, Stretch *> ByLeader;
  for (BasicBlock *Block : Blocks) {
    Stretch *&Own = ByLeader[Leader[Block]];
    Own = Own ? Own : &Stretches.emplace_back();
    Own->push_back(Block);
    ByBlock[Block] = Own;
  }
}

bool Control::isCertain(const BasicBlock *Block) const {
  return PostDominators.dominates(Block, stretchOf(Block).front());
}

unsigned Control::sharedDepth(const BasicBlock *One, const BasicBlock *Other) const {
  const Loop *Around = loopOf(One);
  while (Around && !Around->contains(Other))
    Around = Around->getParentLoop();
  return Around ? Around->getLoopDepth() : 0;
}

isl::map Control::alongside(const BasicBlock *From, const BasicBlock *To) const {
  return tiling::same_prefix(Values.space(), sharedDepth(From, To)).intersect_range(domainOf(To));
}

isl::map Control::cameFrom(const BasicBlock *To, const BasicBlock *From) const {
  isl::map Back = tiling::same_prefix(Values.space(), sharedDepth(To, From));
  if (Loops.isLoopHeader(To)) {
    const int Counter = static_cast<int>(depthOf(To)) - 1;
    const isl::multi_aff Same = Values.space().identity_multi_aff_on_domain();
    Back = loopOf(To)->contains(From)
               ? Same.set_at(Counter, Same.at(Counter).add_constant(-1)).as_map()
               : Same.as_map();
  }
  return Back.intersect_range(Edges.at({From, To}));
}

isl::map Control::precedes(const Instruction &First, const Instruction &Second) const {
  return call(positionOf(First) < positionOf(Second) ? isl_map_lex_le_first : isl_map_lex_lt_first,
              Values.space().map_from_set(), sharedDepth(First.getParent(), Second.getParent()));
}

} // namespace earth::tiles
