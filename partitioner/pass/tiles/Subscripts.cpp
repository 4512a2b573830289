// `a[i * n + j]` is not affine, and `a[i][j]` has lost its rows by the time that it is an address.
// So the length of a row is guessed from what multiplies the counters, and offsets are divided by
// it. A guess will do if there are parameters for which every remainder lies within the row.
#include "tiles/Subscripts.h"

#include <numeric>

using namespace llvm;

namespace earth::tiles {
namespace {

// Smaller factors are those of structs, or of loops with a step.
constexpr int64_t ShortestRow = 8;

struct ArrayLayout {
  std::vector<Polynomial> Strides;                  // Outermost first.
  std::vector<std::vector<isl::pw_aff>> Subscripts; // Of each touch.
  isl::set Context;
};

class Splitter {
public:
  Splitter(ArrayRef<Touch *> Touches, int64_t Unit, const Evaluator &Values)
      : Touches(Touches), Unit(Unit), Values(Values) {}

  std::optional<ArrayLayout> split(ArrayRef<Polynomial> Offsets, const isl::set &Context,
                                   bool IsInnermost) const {
    for (const Polynomial &Length : guessLengths(Offsets))
      if (std::optional<ArrayLayout> Found = splitBy(Length, Offsets, Context, IsInnermost))
        return Found;
    ArrayLayout Flat{{1}, {}, Context};
    for (const Polynomial &Offset : Offsets) {
      const std::optional<isl::pw_aff> Subscript = Values.asAffine(Offset);
      if (!Subscript)
        return std::nullopt;
      Flat.Subscripts.push_back({*Subscript});
    }
    return Flat;
  }

private:
  // A diagonal steps by one more or less than a row, and mostly in an outer loop.
  std::vector<Polynomial> guessLengths(ArrayRef<Polynomial> Offsets) const {
    std::multimap<unsigned, Polynomial, std::greater<>> Factors;
    int64_t Shortest = INT64_MAX / 2;
    for (const Polynomial &Offset : Offsets)
      for (const Polynomial::Monomial &Symbols : make_first_range(Offset.terms()))
        for (const unsigned Symbol : Symbols) {
          Polynomial Factor = Offset.factorOf(Symbol);
          if (!Values.varies(Symbol) || Factor.degree() > 1)
            continue;
          Factor = Factor * (Factor.terms().rbegin()->second < 0 ? -1 : 1);
          const int64_t Known = Factor.asConstant().value_or(Shortest);
          if (Known < ShortestRow)
            continue;
          Shortest = std::min(Shortest, Known);
          Factors.emplace(Symbol, Factor);
        }
    const bool AreFixed = all_of(Offsets, [](const Polynomial &Of) { return Of.degree() <= 1; });
    std::vector<Polynomial> Guesses;
    for (const int64_t Correction : {0, -1, 1})
      for (const Polynomial &Factor : make_second_range(Factors))
        if (const std::optional<int64_t> Known = Factor.asConstant();
            (AreFixed ? Known < 2 * Shortest : !Known) &&
            !is_contained(Guesses, Factor + Correction))
          Guesses.push_back(Factor + Correction);
    return Guesses;
  }

  // The parameters that keep the column in its row, if the touch runs for any of them.
  std::optional<isl::set> keepInRow(const isl::pw_aff &Column, const isl::pw_aff &Room,
                                    const isl::set &Where, const isl::set &Context) const {
    const isl::set Outside =
        Column.lt_set(tiling::constant(Values.space(), 0)).unite(Column.gt_set(Room));
    const isl::set Wrong = Outside.intersect(Where).intersect_params(Context);
    if (Wrong.is_empty())
      return Context;
    const isl::set Left = Context.subtract(Wrong.params()).coalesce();
    return Where.intersect_params(Left).is_empty() ? std::nullopt : std::optional(Left);
  }

