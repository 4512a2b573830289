// Everything that the pass tells the user: remarks, warnings, the report and the dump.
#pragma once

#include "Obstacle.h"
#include "Options.h"
#include "annotations/Annotations.h"
#include "schedule/planner.h"

#include "llvm/ADT/StringMap.h"
#include "llvm/ADT/StringSet.h"
#include "llvm/IR/DebugLoc.h"
#include "llvm/IR/DiagnosticInfo.h"

namespace earth {

class Explainer;

// A loop, a region or a recursive function, as the user knows it.
struct Subject {
  llvm::Function *In = nullptr;
  llvm::DebugLoc Location;
  llvm::StringRef Kind; // Such as "loop".

  // The annotation that asked for threads, with its "file:line".
  std::optional<Statement> Annotation;
  std::string Place;

  // Nothing else is said of a function's version on nodes, since its other version has said it.
  bool IsAboutNodes = false;
};

struct Partition {
  plan_request Graph;
  thread_plan Plan;
};

// In the group -Wpass-failed. `Place` is "file:line".
void warnAt(const llvm::Function &In, llvm::StringRef Place, llvm::StringRef Text,
            const Options &Flags = {});
void warnRunsSequentially(const llvm::Function &In, Statement Kind, llvm::StringRef Place,
                          llvm::StringRef Why, const Options &Flags = {});

bool wantsMissedRemarks(const llvm::Module &M, const Options &Flags);

// Inlining and cloning bring the same source to the pass several times. It is reported once.
class Reporter {
public:
  Reporter(const Options &Given, const Explainer &Explain) : Given(Given), Explain(Explain) {}

  void threaded(const Subject &What, llvm::StringRef Name, const std::string &Text);
  // Also warns if there is an annotation.
  void keptSequential(const Subject &What, const Reason &Why);
  bool wantsPartitions(const Subject &What) const;
  void partitioned(const Subject &What, const Partition &Result, bool IsUsed);
  // Follows `partitioned`.
  void madeKernel(const Subject &What, bool HasLanes, llvm::StringRef Ptx);
  // For a loop that has threads. `Outcome` is such as "kept off the GPU".
  void missed(const Subject &What, llvm::StringRef Outcome, const Reason &Why);

  // Missed remarks wait until now, and come hottest first.
  void finish(const llvm::Module &M);

private:
  struct Missed {
    bool HasThreads = false;
    double Work = 0;
    double Runs = 0;
    std::string Function; // The one that it was found in may be gone by the end.
    llvm::DiagnosticLocation Location;
    llvm::StringRef Name;
    std::string Text;
    Options Flags;
  };

  void addMissed(const Subject &What, llvm::StringRef Name, const std::string &Text,
                 bool HasThreads);
  // In the linker, those of the file that it comes from.
  Options flagsFor(const Subject &What) const;
  bool isNew(const Subject &What, llvm::StringRef Text);
  void dump(const Subject &What, const Partition &Result);
  void reportFailedDump(const Subject &What, const std::string &Cause);

  const Options &Given;
  const Explainer &Explain;
  std::vector<Missed> Waiting;
  llvm::StringSet<> Said;
  llvm::StringMap<unsigned> DumpsByFunction;
  std::string LastDump; // Its path, with no extension.
};

} // namespace earth
