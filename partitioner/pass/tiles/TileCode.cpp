#include "tiles/TileCode.h"

#include "llvm/IR/MDBuilder.h"
#include "llvm/Transforms/Utils/LowerAtomic.h"

using namespace llvm;

namespace earth::tiles {
namespace {

constexpr StringLiteral CounterPrefix = "counter";

Type *unitOf(const Array &Of, LLVMContext &Context) {
  return ArrayType::get(Type::getInt8Ty(Context), Of.Unit);
}

} // namespace

TileCode::TileCode(const NestModel &Model, IRBuilder<> &Builder, AstEmitter &Ast, Source From)
    : Model(Model), Builder(Builder), Ast(Ast), From(std::move(From)),
      CounterNames(tiling::numbered_ids(Model.Values.space(), CounterPrefix.str())),
      Known(Model.Sets.context) {
  MDBuilder Make(Builder.getContext());
  MDNode *Domain = Make.createAnonymousAliasScopeDomain("tile");
  for (const Array &Each : Model.Memory.all())
    Scopes[&Each] = Make.createAnonymousAliasScope(Domain, Each.Name);
  Updated =
      MDNode::get(Builder.getContext(),
                  Make.createAnonymousAliasScope(Make.createAnonymousAliasScopeDomain("plain")));
}

void TileCode::enter(const BasicBlock *Block, ArrayRef<Value *> Counters) {
  Ast.define(CounterPrefix, Counters);
  Known = Model.Flow.domainOf(Block)
              .unshifted_simple_hull()
              .bind(CounterNames)
              .intersect(Model.Sets.context)
              .intersect(Model.Values.parametersWithin(LargestParameter));
}

isl::ast_build TileCode::build() const { return isl::ast_build::from_context(Known); }

Value *TileCode::integer(const isl::pw_aff &Of) {
  const isl::pw_aff Bound = Of.bind_domain(CounterNames);
  if (Bound.domain().is_disjoint(Known)) // The code cannot be reached.
    return Builder.getInt64(0);
  return Ast.integer(build().expr_from(Bound));
}

Value *TileCode::polynomial(const Polynomial &Of, const std::optional<isl::pw_multi_aff> &At) {
  return emitPolynomial(Builder, Of, Builder.getInt64Ty(), [&](unsigned Symbol) {
    const isl::pw_aff &Value = Model.Values.valueOf(Symbol);
    return integer(At ? Value.pullback(*At) : Value);
  });
}

// The run-time tests have shown that arrays are apart.
void TileCode::mark(Instruction &Access, const Array *In) const {
  Access.setMetadata(LLVMContext::MD_access_group, Ast.accessGroup());
  if (!In)
    return;
  SmallVector<Metadata *, 4> Others;
  for (const auto &[Other, Scope] : Scopes)
    if (Other != In)
      Others.push_back(Scope);
  Access.setMetadata(LLVMContext::MD_alias_scope,
                     MDNode::get(Builder.getContext(), Scopes.lookup(In)));
  Access.setMetadata(LLVMContext::MD_noalias, MDNode::get(Builder.getContext(), Others));
}

// The factors can then stay in registers, and the updates of an element need only one store.
void TileCode::markInPlainTile(Instruction &Access, const Array &In,
                               const isl::multi_pw_aff &Subscripts) const {
  const Touch *Target = Ast.isInPlainTile() ? Current->Target : nullptr;
  if (!Target || Target->In != &In)
    return;
  const isl::map Written = Target->Subscripts.as_map().intersect_domain(Target->Where);
  const bool IsStore = isa<StoreInst>(Access);
  const unsigned Kind = IsStore ? LLVMContext::MD_alias_scope : LLVMContext::MD_noalias;
  if (IsStore || Written.is_disjoint(Subscripts.as_map().set_range_tuple(In.Name)))
    Access.setMetadata(Kind, MDNode::concatenate(Access.getMetadata(Kind), Updated));
}

Value *TileCode::address(const Array &In, const isl::multi_pw_aff &Subscripts) {
  int Position = 0;
  Value *Base = From.Fixed(In.Base);
  if (In.RowStride != 0) {
    Value *Entry = Builder.CreateGEP(ArrayType::get(Builder.getInt8Ty(), In.RowStride), Base,
                                     integer(Subscripts.at(Position++)));
    Base = Builder.CreateAlignedLoad(Builder.getPtrTy(), Entry, Align(1));
    const auto Table = find_if(Model.Memory.all(), [&](const Array &Each) {
      return Each.Base == In.Base && Each.RowStride == 0;
    });
    mark(*cast<LoadInst>(Base), Table != Model.Memory.all().end() ? &*Table : nullptr);
  }
  Value *Index = polynomial(In.Origin.quotient(In.Unit), {});
  for (const Polynomial &Stride : In.Strides) {
    Value *Length = polynomial(Stride, {});
    Index = Builder.CreateNSWAdd(Index,
                                 Builder.CreateNSWMul(integer(Subscripts.at(Position++)), Length));
  }
  return Builder.CreateInBoundsGEP(unitOf(In, Builder.getContext()), Base, Index);
}

// The witness may have been better aligned than the other elements.
LoadInst *TileCode::load(const Touch &Like, Type *Element, Value *Address) {
  LoadInst *Load = Builder.CreateAlignedLoad(
      Element, Address, commonAlignment(getLoadStoreAlignment(Like.At), Like.In->Unit));
  mark(*Load, Like.In);
  return Load;
}

Instruction *TileCode::clone(const Instruction &Original) {
  Instruction *Copy = From.Clone(Original);
  Copy->dropUnknownNonDebugMetadata({LLVMContext::MD_fpmath, LLVMContext::MD_range});
  if (isa<LoadInst, StoreInst>(Copy)) {
    const Touch *Only = Model.Memory.onlyTouchOf(Original);
    mark(*Copy, Only ? Only->In : nullptr);
  }
  Copy->insertInto(Builder.GetInsertBlock(), Builder.GetInsertPoint());
  return Copy;
}

Value *TileCode::choose(const Recipe &Of) {
  const std::array Sides{Ast.newBlock("first"), Ast.newBlock("second")};
  BasicBlock *Join = Ast.newBlock("chosen");
  Builder.CreateCondBr(Ast.condition(build().expr_from(Of.When.value().bind(CounterNames))),
                       Sides[0], Sides[1]);
  PHINode *Chosen = PHINode::Create(Of.Of->getType(), 2, "", Join);
  for (const auto [Side, Part] : zip(Sides, Of.Parts)) {
    Builder.SetInsertPoint(Side);
    Value *Cooked = cook(Part);
    Chosen->addIncoming(Cooked, Builder.GetInsertBlock());
    Builder.CreateBr(Join);
  }
  Builder.SetInsertPoint(Join);
  return Chosen;
}

Value *TileCode::cook(const Recipe &Of) {
  switch (Of.How) {
  case Recipe::Fixed:
    return From.Fixed(Of.Of);
  case Recipe::Counted: {
    Value *Number = polynomial(Of.Form, Of.At);
    return Of.Base ? Builder.CreatePtrAdd(From.Fixed(Of.Base), Number)
                   : Builder.CreateTrunc(Number, Of.Of->getType());
  }
  case Recipe::Loaded: {
    LoadInst *Load = load(*Of.Like, Of.Of->getType(), address(*Of.Like->In, Of.At.value()));
    markInPlainTile(*Load, *Of.Like->In, Of.At.value());
    return Load;
  }
  case Recipe::Chosen:
    return choose(Of);
  case Recipe::Computed:
    break;
  }
  SmallVector<Value *, 4> Operands;
  for (const Recipe &Part : Of.Parts)
    Operands.push_back(cook(Part));
  Instruction *Again = clone(*cast<Instruction>(Of.Of));
  for (const auto [Slot, Operand] : zip(Again->operands(), Operands))
    Slot = Operand;
  return Again;
}

void TileCode::copy(const Statement &Of, Instruction &Original,
                    DenseMap<const Value *, Value *> &Copies) {
  const Touch *Only = Model.Memory.onlyTouchOf(Original);
  SmallVector<Value *, 4> Operands;
  for (Value *Operand : drop_end(Original.operand_values(), Only ? 1 : 0))
    Operands.push_back(Copies.contains(Operand) ? Copies[Operand] : From.Fixed(Operand));
  if (Only)
    Operands.push_back(address(*Only->In, Only->Subscripts));
  if (Only == Of.Target && Of.Does == Statement::Folds)
    Operands[0] =
        Of.Fold.combine(Builder, load(*Only, Operands[0]->getType(), Operands[1]), Operands[0]);
  Instruction *Copy = clone(Original);
  for (const auto [Slot, Operand] : zip(Copy->operands(), Operands))
    Slot = Operand;
  if (auto *Phi = dyn_cast<PHINode>(Copy))
    for (unsigned Index = 0; Index < Phi->getNumIncomingValues(); ++Index)
      Phi->setIncomingBlock(Index, cast<BasicBlock>(Copies[Phi->getIncomingBlock(Index)]));
  if (Only)
    markInPlainTile(*Copy, *Only->In, Only->Subscripts);
  Copies[&Original] = Copy;
  if (auto *Fold = dyn_cast<AtomicRMWInst>(Copy)) // The tile has a total of its own.
    lowerAtomicRMWInst(Fold);
}

void TileCode::emit(const Statement &Of, ArrayRef<Value *> Counters) {
  const Stretch &Blocks = *Of.Blocks;
  Current = &Of;
  enter(Blocks.front(), Counters);
  if (Of.Does == Statement::Resets) {
    Value *Element = address(*Of.Target->In, Of.Target->Subscripts);
    Instruction *Store = clone(*Of.Target->At);
    Store->setOperand(0, Of.Fold.identity(getLoadStoreType(Store)));
    Store->setOperand(1, Element);
    return;
  }
  DenseMap<const Value *, Value *> Copies;
  for (const auto &[Input, Source] : Of.Inputs)
    Copies.try_emplace(Input, cook(Source));
  Copies[Blocks.front()] = Builder.GetInsertBlock();
  for (const BasicBlock *Block : drop_begin(Blocks))
    Copies[Block] = Ast.newBlock(Block->getName());
  for (BasicBlock *Block : Blocks) {
    Builder.SetInsertPoint(cast<BasicBlock>(Copies[Block]));
    for (Instruction &I : *Block)
      if (Of.Needed.contains(&I))
        copy(Of, I, Copies);
  }
}

Value *TileCode::emitResult(const Recipe &Of) {
  const size_t Depth = CounterNames.size();
  enter(cast<PHINode>(Model.Results.front().first)->getParent(),
        SmallVector<Value *>(Depth, Builder.getInt64(0)));
  return cook(Of);
}

} // namespace earth::tiles
