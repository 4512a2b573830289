#include "Reporter.h"

#include "SourcePlace.h"
#include "global/GlobalMemory.h"
#include "link/Deferral.h"
#include "link/LinkDiagnostics.h"
#include "remarks/Explainer.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Demangle/Demangle.h"
#include "llvm/IR/DebugInfoMetadata.h"
#include "llvm/IR/DiagnosticInfo.h"
#include "llvm/IR/Module.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/FormatVariadic.h"
#include "llvm/Support/Path.h"
#include "llvm/Support/xxhash.h"

#include <map>

using namespace llvm;

namespace earth {
namespace {

constexpr const char *PassName = "earth";

std::string describePlace(const Subject &What) {
  if (const DILocation *Location = userLocation(What.Location))
    return formatv("{0}:{1}", Location->getFilename(), Location->getLine());
  return What.Place;
}

// Symbols may hold any byte, and may be longer than a file's name can be.
std::string fileStem(StringRef Symbol) {
  constexpr size_t LongestStem = 160;
  std::string Stem = Symbol.take_front(LongestStem).str();
  std::replace_if(Stem.begin(), Stem.end(), [](char C) { return !isAlnum(C) && C != '_'; }, '_');
  return Stem == Symbol ? Stem : Stem + "-" + utohexstr(xxh3_64bits(Symbol));
}

void diagnose(const DiagnosticInfoOptimizationBase &Said, const Options &Flags) {
  LLVMContext &Context = Said.getFunction().getContext();
  if (Flags.InLinker)
    diagnoseInLinker(Context, Said, Flags);
  else
    Context.diagnose(Said);
}

DiagnosticLocation locationOf(const Subject &What) {
  return What.Location ? DiagnosticLocation(userLocation(What.Location)) : What.In->getSubprogram();
}

bool isMuted(const Subject &What) { return isOnNodes(*What.In) && !What.IsAboutNodes; }

bool wantsMissedRemarks(LLVMContext &Context, const Options &Flags) {
  return Flags.MissedRemarks || Context.getLLVMRemarkStreamer() ||
         Context.getDiagHandlerPtr()->isMissedOptRemarkEnabled(PassName);
}

} // namespace

// Most builds have no debug information, so the place is given some of its own. Clang then finds
// the line and shows it.
void warnAt(const Function &In, StringRef Place, StringRef Text, const Options &Flags) {
  LLVMContext &Context = In.getContext();
  const auto [Path, LineText] = Place.rsplit(':');
  unsigned Line = 0;
  to_integer(LineText, Line);
  DIFile *File = DIFile::get(Context, Path, "");
  const DISubprogram *Location =
      DISubprogram::get(Context, File, "", "", File, Line, nullptr, Line, nullptr, 0, 0,
                        DINode::FlagZero, DISubprogram::SPFlagZero, nullptr);
  DiagnosticInfoOptimizationFailure Warning(PassName, "AnnotationNotHonoured", Location,
                                            &In.getEntryBlock());
  diagnose(Warning << Text, Flags);
}

void warnRunsSequentially(const Function &In, Statement Kind, StringRef Place, StringRef Why,
                          const Options &Flags) {
  warnAt(In, Place, (spelling(Kind) + " runs sequentially: " + Why).str(), Flags);
}

bool wantsMissedRemarks(const Module &M, const Options &Flags) {
  return any_of(M, [&](const Function &F) {
    return wantsMissedRemarks(M.getContext(), Flags.InLinker ? linkOptions(F) : Flags);
  });
}

Options Reporter::flagsFor(const Subject &What) const {
  return Given.InLinker ? linkOptions(*What.In, userLocation(What.Location)) : Given;
}

bool Reporter::isNew(const Subject &What, StringRef Text) {
  if (isMuted(What))
    return false;
  const std::string Place = describePlace(What);
  const unsigned Column = What.Location ? userLocation(What.Location)->getColumn() : 0;
  return Place.empty() || Said.insert(formatv("{0}:{1}:{2}", Place, Column, Text).str()).second;
}

void Reporter::threaded(const Subject &What, StringRef Name, const std::string &Text) {
  OptimizationRemark Remark(PassName, Name, locationOf(What), &What.In->getEntryBlock());
  if (isNew(What, Text))
    diagnose(Remark << Text, flagsFor(What));
}

void Reporter::keptSequential(const Subject &What, const Reason &Why) {
  const Options Flags = flagsFor(What);
  if (!(What.Annotation || wantsMissedRemarks(What.In->getContext(), Flags)) ||
      !isNew(What, Why.Text))
    return;
  const std::string Text = Explain.explain(What, Why, /*SeesAllFiles=*/Flags.InLinker);
  addMissed(What, Why.Name, What.Kind.str() + " kept sequential: " + Text, /*HasThreads=*/false);
  if (What.Annotation)
    warnRunsSequentially(*What.In, *What.Annotation, What.Place, Text, Flags);
}

void Reporter::addMissed(const Subject &What, StringRef Name, const std::string &Text,
                         bool HasThreads) {
  const Options Flags = flagsFor(What);
  if (!wantsMissedRemarks(What.In->getContext(), Flags))
    return;
  const Heat Found = Explain.heatOf(What);
  Waiting.push_back({HasThreads, Found.Work, Found.Runs, originName(*What.In).str(),
                     locationOf(What), Name, Text + Explain.describeShare(What), Flags});
}

void Reporter::finish(const Module &M) {
  std::multimap<std::pair<bool, double>, Missed> Ranked;
  for (const Missed &Each : std::exchange(Waiting, {}))
    Ranked.emplace(std::pair(Each.HasThreads, -Each.Work), Each);
  const LLVMContext &Context = M.getContext();
  for (const Missed &Each : make_second_range(Ranked)) {
    const Function *In = M.getFunction(Each.Function);
    if (!In || In->isDeclaration())
      In = &*find_if(M, [](const Function &F) { return !F.isDeclaration(); });
    OptimizationRemarkMissed Remark(PassName, Each.Name, Each.Location, &In->getEntryBlock());
    if (Context.getDiagnosticsHotnessRequested() && M.getProfileSummary(/*IsCS=*/false))
      Remark.setHotness(static_cast<uint64_t>(Each.Runs));
    if (Remark.getHotness().value_or(UINT64_MAX) >= Context.getDiagnosticsHotnessThreshold())
      diagnose(Remark << Each.Text, Each.Flags);
  }
}

bool Reporter::wantsPartitions(const Subject &What) const {
  const Options Flags = flagsFor(What);
  return Flags.Report || !Flags.DumpDirectory.empty();
}

void Reporter::partitioned(const Subject &What, const Partition &Result, bool IsUsed) {
  if (isMuted(What))
    return;
  const Options Flags = flagsFor(What);
  if (Flags.Report) {
    const std::string Place = describePlace(What);
    printLine(formatv("earth: {0}: {1}{2}: nodes {3}, threads {4}, t_end {5:F0}, t_lowest {6:F0}, "
                      "efficiency {7:P1}{8}",
                      demangle(originName(*What.In)), What.Kind,
                      Place.empty() ? "" : " at " + Place, Result.Graph.nodes.size(),
                      Result.Plan.threads.size(), Result.Plan.t_end, Result.Plan.t_lowest,
                      Result.Plan.efficiency, IsUsed ? "" : " (kept sequential)"));
  }
  if (!Flags.DumpDirectory.empty())
    dump(What, Result);
}

void Reporter::dump(const Subject &What, const Partition &Result) {
  const Options Flags = flagsFor(What);
  std::string Stem = fileStem(originName(*What.In));
  if (What.Kind == "nest") // Its loops keep the names that they would have with no tiles.
    Stem += ".tiles";
  if (const unsigned Earlier = DumpsByFunction[Stem]++)
    Stem += "." + utostr(Earlier);
  SmallString<256> Path(Flags.DumpDirectory);
  sys::path::append(Path, Stem);

  const std::error_code Error = sys::fs::create_directories(Flags.DumpDirectory);
  LastDump = Path.str();
  if (const std::optional<std::string> Failure =
          Error ? Error.message() : dump_plan(Result.Graph, Result.Plan, LastDump))
    reportFailedDump(What, *Failure);
}

void Reporter::reportFailedDump(const Subject &What, const std::string &Cause) {
  if (Said.insert("dump failed").second)
    What.In->getContext().emitError("-fearth-dump=" + flagsFor(What).DumpDirectory + ": " + Cause);
}

void Reporter::madeKernel(const Subject &What, bool HasLanes, StringRef Ptx) {
  if (isMuted(What))
    return;
  threaded(What, "Kernel",
           std::string("made a GPU kernel of the loop") + (HasLanes ? " and an inner one" : ""));
  if (flagsFor(What).DumpDirectory.empty())
    return;
  Error Failure = writeToOutput(LastDump + ".ptx", [&](raw_ostream &File) {
    File << Ptx;
    return Error::success();
  });
  if (Failure)
    reportFailedDump(What, toString(std::move(Failure)));
}

void Reporter::missed(const Subject &What, StringRef Outcome, const Reason &Why) {
  if (const std::string Text = "loop " + Outcome.str() + ": " + Why.Text; isNew(What, Text))
    addMissed(What, Why.Name, Text, /*HasThreads=*/true);
}

} // namespace earth
