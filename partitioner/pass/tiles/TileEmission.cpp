#include "tiles/TileEmission.h"

#include "copy/CodeCopy.h"
#include "emit/Frame.h"
#include "tiles/NestTests.h"
#include "tiles/Selects.h"
#include "tiles/TileCode.h"
#include "tiling/tile_graph.h"

#include "llvm/Transforms/Utils/BasicBlockUtils.h"

using namespace llvm;

namespace earth::tiles {
namespace {

// A function of the plan, whose first parameter is the frame.
class Callback {
public:
  Callback(Function &Draft, unsigned ParameterCount, const Twine &Suffix, Frame &Fields,
           ArrayRef<Value *> Parameters)
      : Copy(Draft, typeWith(Draft.getContext(), ParameterCount), Suffix),
        First(Copy.newBlock("first")), Builder(First), Ast(Builder, /*IsTested=*/true) {
    Copy.copy({}, [this, &Fields](Value *Input, IRBuilder<> &Entry) {
      return Fields.fieldOf(Input).load(Entry, Copy.argument(0));
    });
    Ast.define("p", to_vector(map_range(Parameters, [&](Value *Each) { return Copy[Each]; })));
    Copy.function().setDoesNotThrow();
  }
  Callback(const Callback &) = delete;
  Callback &operator=(const Callback &) = delete;
  ~Callback() {
    if (!IsKept)
      Copy.function().eraseFromParent();
  }

  // The second parameter points to them.
  void readCoordinates(uint64_t Levels) {
    SmallVector<Value *, 4> Coordinates;
    for (uint64_t Level = 0; Level < Levels; ++Level)
      Coordinates.push_back(Builder.CreateLoad(
          Builder.getInt64Ty(),
          Builder.CreateConstInBoundsGEP1_64(Builder.getInt64Ty(), Copy.argument(1), Level)));
    Ast.define(tiling::tile_parameter, Coordinates);
  }

  // The last parameter is the list.
  void nameTiles(const isl::ast_node &Code, uint64_t Levels) {
    Layout Tile(Copy.function().getDataLayout());
    SmallVector<Field, 4> Fields;
    while (Fields.size() < Levels)
      Fields.push_back(Tile.add(Builder.getInt64Ty()));
    Value *Named = Tile.allocate(Copy.function(), "tile");
    Ast.emit(Code, [&](StringRef, ArrayRef<Value *> Coordinates) {
      for (const auto [Place, Coordinate] : zip(Fields, Coordinates))
        Place.store(Builder, Named, Coordinate);
      callRuntime(Builder, EntryPoint::NameTile,
                  {Copy.argument(Copy.function().arg_size() - 1), Named});
    });
  }

  Function *keep() {
    Builder.CreateRetVoid();
    Copy.finish(First);
    IsKept = true;
    return &Copy.function();
  }

  CodeCopy Copy;
  BasicBlock *First;
  IRBuilder<> Builder;
  AstEmitter Ast;

private:
  static FunctionType *typeWith(LLVMContext &Context, unsigned Count) {
    return FunctionType::get(Type::getVoidTy(Context),
                             SmallVector<Type *>(Count, PointerType::getUnqual(Context)), false);
  }

