#include "remarks/Advice.h"

using namespace llvm;

namespace earth {
namespace {

constexpr StringLiteral Forall = "if its iterations are independent, use earth_forall";
constexpr StringLiteral Tasks =
    "if the statements are independent, make each an earth_task in earth_parallel";
constexpr StringLiteral ForallAndOrdered =
    "if the rest is independent, use earth_forall with earth_ordered around that statement";
constexpr StringLiteral Ordered = "put earth_ordered around that statement";
constexpr StringLiteral MoreRoom =
    "if it is hot, use -fprofile-use, -fearth-growth=unlimited or an annotation";
constexpr StringLiteral MoveOut = "move that out from between the statements";
constexpr StringLiteral PassIn = "read the value before, and pass it in";
constexpr StringLiteral FixedSize = "give the array a fixed size, or allocate it";
constexpr StringLiteral OwnFlag = "record the outcome in a variable, and act on it afterwards";

struct Row {
  StringRef Obstacle;
  StringRef ForLoop;
  StringRef ForForall;
  StringRef ForRegion;
};

constexpr Row Table[] = {
    {"Dependence", ForallAndOrdered, Ordered, ""},
    {"Exits", Forall, OwnFlag, Tasks},
    {"FloatingPointRecurrence", ForallAndOrdered, Ordered, ""},
    {"InputOutput", ForallAndOrdered, Ordered, MoveOut},
    {"JumpOut", "", OwnFlag, ""},
    {"MayThrow", Forall, "", Tasks},
    {"NoRoom", MoreRoom, "", MoreRoom},
    {"OpaqueCall", Forall, "", Tasks},
    {"Ordered", ForallAndOrdered, Ordered, MoveOut},
    {"Pinned", PassIn, PassIn, PassIn},
    {"Recurrence", ForallAndOrdered, Ordered, ""},
    {"SharedWrite", ForallAndOrdered, "declare it in the body, or put earth_ordered around it", ""},
    {"StackAllocation", FixedSize, FixedSize, FixedSize},
    {"TooLarge", Forall, "", ""},
    {"UnknownOverlap", Forall, "", Tasks},
    {"UsesErrno", Forall, "", Tasks},
};

} // namespace

std::string adviceFor(const Subject &What, const Reason &Why, const Blame &Cause,
                      bool SeesAllFiles) {
  const auto *Found = find_if(Table, [&](const Row &Each) { return Each.Obstacle == Why.Name; });
  const bool IsLoop = What.Kind == "loop";
  const bool IsForall = What.Annotation == Statement::Forall;
  if (Found == std::end(Table) || What.Kind == "function" || (What.Annotation && !IsForall))
    return {};
  if (IsLoop && Cause.Appends)
    return (IsForall ? Ordered : ForallAndOrdered).str();
  if (Why.Name.ends_with("Recurrence") && (Cause.IsInherent || Cause.Text.empty()))
    return {};

  const StringRef Usual = IsForall ? Found->ForForall : IsLoop ? Found->ForLoop : Found->ForRegion;
  if (Cause.UnseenCallee.empty() || Usual.empty())
    return Usual.str();
  if (StringRef(Cause.UnseenCallee).starts_with("__ubsan_handle_"))
    return "make the sanitizer's checks end the program, with -fno-sanitize-recover=all";
  return (Twine(SeesAllFiles ? "" : "build with -flto; or, ") + "if `" + Cause.UnseenCallee +
          "` only computes on its arguments, declare it EARTH_PURE; or, " + Usual)
      .str();
}

} // namespace earth
