// The iterations in which each block of a nest runs, as sets of counters.
//
// Branches on data cannot be told. The blocks from such a branch to its join make one *stretch*,
// and every other block is a stretch by itself. So it is known exactly when a stretch runs.
#pragma once

#include "loops/LoopShape.h"
#include "tiles/Evaluator.h"

#include <list>

namespace llvm {
class PostDominatorTree;
} // namespace llvm

namespace earth::tiles {

// Control enters at its first block and leaves from its last.
using Stretch = llvm::SmallVector<llvm::BasicBlock *, 1>;

class Control {
public:
  Control(const Draft &Site, const LoopShape &Shape, Evaluator &Values);

  const llvm::Loop &nest() const { return Nest; }
  // In program order.
  const std::list<Stretch> &stretches() const { return Stretches; }
  const Stretch &stretchOf(const llvm::BasicBlock *Block) const { return *ByBlock.at(Block); }
  const llvm::Loop *loopOf(const llvm::BasicBlock *Block) const { return Loops.getLoopFor(Block); }
  unsigned depthOf(const llvm::BasicBlock *Block) const { return Loops.getLoopDepth(Block); }
  int positionOf(const llvm::Instruction &I) const { return Positions.at(&I); }

  // When it may run. The blocks just before and after the nest have one iteration, of zeros.
  const isl::set &domainOf(const llvm::BasicBlock *Block) const { return Domains.at(Block); }
  bool isCertain(const llvm::BasicBlock *Block) const;

  // Maps iterations of `To` to those of `From` that they were entered from.
  isl::map cameFrom(const llvm::BasicBlock *To, const llvm::BasicBlock *From) const;
  // Maps iterations of `From` to those of `To` in the same iteration of the loops around both.
  isl::map alongside(const llvm::BasicBlock *From, const llvm::BasicBlock *To) const;
  // Maps iterations of `First` to those in which `Second` comes later.
  isl::map precedes(const llvm::Instruction &First, const llvm::Instruction &Second) const;

private:
  unsigned sharedDepth(const llvm::BasicBlock *One, const llvm::BasicBlock *Other) const;
  void walk(const llvm::Loop &L, llvm::ArrayRef<llvm::BasicBlock *> Order);
  void boundLoop(const llvm::Loop &L, Bounds &Needs);
  isl::set findDomain(llvm::BasicBlock &Block) const;
  void followBranches(llvm::BasicBlock &Block);
  void assumeLongLoops();
  Stretch stretchFrom(llvm::BasicBlock &Branching) const;
  void findStretches();

  const llvm::Loop &Nest;
  const llvm::LoopInfo &Loops;
  const llvm::DominatorTree &Dominators;
  const llvm::PostDominatorTree &PostDominators;
  Evaluator &Values;

  std::vector<llvm::BasicBlock *> Blocks;
  llvm::DenseMap<const llvm::Instruction *, int> Positions;
  std::map<const llvm::BasicBlock *, isl::set> Domains;
  std::map<std::pair<const llvm::BasicBlock *, const llvm::BasicBlock *>, isl::set> Edges;
  llvm::SmallVector<llvm::BasicBlock *, 4> BranchingOnData;
  std::vector<std::pair<Bounds, const llvm::BasicBlock *>> Pending;
  std::list<Stretch> Stretches;
  llvm::DenseMap<const llvm::BasicBlock *, const Stretch *> ByBlock;
};

} // namespace earth::tiles
