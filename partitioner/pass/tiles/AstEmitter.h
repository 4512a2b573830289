// isl's expressions and loops as IR, in 64 bits.
#pragma once

#include "tiles/Evaluator.h"

#include "llvm/ADT/StringMap.h"
#include "llvm/IR/IRBuilder.h"

namespace earth::tiles {

class AstEmitter {
public:
  // For a call: the name of the statement, and the arguments.
  using CallEmitter = llvm::function_ref<void(llvm::StringRef, llvm::ArrayRef<llvm::Value *>)>;

  // `IsTested` says that the parameters are known to be small, so that nothing overflows.
  AstEmitter(llvm::IRBuilder<> &Builder, bool IsTested) : Builder(Builder), IsTested(IsTested) {}

  void define(llvm::StringRef Prefix, llvm::ArrayRef<llvm::Value *> Values);

  llvm::Value *integer(const isl::ast_expr &Of);
  llvm::Value *condition(const isl::ast_expr &Of);
  // Appends to the builder's block, and leaves the builder in another that has no terminator.
  void emit(const isl::ast_node &Code, CallEmitter EmitCall);
  void emitChoice(const isl::ast_expr &Test, const isl::ast_node &IfTrue,
                  const std::optional<isl::ast_node> &IfFalse, CallEmitter EmitCall);

  // Not null inside a loop whose iterations are independent.
  llvm::MDNode *accessGroup() const { return Group; }
  bool isInPlainTile() const { return IsPlain; }

  llvm::BasicBlock *newBlock(const llvm::Twine &Name) const;

private:
  llvm::Value *expression(const isl::ast_expr &Of);
  llvm::Value *operation(const isl::ast_expr_op &Of);
  llvm::Value *floorOfQuotient(llvm::Value *Dividend, llvm::Value *Divisor);
  void emitLoop(const isl::ast_node_for &Loop, CallEmitter EmitCall);

  llvm::IRBuilder<> &Builder;
  bool IsTested;
  llvm::StringMap<llvm::Value *> Names;
  llvm::MDNode *Group = nullptr;
  bool IsPlain = false;
};

// With each symbol as `ValueOf` gives it, all of the type `As`.
llvm::Value *emitPolynomial(llvm::IRBuilder<> &Builder, const Polynomial &Of, llvm::Type *As,
                            llvm::function_ref<llvm::Value *(unsigned)> ValueOf);

} // namespace earth::tiles
