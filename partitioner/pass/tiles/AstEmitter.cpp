#include "tiles/AstEmitter.h"

#include "tiles/Decline.h"
#include "tiling/body_schedule.h"

#include "llvm/Support/SaveAndRestore.h"

using namespace llvm;

namespace earth::tiles {
namespace {

// Parameters and counters have 32 bits, so sums of products with these stay within 64.
constexpr long LargestFactor = 1L << 27;
constexpr long LargestTerm = 1L << 48;

long literalOf(const isl::ast_expr &Of, long Largest) {
  const isl::val Value = Of.as<isl::ast_expr_int>().val();
  if (Value.abs().gt(Largest))
    decline("Wraps", "its bounds or subscripts have very large constants");
  return Value.num_si();
}

MDNode *independentLoop(MDNode *Group) {
  LLVMContext &Context = Group->getContext();
  MDNode *Property =
      MDNode::get(Context, {MDString::get(Context, "llvm.loop.parallel_accesses"), Group});
  MDNode *Identity = MDNode::getDistinct(Context, {nullptr, Property});
  Identity->replaceOperandWith(0, Identity);
  return Identity;
}

} // namespace

void AstEmitter::define(StringRef Prefix, ArrayRef<Value *> Values) {
  for (const auto [Index, Each] : enumerate(Values))
    Names[(Prefix + Twine(Index)).str()] = Each;
}

BasicBlock *AstEmitter::newBlock(const Twine &Name) const {
  return BasicBlock::Create(Builder.getContext(), Name, Builder.GetInsertBlock()->getParent());
}

Value *AstEmitter::integer(const isl::ast_expr &Of) {
  return Builder.CreateZExt(expression(Of), Builder.getInt64Ty());
}

Value *AstEmitter::condition(const isl::ast_expr &Of) {
  Value *Made = expression(Of);
  return Made->getType()->isIntegerTy(1) ? Made : Builder.CreateIsNotNull(Made);
}

Value *AstEmitter::expression(const isl::ast_expr &Of) {
  if (Of.isa<isl::ast_expr_int>())
    return ConstantInt::getSigned(Builder.getInt64Ty(), literalOf(Of, LargestTerm));
  if (Of.isa<isl::ast_expr_id>())
    return Names.at(Of.as<isl::ast_expr_id>().id().name());
  return operation(Of.as<isl::ast_expr_op>());
}

Value *AstEmitter::floorOfQuotient(Value *Dividend, Value *Divisor) {
  if (const APInt &Known = cast<ConstantInt>(Divisor)->getValue(); Known.isPowerOf2())
    return Builder.CreateAShr(Dividend, Known.logBase2());
  Value *IsShort = Builder.CreateIsNeg(Builder.CreateSRem(Dividend, Divisor));
  return Builder.CreateSub(Builder.CreateSDiv(Dividend, Divisor),
                           Builder.CreateZExt(IsShort, Dividend->getType()));
}

// Divisors are positive constants, so nothing here can trap, and nothing need be short-circuited.
Value *AstEmitter::operation(const isl::ast_expr_op &Of) {
  const isl_ast_expr_op_type Kind = isl_ast_expr_op_get_type(Of.get());
  if (Kind == isl_ast_expr_op_cond || Kind == isl_ast_expr_op_select) {
    Value *Test = condition(Of.arg(0));
    Value *IfTrue = integer(Of.arg(1));
    return Builder.CreateSelect(Test, IfTrue, integer(Of.arg(2)));
  }
  const bool IsAnd = Kind == isl_ast_expr_op_and || Kind == isl_ast_expr_op_and_then;
  if (IsAnd || Kind == isl_ast_expr_op_or || Kind == isl_ast_expr_op_or_else) {
    Value *First = condition(Of.arg(0));
    return Builder.CreateBinOp(IsAnd ? Instruction::And : Instruction::Or, First,
                               condition(Of.arg(1)));
  }
  Value *Left = integer(Of.arg(0));
  if (Kind == isl_ast_expr_op_minus)
    return Builder.CreateSub(Builder.getInt64(0), Left, "", false, IsTested);
  if (Kind == isl_ast_expr_op_min || Kind == isl_ast_expr_op_max) {
    for (int Index = 1; Index < static_cast<int>(Of.n_arg()); ++Index)
      Left = Builder.CreateBinaryIntrinsic(Kind == isl_ast_expr_op_min ? Intrinsic::smin
                                                                       : Intrinsic::smax,
                                           Left, integer(Of.arg(Index)));
    return Left;
  }
  Value *Right = integer(Of.arg(1));
  switch (Kind) {
  case isl_ast_expr_op_add:
    return Builder.CreateAdd(Left, Right, "", false, IsTested);
  case isl_ast_expr_op_sub:
    return Builder.CreateSub(Left, Right, "", false, IsTested);
  case isl_ast_expr_op_mul:
    literalOf(Of.arg(Of.arg(0).isa<isl::ast_expr_int>() ? 0 : 1), LargestFactor);
    return Builder.CreateMul(Left, Right, "", false, IsTested);
  case isl_ast_expr_op_div:
  case isl_ast_expr_op_fdiv_q:
  case isl_ast_expr_op_pdiv_q:
    return floorOfQuotient(Left, Right);
  case isl_ast_expr_op_pdiv_r:
    return Builder.CreateURem(Left, Right);
  case isl_ast_expr_op_zdiv_r:
    return Builder.CreateSRem(Left, Right);
  case isl_ast_expr_op_eq:
    return Builder.CreateICmpEQ(Left, Right);
  case isl_ast_expr_op_le:
    return Builder.CreateICmpSLE(Left, Right);
  case isl_ast_expr_op_lt:
    return Builder.CreateICmpSLT(Left, Right);
  case isl_ast_expr_op_ge:
    return Builder.CreateICmpSGE(Left, Right);
  case isl_ast_expr_op_gt:
    return Builder.CreateICmpSGT(Left, Right);
  default:
    report_fatal_error("earth: isl has generated an expression of an unexpected kind");
  }
}

void AstEmitter::emitLoop(const isl::ast_node_for &Loop, CallEmitter EmitCall) {
  const std::string Name = Loop.iterator().as<isl::ast_expr_id>().id().name();
  Value *First = integer(Loop.init());
  if (Loop.is_degenerate()) {
    Names[Name] = First;
    return emit(Loop.body(), EmitCall);
  }
  BasicBlock *Before = Builder.GetInsertBlock();
  BasicBlock *Header = newBlock("loop");
  BasicBlock *Body = newBlock("body");
  BasicBlock *After = newBlock("after");
  Builder.CreateBr(Header);
  Builder.SetInsertPoint(Header);
  PHINode *Counter = Builder.CreatePHI(Builder.getInt64Ty(), 2, Name);
  Counter->addIncoming(First, Before);
  Names[Name] = Counter;
  Builder.CreateCondBr(condition(Loop.cond()), Body, After);
  Builder.SetInsertPoint(Body);
  emit(Loop.body(), EmitCall);
  Counter->addIncoming(Builder.CreateNSWAdd(Counter, integer(Loop.inc())),
                       Builder.GetInsertBlock());
  BranchInst *Again = Builder.CreateBr(Header);
  if (Group)
    Again->setMetadata(LLVMContext::MD_loop, independentLoop(Group));
  Builder.SetInsertPoint(After);
}

void AstEmitter::emitChoice(const isl::ast_expr &Test, const isl::ast_node &IfTrue,
                            const std::optional<isl::ast_node> &IfFalse, CallEmitter EmitCall) {
  BasicBlock *Then = newBlock("then");
  BasicBlock *Else = newBlock("else");
  BasicBlock *After = newBlock("after");
  Builder.CreateCondBr(condition(Test), Then, Else);
  Builder.SetInsertPoint(Then);
  emit(IfTrue, EmitCall);
  Builder.CreateBr(After);
  Builder.SetInsertPoint(Else);
  if (IfFalse)
    emit(*IfFalse, EmitCall);
  Builder.CreateBr(After);
  Builder.SetInsertPoint(After);
}

void AstEmitter::emit(const isl::ast_node &Code, CallEmitter EmitCall) {
  if (Code.isa<isl::ast_node_for>())
    return emitLoop(Code.as<isl::ast_node_for>(), EmitCall);
  if (Code.isa<isl::ast_node_if>()) {
    const auto If = Code.as<isl::ast_node_if>();
    return emitChoice(If.cond(), If.then_node(),
                      If.has_else_node() ? std::optional(If.else_node()) : std::nullopt, EmitCall);
  }
  if (Code.isa<isl::ast_node_block>())
    return Code.as<isl::ast_node_block>().children().foreach(
        [&](const isl::ast_node &Part) { emit(Part, EmitCall); });
  if (Code.isa<isl::ast_node_mark>()) {
    const auto Mark = Code.as<isl::ast_node_mark>();
    const SaveAndRestore<MDNode *> Marking(Group, MDNode::getDistinct(Builder.getContext(), {}));
    const SaveAndRestore<bool> Plain(IsPlain, Mark.id().name() == tiling::plain_mark);
    return emit(Mark.node(), EmitCall);
  }
  const auto Call = Code.as<isl::ast_node_user>().expr().as<isl::ast_expr_op>();
  SmallVector<Value *, 8> Arguments;
  for (int Index = 1; Index < static_cast<int>(Call.n_arg()); ++Index)
    Arguments.push_back(integer(Call.arg(Index)));
  EmitCall(Call.arg(0).as<isl::ast_expr_id>().id().name(), Arguments);
}

Value *emitPolynomial(IRBuilder<> &Builder, const Polynomial &Of, Type *As,
                      function_ref<Value *(unsigned)> ValueOf) {
  Value *Sum = ConstantInt::get(As, 0);
  for (const auto &[Symbols, Coefficient] : Of.terms()) {
    Value *Term = ConstantInt::getSigned(As, Coefficient);
    for (const unsigned Symbol : Symbols)
      Term = Builder.CreateMul(Builder.CreateSExt(ValueOf(Symbol), As), Term);
    Sum = Builder.CreateAdd(Term, Sum);
  }
  return Sum;
}

} // namespace earth::tiles
