// Emits one instance of a statement, from its counters.
#pragma once

#include "tiles/AstEmitter.h"
#include "tiles/Statements.h"

namespace earth::tiles {

class TileCode {
public:
  // How the function being built gets a value that is fixed in the nest, and a copy of an
  // instruction that is in no block yet.
  struct Source {
    std::function<llvm::Value *(llvm::Value *)> Fixed;
    std::function<llvm::Instruction *(const llvm::Instruction &)> Clone;
  };

  TileCode(const NestModel &Model, llvm::IRBuilder<> &Builder, AstEmitter &Ast, Source From);

  void emit(const Statement &Of, llvm::ArrayRef<llvm::Value *> Counters);
  // For the block after the nest.
  llvm::Value *emitResult(const Recipe &Of);

private:
  void enter(const llvm::BasicBlock *Block, llvm::ArrayRef<llvm::Value *> Counters);
  isl::ast_build build() const;
  llvm::Value *integer(const isl::pw_aff &Of);
  llvm::Value *polynomial(const Polynomial &Of, const std::optional<isl::pw_multi_aff> &At);
  llvm::Value *address(const Array &In, const isl::multi_pw_aff &Subscripts);
  void mark(llvm::Instruction &Access, const Array *In) const;
  llvm::Value *cook(const Recipe &Of);
  llvm::Value *choose(const Recipe &Of);
  void markInPlainTile(llvm::Instruction &Access, const Array &In,
                       const isl::multi_pw_aff &Subscripts) const;
  llvm::LoadInst *load(const Touch &Like, llvm::Type *Element, llvm::Value *Address);
  llvm::Instruction *clone(const llvm::Instruction &Original);
  void copy(const Statement &Of, llvm::Instruction &Original,
            llvm::DenseMap<const llvm::Value *, llvm::Value *> &Copies);

  const NestModel &Model;
  llvm::IRBuilder<> &Builder;
  AstEmitter &Ast;
  Source From;
  isl::multi_id CounterNames;
  isl::set Known; // Of the parameters and the counters, at this point.
  llvm::MapVector<const Array *, llvm::Metadata *> Scopes;
  llvm::MDNode *Updated = nullptr; // The scope of what a plain tile writes.
  const Statement *Current = nullptr;
};

} // namespace earth::tiles
