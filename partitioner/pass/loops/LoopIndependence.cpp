#include "loops/LoopIndependence.h"

#include "analysis/Aliasing.h"
#include "analysis/Speculation.h"
#include "global/GlobalMemory.h"
#include "loops/Cells.h"

#include "llvm/IR/InstIterator.h"

using namespace llvm;

namespace earth {
namespace {

// Pairs of accesses are compared, so this bounds the time that a loop can take.
constexpr size_t MostAccesses = 600;

constexpr StringLiteral ControlKey = "earth.loop.control";

// When an access is made, compared with the work of the iterations.
enum class Moment { Work, Issue, Outside };

struct Touch : Access {
  Moment When = Moment::Work;
  std::optional<size_t> Print; // Neighbours share one.
};

class Checker {
public:
  Checker(const IndependenceQuery &Query, Footprints &Prints, OverlapTests &Tests)
      : Query(Query), Alias(Query.Site), Prints(Prints), Tests(Tests) {}

  Independence run() {
    collect();
    if (none_of(Touches, std::mem_fn(&Touch::Writes)))
      return {};
    if (Touches.size() > MostAccesses && !Query.Annotated)
      return {Reason{"TooLarge", "it has too many memory accesses to compare"}};
    findFootprints();
    for (const auto [Index, First] : enumerate(Touches))
      for (const Touch &Second : drop_begin(Touches, Index))
        if (First.Writes || Second.Writes)
          if (Obstacle Why = check(First, Second))
            return {.Why = Why, .InTheWay = {First.At, Second.At}};
    if (!Query.Site.piece().IsHopeful && Watched.empty())
      return {std::nullopt, Doubtful};
    const Independence Result = withWrites();
    return Result.Why && Unwatched.Why ? Unwatched : Result;
  }

private:
  Independence withWrites() const {
    SmallSetVector<size_t, 8> Written;
    for (const Touch &Made : Touches) {
      if (!Made.Writes || Made.When == Moment::Outside)
        continue;
      if (!Made.Print || !Prints.lastIteration() || !Tests.assume(Shared[*Made.Print].Assumed))
        return {Reason{"UnknownOverlap", "it may fail, and what it writes to " +
                                             describeMemory(Made) + " could not then be undone"}};
      Written.insert(*Made.Print);
    }
    Independence Result{.Doubtful = Doubtful, .Watched = Watched};
    for (const size_t Index : Written)
      Result.Written.push_back(Shared[Index]);
    return Result;
  }

  void collect() {
    for (BasicBlock &Block : Query.Site.function())
      for (const Access &Made : accessesIn(&Block, Query.Site.tools().Summary)) {
        if (Alias.isLocal(Made))
          continue;
        Moment When = Query.Shape.contains(*Made.At) ? Moment::Work : Moment::Outside;
        if (any_of(Query.Shape.Reductions,
                   [&](const LoopReduction &Sum) { return is_contained(Sum.Salvages, Made.At); }))
          When = Moment::Outside;
        if (Query.Issuing.Needed.contains(Made.At))
          When = Moment::Issue;
        Touches.push_back({Made, When, std::nullopt});
      }
  }

  void findFootprints() {
    SmallVector<const Touch *, 16> Owners;
    for (Touch &Made : Touches) {
      const Scratch *Array = Made.When == Moment::Work ? scratchOf(Made, Query.Scratches) : nullptr;
      const std::optional<Footprint> Print = Array ? Array->Whole : Prints.of(Made);
      if (!Print)
        continue;
      for (const Touch *Owner : Owners)
        if (!Made.Print && Made.When == Moment::Work && Owner->When == Made.When &&
            Owner->Writes == Made.Writes && Owner->Type == Made.Type &&
            Owner->IsGlobal == Made.IsGlobal &&
            absorb(Shared[*Owner->Print], *Print, Prints.evolution()))
          Made.Print = Owner->Print;
      if (Made.Print)
        continue;
      Made.Print = Shared.size();
      Shared.push_back(*Print);
      Owners.push_back(&Made);
    }
  }

  const SCEV *addressOf(const Touch &Made) const {
    return Made.Pointer ? Prints.evolution().getSCEV(Made.Pointer) : nullptr;
  }

  static bool isHoisted(const Touch &Made) { return !Made.Writes && !startsCell(*Made.At); }
  static bool isControl(const Touch &Made) { return Made.At->hasMetadata(ControlKey); }

  // The annotation covers a reduction's variable and the loop's bounds: no iteration uses the first
  // in another way or changes the second. It does not cover a counter that is read by its address.
  bool isVouchedFor(const Touch &Made) const {
    return Query.Annotated && Made.When == Moment::Outside &&
           (isHoisted(Made) || any_of(Query.Shape.Reductions, [&](const LoopReduction &Sum) {
              auto *First = dyn_cast<LoadInst>(
                  Sum.Phi->getIncomingValueForBlock(Query.Shape.Start->getParent()));
              return First &&
                     Prints.evolution().getSCEV(First->getPointerOperand()) == addressOf(Made);
            }));
  }

