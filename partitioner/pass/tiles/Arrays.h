// The elements that each load and store of a nest touches.
#pragma once

#include "tiles/Control.h"

#include <deque>

namespace earth::tiles {

// All that the nest touches by one pointer, or by the pointers in one table of rows. Different
// arrays are assumed not to overlap.
struct Array {
  llvm::Value *Base = nullptr;
  // If not 0, `Base` is a table. The first subscript then counts its entries, this far apart.
  int64_t RowStride = 0;
  std::string Name;
  bool IsWritten = false;

  // An element's address is `Origin` bytes plus a number of units. The last subscript counts those.
  Polynomial Origin;
  int64_t Unit = 1;
  std::vector<Polynomial> Strides; // In units, of each subscript but a table's.
};

struct Touch {
  llvm::Instruction *At = nullptr;
  const Array *In = nullptr;
  isl::set Where;
  bool IsCertain = false;
  Polynomial Offset; // In bytes.
  Polynomial Row;    // Likewise, in the table.
  int64_t Bytes = 0;

  isl::multi_pw_aff Subscripts; // Of its first unit.

  bool writes() const { return llvm::isa<llvm::StoreInst>(At); }
  isl::map first() const { return Subscripts.as_map().intersect_domain(Where); }
  isl::map elements() const { return widened(first()); }
  // Adds the other units to a map that leads to first ones.
  isl::map widened(const isl::map &Firsts) const;
};

// Memory that is touched but not modelled. It must be apart from what the nest writes.
struct FixedBytes {
  llvm::Value *Base;
  int64_t Begin;
  int64_t End;
  bool IsWritten;
};

class Arrays {
public:
  Arrays(const Draft &Site, const Control &Flow, Evaluator &Values);

  const std::deque<Array> &all() const { return Found; }
  llvm::ArrayRef<Touch> touches() const { return Touches; }
  // Several if it chooses among addresses, and none if it reads what the nest does not write.
  llvm::SmallVector<const Touch *, 2> touchesOf(const llvm::Instruction &I) const;
  const Touch *onlyTouchOf(const llvm::Instruction &I) const;
  llvm::ArrayRef<FixedBytes> others() const { return Others; }

private:
  bool addTouches(llvm::Instruction &I, const llvm::SCEV *Address, const isl::set &Where,
                  bool IsCertain, unsigned Choices);
  bool addChoices(llvm::Instruction &I, const llvm::SCEV *Address, const isl::set &Where,
                  bool IsCertain, unsigned Choices);
  const Array &arrayFor(llvm::Value *Base, bool HasRows);
  void addUnboundedRead(llvm::Instruction &Load);
  void addAccessesAround();

  const Draft &Site;
  const Control &Flow;
  Evaluator &Values;
  std::deque<Array> Found;
  std::vector<Touch> Touches;
  std::vector<FixedBytes> Others;
};

} // namespace earth::tiles