  std::optional<ArrayLayout> splitBy(const Polynomial &Length, ArrayRef<Polynomial> Offsets,
                                     isl::set Context, bool IsInnermost) const {
    std::vector<Polynomial> Rows;
    std::vector<isl::pw_aff> Columns;
    for (const auto [Offset, Of] : zip(Offsets, Touches)) {
      const auto Room = Values.asAffine(Length - (IsInnermost ? Of->Bytes / Unit : 1));
      const size_t Done = Rows.size();
      for (const int64_t Correction : {0, -1, 1}) {
        const Polynomial Row = Offset.quotient(Length) + Correction;
        const std::optional<isl::pw_aff> Column = Values.asAffine(Offset - Row * Length);
        const auto Kept =
            Column && Room ? keepInRow(*Column, *Room, Of->Where, Context) : std::nullopt;
        if (!Kept || !Column)
          continue;
        Context = *Kept;
        Rows.push_back(Row);
        Columns.push_back(*Column);
        break;
      }
      if (Rows.size() == Done)
        return std::nullopt;
    }
    std::optional<ArrayLayout> Outer = split(Rows, Context, false);
    if (!Outer)
      return std::nullopt;
    for (Polynomial &Stride : Outer->Strides)
      Stride = Stride * Length;
    Outer->Strides.emplace_back(1);
    for (const auto [Subscripts, Column] : zip(Outer->Subscripts, Columns))
      Subscripts.push_back(Column);
    return Outer;
  }

  ArrayRef<Touch *> Touches;
  int64_t Unit;
  const Evaluator &Values;
};

// As where a block of a matrix begins.
Polynomial sharedOrigin(ArrayRef<Touch *> Touches, const Evaluator &Values) {
  return Touches.front()->Offset.termsWhere([&](const Polynomial::Monomial &Symbols) {
    const auto TermOf = [&](const Touch *Each) {
      return Each->Offset.termsWhere([&](const auto &Other) { return Other == Symbols; });
    };
    return !Symbols.empty() && Values.isFixed(Symbols) && all_equal(map_range(Touches, TermOf));
  });
}

void setSubscripts(const Array &Of, Touch &One, std::vector<isl::pw_aff> Subscripts,
                   const Evaluator &Values) {
  if (Of.RowStride != 0)
    Subscripts.insert(Subscripts.begin(), Values.asAffine(One.Row.quotient(Of.RowStride)).value());
  isl::multi_pw_aff All = Subscripts.front();
  for (const isl::pw_aff &Next : drop_begin(Subscripts))
    All = All.flat_range_product(Next);
  One.Subscripts = All.set_range_tuple(Of.Name);
}

} // namespace

bool findSubscripts(Array &Of, ArrayRef<Touch *> Touches, Evaluator &Values) {
  int64_t Unit = 0;
  int64_t RowStride = 0;
  for (const Touch *Each : Touches) {
    Unit = std::gcd(std::gcd(Unit, Each->Bytes), Each->Offset.content());
    RowStride = std::gcd(RowStride, Each->Row.content());
  }
  Of.Unit = Unit;
  if (Of.RowStride != 0)
    Of.RowStride = std::max<int64_t>(RowStride, 1);
  for (const Polynomial &Origin : {Polynomial(), sharedOrigin(Touches, Values)}) {
    std::vector<Polynomial> Offsets;
    for (const Touch *Each : Touches)
      Offsets.push_back((Each->Offset - Origin).quotient(Unit));
    const auto Found = Splitter(Touches, Unit, Values).split(Offsets, Values.context(), true);
    if (!Found || !all_of(Found->Strides, [&](auto &Stride) { return Values.isLinear(Stride); }))
      continue;
    Of.Origin = Origin;
    Of.Strides = Found->Strides;
    for (const auto [Each, Subscripts] : zip(Touches, Found->Subscripts))
      setSubscripts(Of, *Each, Subscripts, Values);
    if (Of.IsWritten)
      Values.assume(Found->Context);
    return true;
  }
  return false;
}

} // namespace earth::tiles
