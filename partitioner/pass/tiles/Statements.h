// The model of a nest. Each stretch that has an effect is a statement.
#pragma once

#include "tiles/NestDraft.h"
#include "tiles/Recipes.h"
#include "tiling/nest.h"

#include "llvm/ADT/MapVector.h"

namespace earth::tiles {

struct Statement {
  // `x = e` before a loop that updates `x` is made `x = identity; x = op(x, e)`. Those updates then
  // need not wait for `e`.
  enum Role { Plain, Resets, Folds };

  const Stretch *Blocks = nullptr;
  llvm::SmallPtrSet<const llvm::Instruction *, 16> Needed;
  llvm::MapVector<llvm::Value *, Recipe, std::map<llvm::Value *, unsigned>,
                  std::vector<std::pair<llvm::Value *, Recipe>>>
      Inputs;
  Role Does = Plain;
  Reduction Fold;
  const Touch *Target = nullptr; // Of its store, if it has only one, of whole elements.
};

class NestModel {
public:
  NestModel(Draft &Site, const NestDraft &Prepared, isl::ctx Context);

  Evaluator Values;
  const Control Flow;
  const Arrays Memory;
  // The nth is "Sn" in `Sets`.
  std::vector<Statement> Statements;
  tiling::nest Sets;
  // What the code after the nest takes from it.
  std::vector<std::pair<llvm::PHINode *, Recipe>> Results;

private:
  void checkClaims(const NestDraft &Prepared);
  bool changesNothing(const Statement &Of) const;
  void addStatement(const Stretch &Blocks);
  void need(Statement &By, llvm::Value &Wanted);
  void describe(const Statement &Of);
  void findUpdate(Statement &Of, tiling::statement &Described) const;
  void splitFirstValues();
  void name();

  Draft &Site;
};

} // namespace earth::tiles
