#pragma once

#include "tiles/Arrays.h"

namespace earth::tiles {

// Finds the array's strides and the subscripts of its touches. If it is written, assumes that no
// subscript leaves its row, so that different subscripts mean different addresses. Returns false,
// having assumed nothing, if the subscripts would not be affine.
bool findSubscripts(Array &Of, llvm::ArrayRef<Touch *> Touches, Evaluator &Values);

} // namespace earth::tiles
