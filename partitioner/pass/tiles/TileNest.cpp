#include "tiles/TileNest.h"

#include "analysis/Aliasing.h"
#include "analysis/LibraryCalls.h"
#include "earth/abi.h"
#include "emit/SiteEntry.h"
#include "loops/CarriedLoads.h"
#include "loops/LoopDraft.h"
#include "tiles/Decline.h"
#include "tiles/TileEmission.h"
#include "tiling/body_schedule.h"
#include "tiling/gains.h"
#include "tiling/tile_graph.h"

#include "llvm/Analysis/TargetTransformInfo.h"

using namespace llvm;

namespace earth::tiles {
namespace {

// A few seconds of isl's work. No benchmark takes a third of it.
constexpr unsigned long MostOperations = 3'000'000;
constexpr size_t LargestNest = 800;
constexpr double FewestCycles = 2e6;

bool isTooLarge(const Loop &L) {
  size_t Size = 0;
  for (const BasicBlock *Block : L.blocks())
    Size += Block->sizeWithoutDebug();
  return Size > LargestNest;
}

// Tiles come in no order, so all that write errno must write the same.
bool setsErrnoToOneValue(ArrayRef<const CallBase *> Calls) {
  const auto AllNamed = [&](std::initializer_list<StringRef> Stems) {
    return all_of(Calls, [&](const CallBase *Call) {
      const StringRef Name = isMathCall(*Call) ? Call->getCalledFunction()->getName() : "";
      return is_contained(Stems, Name) || ((Name.ends_with("f") || Name.ends_with("l")) &&
                                           is_contained(Stems, Name.drop_back()));
    });
  };
  return AllNamed({"sqrt", "sin", "cos", "asin", "acos", "fmod"}) ||
         AllNamed({"exp", "exp2", "expm1", "hypot", "sinh", "cosh"});
}

// Whether the outer of two loops may hand something on in memory.
bool revisitsMemory(const Loop &L, ArrayRef<Access> Accesses, ScalarEvolution &Evolution) {
  return any_of(Accesses, [&](const Access &Write) {
    const SCEV *Written =
        Write.Writes && Write.Pointer ? Evolution.getSCEV(Write.Pointer) : nullptr;
    return Written && any_of(Accesses, [&](const Access &Read) {
             if (Read.Writes || !Read.Pointer)
               return false;
             const SCEV *Other = Evolution.getSCEV(Read.Pointer);
             const SCEV *Base = Evolution.getPointerBase(Written);
             if (const SCEV *OtherBase = Evolution.getPointerBase(Other); Base != OtherBase)
               return !Evolution.isLoopInvariant(Base, &L) ||
                      !Evolution.isLoopInvariant(OtherBase, &L);
             const auto *Steps = dyn_cast<SCEVAddRecExpr>(Written);
             return Other != Written || (Steps && Steps->getLoop() != &L &&
                                         Evolution.isLoopInvariant(Steps->getStart(), &L));
           });
  });
}

// The square of the trip count, so that many small visits cannot earn a large one a refusal.
Value *expandWeight(Loop &L, const Piece &Code, const Toolkit &Tools) {
  constexpr uint64_t LargestCount = 1 << 15;
  Value *Count = expandTripCount(L, *Code.Before->getTerminator(), Tools);
  IRBuilder<> Builder(Code.Before->getTerminator());
  if (!Count)
    return nullptr;
  Count = Builder.CreateBinaryIntrinsic(Intrinsic::umin, Count, Builder.getInt64(LargestCount));
  return Builder.CreateMul(Count, Count);
}

tiling::size_limits limitsFor(Function &F, const Toolkit &Tools) {
  tiling::size_limits Limits{.fixed_size = Tools.TileSize};
  if (const std::optional<unsigned> Bytes =
          Tools.get<TargetIRAnalysis>(F).getCacheSize(TargetTransformInfo::CacheLevel::L2D))
    Limits.cache_bytes = *Bytes;
  return Limits;
}

// A dependence that only a large problem has may come of a wrong guess at the rows.
unsigned sequentialDepths(const NestModel &Model, const isl::union_map &Flow) {
  constexpr int64_t SmallProblem = 16;
  const isl::union_map Sure = Flow.intersect_params(Model.Values.parametersWithin(SmallProblem));
  unsigned Depths = 0;
  for (unsigned Counter = 0; Counter < Model.Sets.dominant().depth(); ++Counter)
    Depths |= tiling::is_carried_by_all_loops(Model.Sets, Sure, Counter) << Counter;
  return Depths;
}

earth_tile_gain gainOnOneEu(const tiling::tiled_nest &Tiled, const tiling::tile_body &Body) {
  const tiling::gain Found = tiling::find_gain(Tiled.code, Tiled.dependences);
  if (Found == tiling::gain::loops || Body.plain)
    return EARTH_TILES_GAIN_ALWAYS;
  return Found == tiling::gain::cache ? EARTH_TILES_GAIN_IF_LARGE : EARTH_TILES_GAIN_NEVER;
}

TileAttempt tile(Loop &L, const LoopCandidate &Found, const Toolkit &Tools,
                 tiling::isl_session &Session) {
  Function &F = *Found.What.In;
  Piece Code{.RedoesArithmetic = true};
  if (const Obstacle Why = findPlainObstacle(L, Tools))
    throw Declined(*Why);
  if (const Obstacle Why = findLoopPiece(L, Found, Tools, Code))
    throw Declined(*Why);
  const CarriedLoads Carried(L, Tools);
  Draft Site(Code, Tools);
  Carried.reloadIn(Site);
  const NestDraft Prepared = prepareNest(Site, L, Found);
  const NestModel Model(Site, Prepared, Session.context());
  const tiling::dependences Order = tiling::find_dependences(Model.Sets);
  if (!tiling::may_gain_from_tiles(Model.Sets, Order))
    return {};
  const tiling::tiled_nest Tiled =
      tiling::choose_tiling(Model.Sets, Order.all, limitsFor(F, Tools));
  if (!Tiled.is_useful() || Tiled.tiles.levels.size() > EARTH_MAX_TILE_LEVELS)
    decline("TileCycle",
            Tiled.tiles.cycle.empty() ? "its tiles would form a chain" : Tiled.describe_cycle());
  const tiling::tile_graph Graph(Tiled);
  const tiling::tile_body Body = tiling::generate_body(Tiled);
  const TileProgram Program{Body,
                            Graph.list_tiles(),
                            Graph.list_successors(),
                            Tiled.tiles.levels.size(),
                            static_cast<uint64_t>(Tiled.cycles()),
                            Tools.TileSize != 0 ? EARTH_TILES_GAIN_ASSUMED
                                                : gainOnOneEu(Tiled, Body)};
  const unsigned Sequential = sequentialDepths(Model, Order.flow);
  const std::string Text = "tiled nest, " + Tiled.describe() +
                           (Body.reorders_updates ? ", with a reduction reordered" : "") +
                           (Body.plain ? ", blocked for registers" : "");
  Session.lift_cap();
  const Subject What{&F, Found.What.Location, "nest"};
  const std::optional<plan_request> Sample =
      Tools.Report.wantsPartitions(What) ? std::optional(Graph.small_instance()) : std::nullopt;
  const SitePlan Plan =
      emitTiles(Site, Prepared, Model, Program,
                {&F, sourcePlace(F, Found.What.Location), Launch::Guarded, 0, true, false});

  if (Sample)
    Tools.Report.partitioned(What, {*Sample, plan_threads(*Sample, Tools.Target)}, true);
  Tools.Report.threaded(What, "TiledNest", Text);
  enterSite(Site, Plan, Launch::Guarded, expandWeight(L, Code, Tools));
  return {true, Sequential, std::nullopt};
}

} // namespace

bool mayTile(const Loop &L, const LoopCandidate &Found, const Toolkit &Tools) {
  if (!Tools.Tiles || !Tools.Automatic || L.isInnermost() || Found.Why || !Found.isAutomatic() ||
      Found.IsHopeful || Found.HasFailureExits || !Found.Writes)
    return false;
  for (BasicBlock *Block : L.blocks())
    for (Instruction &I : *Block)
      if ((!isThreadLocalAddress(I) && (Tools.Summary.traitsOf(I) & ~WritesErrno) != 0) ||
          calledHelper(I, earth::Statement::Forall) || calledHelper(I, earth::Statement::Parallel))
        return false;
  const Cost Whole = Tools.Costs.ofBlocks(L.getBlocks(), L.getParentLoop());
  if (Tools.TileSize == 0 && Whole.Bounded && Whole.Cycles < FewestCycles)
    return false;
  return !all_of(L, std::mem_fn(&Loop::isInnermost)) || isTooLarge(L) ||
         revisitsMemory(L, accessesIn(L.getBlocks(), Tools.Summary),
                        Tools.get<ScalarEvolutionAnalysis>(*Found.What.In));
}

Obstacle findPlainObstacle(const Loop &L, const Toolkit &Tools) {
  if (isTooLarge(L))
    return Reason{"TooLarge", "it has more than " + std::to_string(LargestNest) + " instructions"};
  SmallVector<const CallBase *, 2> SettingErrno;
  for (BasicBlock *Block : L.blocks())
    for (Instruction &I : *Block)
      if (Tools.Summary.traitsOf(I) & WritesErrno)
        SettingErrno.push_back(cast<CallBase>(&I));
  if (!setsErrnoToOneValue(SettingErrno))
    return Reason{"Errno", "its calls may set errno to different values; try -fno-math-errno"};
  return std::nullopt;
}

TileAttempt tileNest(Loop &L, const LoopCandidate &Found, const Toolkit &Tools) {
  tiling::isl_session Session(MostOperations);
  try {
    return tile(L, Found, Tools, Session);
  } catch (const Declined &Stop) {
    return {.Why = Stop.Why};
  } catch (const isl::exception &Error) {
    if (Session.has_reached_cap())
      return {.Why = Reason{"TooComplex", "its integer sets are too complex"}};
    return {.Why = Reason{"TooComplex", std::string("isl reports: ") + Error.what()}};
  }
}

} // namespace earth::tiles