  // The body does not change what the header reads. But a recurrence that takes in part of the
  // body, as a floating-point sum does, would read what its own iteration has yet to write.
  static bool isCoveredByAnnotation(const Touch &A, const Touch &B) {
    const Touch &Early = A.When == Moment::Issue ? A : B;
    const Touch &Other = A.When == Moment::Issue ? B : A;
    return Other.When == Moment::Work &&
           (Early.When == Moment::Work ||
            (Early.When == Moment::Issue && isControl(Early) && !isControl(Other)));
  }

  // Such a write is a reduction or a counter that was not recognised, or else the annotation is
  // false.
  Obstacle checkNotShared(const Touch &Write) const {
    if (!Write.Pointer || !(Write.Bytes || isControl(Write)) ||
        !isSameEachTime(Write.Pointer,
                        [&](const Instruction &I) { return Query.Shape.contains(I); }))
      return std::nullopt;
    if (isa<ResumeInst>(Write.At->getParent()->getTerminator()))
      return Reason{"UsedAfterThrow", "a variable that it sets could be read after an exception"};
    return Reason{"SharedWrite", "its iterations all write the same " + describeMemory(Write)};
  }

  Obstacle check(const Touch &A, const Touch &B) {
    const bool BothOutside = A.When == Moment::Outside && B.When == Moment::Outside;
    if (BothOutside && addressOf(A) == addressOf(B) && !isHoisted(A) && !isHoisted(B))
      return std::nullopt; // A cell's own load and store.
    if (Query.Ordered.contains(A.At) && Query.Ordered.contains(B.At))
      return std::nullopt;
    if (const Scratch *Array = scratchOf(A, Query.Scratches);
        Array && Array == scratchOf(B, Query.Scratches) && A.When == Moment::Work &&
        B.When == Moment::Work)
      return std::nullopt;
    if (Query.Annotated && &A == &B && A.When != Moment::Outside)
      return checkNotShared(A);
    if (Query.Annotated && isCoveredByAnnotation(A, B))
      return std::nullopt;
    if (A.IsGlobal != B.IsGlobal && !A.Guessed && !B.Guessed && isOnNodes(Query.Site.function()))
      return std::nullopt;
    if (!Alias.mayOverlap(A, B))
      return std::nullopt;
    if (A.Print && B.Print && requireTest(A, B))
      return std::nullopt;
    const bool IsPlain = Alias.shareObject(A, B) && !A.Guessed && !B.Guessed;
    if (!IsPlain && ((isVouchedFor(A) && !isControl(B)) || (isVouchedFor(B) && !isControl(A))))
      return std::nullopt;

    const std::string Written = describeMemory(A.Writes ? A : B);
    if (A.Print && B.Print && IsPlain)
      return Reason{"Dependence", "one iteration writes " + Written + " that another uses"};
    Reason Why{"UnknownOverlap", "one iteration may write " + Written +
                                     " that another uses, and the addresses cannot be tested"};
    if (IsPlain || !(A.Writes ? watch(B, A) : watch(A, B)))
      return Why;
    if (!Unwatched.Why)
      Unwatched = {.Why = Why, .InTheWay = {A.At, B.At}};
    return std::nullopt;
  }

  bool watch(const Touch &Read, const Touch &Write) {
    if (!Query.MayWatch || Read.Writes || Read.Print || Read.When != Moment::Work ||
        Query.Ordered.contains(Read.At) || !Write.Print || !Prints.lastIteration())
      return false;
    const Footprint &Print = Shared[*Write.Print];
    return Tests.assume(Print.Assumed) && Watched.add(Query.Site, Read, Write, Print);
  }

  bool requireTest(const Touch &A, const Touch &B) {
    const auto [Known, IsNew] = Tested.try_emplace(std::minmax(*A.Print, *B.Print), false);
    if (!IsNew)
      return Known->second;
    const Footprint &OfA = Shared[*A.Print];
    const Footprint &OfB = Shared[*B.Print];
    const size_t TestsBefore = Tests.size();
    Known->second = A.When == Moment::Work && B.When == Moment::Work
                        ? Tests.requireApartAcrossIterations(OfA, OfB)
                        : Tests.requireApart(OfA, OfB);
    const bool IsOneSweep = OfA.Low == OfB.Low && OfA.High == OfB.High;
    Doubtful |= Tests.size() > TestsBefore && OfA.Base == OfB.Base && !IsOneSweep;
    return Known->second;
  }

  const IndependenceQuery &Query;
  Aliasing Alias;
  Footprints &Prints;
  OverlapTests &Tests;
  std::vector<Touch> Touches;
  std::vector<Footprint> Shared;
  DenseMap<std::pair<size_t, size_t>, bool> Tested;
  bool Doubtful = false;
  Watch Watched;
  Independence Unwatched; // The verdict, but for the watch.
};

} // namespace

void markLoopControl(Function &Draft) {
  for (Instruction &I : instructions(Draft))
    if (I.mayReadOrWriteMemory() && !calledHelper(I, Statement::Forall) &&
        !calledHelper(I, Statement::Task))
      I.setMetadata(ControlKey, MDNode::get(I.getContext(), {}));
}

Independence checkIndependence(const IndependenceQuery &Query, Footprints &Prints,
                               OverlapTests &Tests) {
  return Checker(Query, Prints, Tests).run();
}

} // namespace earth