  bool IsKept = false;
};

// A tile folds its own part of each total, and adds that to the whole at its end.
void emitBody(Callback &Run, const NestModel &Model, ArrayRef<Total> Totals,
              const tiling::tile_body &Body) {
  DenseMap<const Value *, AllocaInst *> Parts;
  for (const Total &Each : Totals) {
    Type *Of = Each.Cell->getAllocatedType();
    Parts[Each.Cell] = Run.Copy.entry().CreateAlloca(Of);
    Run.Copy.entry().CreateStore(Each.Fold.identity(Of), Parts[Each.Cell]);
  }
  TileCode Code(
      Model, Run.Builder, Run.Ast,
      {[&](Value *Fixed) { return Parts.contains(Fixed) ? Parts[Fixed] : Run.Copy[Fixed]; },
       [&](const Instruction &I) { return Run.Copy.cloneInstruction(I); }});
  const auto EmitCall = [&](StringRef Name, ArrayRef<Value *> Counters) {
    Code.emit(Model.Statements[std::stoul(Name.drop_front().str())], Counters);
  };
  if (Body.plain)
    Run.Ast.emitChoice(Body.plain->applies, Body.plain->code, Body.code, EmitCall);
  else
    Run.Ast.emit(Body.code, EmitCall);
  // Relaxed: the join publishes it.
  for (const Total &Each : Totals)
    Run.Builder.CreateAtomicRMW(
        atomicOperator(Each.Fold.Op).value(), Run.Copy[Each.Cell],
        Run.Builder.CreateLoad(Each.Cell->getAllocatedType(), Parts[Each.Cell]), MaybeAlign(),
        AtomicOrdering::Monotonic);
}

// Returns the block in which they begin. They go on to the nest's exit, whose phis they replace.
BasicBlock *emitResults(const NestModel &Model, ArrayRef<Value *> Parameters, BasicBlock &Exit) {
  BasicBlock *First = BasicBlock::Create(Exit.getContext(), "results", Exit.getParent());
  IRBuilder<> Builder(First);
  AstEmitter Ast(Builder, /*IsTested=*/true);
  Ast.define("p", Parameters);
  TileCode Code(
      Model, Builder, Ast,
      {[](Value *Fixed) { return Fixed; }, [](const Instruction &I) { return I.clone(); }});
  for (const auto &[Phi, Source] : Model.Results)
    Phi->replaceAllUsesWith(Code.emitResult(Source));
  while (auto *Phi = dyn_cast<PHINode>(&Exit.front()))
    Phi->eraseFromParent();
  Builder.CreateBr(&Exit);
  return First;
}

} // namespace

SitePlan emitTiles(Draft &Site, const NestDraft &Prepared, const NestModel &Model,
                   const TileProgram &Program, const SitePlan::Head &Head) {
  Function &F = Site.function();
  const LoopShape &Shape = Prepared.Shape;
  const NestTests Tests = emitTests(*Shape.Start, Model);
  Frame Fields(F.getDataLayout());
  Callback Run(F, 2, "tile", Fields, Tests.Parameters);
  markAsTileBody(Run.Copy.function());
  Run.readCoordinates(Program.Levels);
  emitBody(Run, Model, Prepared.Totals, Program.Body);
  Callback Tiles(F, 2, "tiles", Fields, Tests.Parameters);
  Tiles.nameTiles(Program.Tiles, Program.Levels);
  Callback Successors(F, 3, "successors", Fields, Tests.Parameters);
  Successors.readCoordinates(Program.Levels);
  Successors.nameTiles(Program.Successors, Program.Levels);
  BasicBlock *Results = emitResults(Model, Tests.Parameters, *Shape.Exits.front());

  const SitePlan Plan(Head, TileDescription{Run.keep(), Tiles.keep(), Successors.keep(),
                                            Program.Levels, Program.Cycles, Program.GainAlone});
  Site.refuseUnless(Tests.Holds, Shape.Start);
  IRBuilder<> Builder(Shape.Start);
  Value *Record = Fields.allocate(F, "frame");
  for (const auto &[Input, Place] : Fields.values())
    Place.store(Builder, Record, Input);
  Value *HasRun = callRuntime(
      Builder, EntryPoint::TilesRun,
      {Plan.plan(), parentScope(F), Record, Tests.Extents, Builder.getInt64(Tests.ExtentCount)});
  Site.refuseUnless(Builder.CreateIsNotNull(HasRun), Shape.Start);
  Shape.Start->setSuccessor(0, Results);
  EliminateUnreachableBlocks(F);
  Site.changed();
  return Plan;
}

} // namespace earth::tiles
