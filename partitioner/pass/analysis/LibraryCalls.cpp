#include "analysis/LibraryCalls.h"

#include "analysis/HeapCalls.h"
#include "annotations/Annotations.h"
#include "global/GlobalMemory.h"

#include "llvm/ADT/StringSet.h"
#include "llvm/Analysis/TargetLibraryInfo.h"
#include "llvm/Analysis/ValueTracking.h"
#include "llvm/IR/IntrinsicInst.h"
#include "llvm/Support/Regex.h"

using namespace llvm;

namespace earth {
namespace {

constexpr StringLiteral EndingKey = "earth-ending";

StringSet<> namesIn(StringRef Words) {
  SmallVector<StringRef, 64> Names;
  Words.split(Names, ' ');
  StringSet<> Set;
  for (const StringRef Name : Names)
    Set.insert(Name);
  return Set;
}

bool startsWithAny(StringRef Name, std::initializer_list<StringRef> Prefixes) {
  return any_of(Prefixes, [&](StringRef Prefix) { return Name.starts_with(Prefix); });
}

// Each touches nothing but errno and what its pointers name. lgamma also writes `signgam`.
bool isMathName(StringRef Name) {
  static const StringSet<> Names = namesIn(
      "acos acosh asin asinh atan atan2 atanh cbrt ceil copysign cos cosh erf erfc exp exp10 exp2 "
      "expm1 fabs fdim floor fma fmax fmin fmod frexp hypot ilogb j0 j1 jn ldexp llrint llround "
      "log log10 log1p log2 logb lrint lround modf nearbyint nextafter pow remainder remquo rint "
      "round scalbln scalbn sin sincos sinh sqrt tan tanh tgamma trunc y0 y1 yn cabs carg ccos "
      "cexp clog cpow csin csqrt __mulsc3 __muldc3 __divsc3 __divdc3");
  return Names.contains(Name) ||
         ((Name.ends_with("f") || Name.ends_with("l")) && Names.contains(Name.drop_back()));
}

bool isStream(StringRef Name) {
  static const StringSet<> Names = namesIn(
      "printf fprintf vprintf vfprintf dprintf puts fputs putchar putc fputc fwrite fflush perror "
      "scanf fscanf __isoc99_scanf __isoc99_fscanf __isoc23_scanf __isoc23_fscanf getchar getc "
      "fgetc fgets getline __printf_chk __fprintf_chk __vfprintf_chk putchar_unlocked "
      "putc_unlocked fwrite_unlocked wprintf");
  return Names.contains(Name);
}

bool usesStandardStream(const CallBase &Call) {
  static const StringSet<> Names = namesIn("_ZSt4cout _ZSt4cerr _ZSt4clog _ZSt3cin _ZSt5wcout");
  return any_of(Call.args(), [](const Use &Operand) {
    return isa<GlobalVariable>(Operand) && Names.contains(Operand->getName());
  });
}

// The C library declares its cancellation points as able to throw. None throws unless its OS thread
// is cancelled, and the runtime's never are.
bool isCancellationPoint(StringRef Name) {
  static const StringSet<> Names = namesIn(
      "accept clock_nanosleep close connect epoll_wait fclose fdatasync fopen fopen64 fread fsync "
      "getaddrinfo nanosleep open open64 openat pause poll ppoll pread pread64 pselect pwrite "
      "pwrite64 read readv recv recvfrom recvmsg select sem_timedwait sem_wait send sendmsg sendto "
      "sleep usleep waitpid write writev pthread_cond_wait pthread_cond_timedwait "
      "pthread_cond_clockwait");
  return Names.contains(Name) || isStream(Name);
}

unsigned traitsByName(StringRef Name) {
  static const StringSet<> Exiting = namesIn("exit _exit _Exit quick_exit pthread_exit longjmp "
                                             "_longjmp siglongjmp __longjmp_chk fork raise");
  static const StringSet<> Aborting = namesIn("abort __assert_fail __stack_chk_fail");
  static const StringSet<> OfThisThread = namesIn(
      "pthread_self thrd_current gettid pthread_getspecific pthread_setspecific tss_get tss_set "
      "pthread_sigmask sigprocmask uselocale fesetround fesetenv feclearexcept fetestexcept "
      "feholdexcept feupdateenv fegetenv __cxa_thread_atexit");
  static const StringSet<> Stateful = namesIn("rand srand random drand48 lrand48 strtok");
  if (isStream(Name) || Name == "write")
    return InputOutput;
  if (Exiting.contains(Name))
    return Exits;
  if (Aborting.contains(Name))
    return Aborts;
  if (OfThisThread.contains(Name) || startsWithAny(Name, {"_ZTH", "_ZTW", "__kmpc_", "omp_"}))
    return Pinned;
  if (Stateful.contains(Name))
    return HiddenState;
  if (startsWithAny(Name, {"pthread_mutex_", "pthread_rwlock_", "pthread_spin_", "pthread_cond_",
                           "pthread_barrier_", "mtx_", "cnd_", "sem_", "__atomic_", "__sync_"}))
    return Synchronises;
  return 0;
}

Effects throughArguments(CallBase &Call, unsigned Traits) {
  Effects Result{Traits, {}};
  for (const auto [Index, Operand] : enumerate(Call.args()))
    if (Operand->getType()->isPointerTy() && !Call.doesNotAccessMemory(Index) &&
        !Call.isByValArgument(Index))
      Result.Accesses.push_back({.Pointer = Operand,
                                 .Writes = !Call.onlyReadsMemory() && !Call.onlyReadsMemory(Index),
                                 .Guessed = (Traits & Opaque) != 0,
                                 .At = &Call});
  return Result;
}

Effects withLength(Effects Result, Value *Length) {
  for (Access &Touch : Result.Accesses) {
    const auto *Fixed = dyn_cast<ConstantInt>(Length);
    if (Fixed && Fixed->getValue().isIntN(48))
      Touch.Bytes = ByteRange{0, static_cast<int64_t>(Fixed->getZExtValue())};
    else
      Touch.Length = Length;
  }
  return Result;
}

Effects effectsOfIntrinsic(IntrinsicInst &Call) {
  if (auto *Block = dyn_cast<MemIntrinsic>(&Call))
    return Block->isVolatile() ? Effects{Synchronises, {}}
                               : withLength(throughArguments(Call, 0), Block->getLength());
  switch (Call.getIntrinsicID()) {
  case Intrinsic::trap:
  case Intrinsic::ubsantrap:
    return {Aborts, {}};
  case Intrinsic::thread_pointer:
  case Intrinsic::frameaddress:
  case Intrinsic::returnaddress:
    return {Pinned, {}};
  case Intrinsic::prefetch:
  case Intrinsic::stacksave:
  case Intrinsic::stackrestore:
  case Intrinsic::get_rounding:
    return {};
  default:
    break;
  }
  if (Call.isAssumeLikeIntrinsic() || isa<ConstrainedFPIntrinsic>(Call) ||
      Call.doesNotAccessMemory())
    return {};
  return Call.onlyAccessesArgMemory() ? throughArguments(Call, 0) : Effects{Synchronises, {}};
}

bool parsesNumber(StringRef Name) {
  static const StringSet<> Names =
      namesIn("strtol strtoll strtoul strtoull strtod strtof strtold atoi atol atoll atof");
  Name.consume_front("__isoc23_");
  return Names.contains(Name);
}

// These also read the locale, which no thread can change.
std::optional<Effects> effectsOfTextCall(CallBase &Call, StringRef Name) {
  static const StringSet<> Readers = namesIn(
      "__ctype_b_loc __ctype_tolower_loc __ctype_toupper_loc tolower toupper isalnum isalpha "
      "isblank iscntrl isdigit isgraph islower isprint ispunct isspace isupper isxdigit strcasecmp "
      "strncasecmp strcoll strnlen strchr strrchr strstr strspn strcspn strpbrk memchr memrchr "
      "memmem");
  std::optional<unsigned> Written;
  StringRef Format;
  if (Call.isNoBuiltin())
    return std::nullopt;
  if (Name == "snprintf" || Name == "sprintf") {
    if (!getConstantStringInfo(Call.getArgOperand(Name == "sprintf" ? 1 : 2), Format) ||
        Regex("%[-+ #0-9.*$'hljzt]*[nm]").match(Format))
      return std::nullopt;
    Written = 0;
  } else if (parsesNumber(Name)) {
    Written = 1;
  } else if (!Readers.contains(Name)) {
    return std::nullopt;
  }
  Effects Result{Written ? WritesErrno : 0U, {}};
  for (const auto [Index, Operand] : enumerate(Call.args()))
    if (Operand->getType()->isPointerTy())
      Result.Accesses.push_back({.Pointer = Operand, .Writes = Index == Written, .At = &Call});
  if (Name == "snprintf")
    Result.Accesses.front().Length = Call.getArgOperand(1);
  return Result;
}

constexpr StringLiteral BeforeEndName = "earth_before_end";

// As where an exception meets `noexcept`.
bool leadsToTerminate(const CallBase &BeforeEnd) {
  return BeforeEnd.getFunction()->getName().starts_with("__clang_call_terminate");
}

} // namespace

bool isInCharacterTable(const Value &Pointer) {
  const Value *Object = getUnderlyingObject(&Pointer);
  if (const auto *Table = dyn_cast<LoadInst>(Object))
    Object = Table->getPointerOperand();
  const auto *Call = dyn_cast<CallBase>(Object);
  return Call && Call->getCalledOperand()->getName().starts_with("__ctype_");
}

bool isBrief(const CallBase &Call) {
  const StringRef Name = Call.getCalledOperand()->getName();
  return allocates(Call) || frees(Call) || linksFollowedBy(Call) || parsesNumber(Name) ||
         startsWithAny(Name,
                       {"__ctype_", "snprintf", "sprintf", "earth_give_up", "_ZNKSt8__detail"});
}

const Function *comparisonOfSort(const CallBase &Call) {
  const Function *Callee = Call.getCalledFunction();
  return Callee && Callee->isDeclaration() && Callee->getName() == "qsort" && Call.arg_size() == 4
             ? dyn_cast<Function>(Call.getArgOperand(3))
             : nullptr;
}

bool mayStorePointers(const CallBase &Call) {
  const Function *Callee = Call.getCalledFunction();
  return !Callee || isRemote(*Callee) || isPure(*Callee) || isFileRead(Call) ||
         (parsesNumber(Callee->getName()) && Call.arg_size() > 1 &&
          !isa<ConstantPointerNull>(Call.getArgOperand(1)));
}

bool endsProgram(const CallBase &Call) {
  static const StringSet<> Names = namesIn("err errx verr verrx _ZSt9terminatev");
  const StringRef Name = Call.getCalledOperand()->getName();
  if (Name.contains("longjmp") || Name.ends_with("thread_exit") || Name == "thrd_exit")
    return false;
  return Call.doesNotThrow() || Names.contains(Name) || (traitsByName(Name) & (Exits | Aborts));
}

void markAsEnding(CallBase &Call) { Call.addFnAttr(Attribute::get(Call.getContext(), EndingKey)); }
bool isEnding(const CallBase &Call) { return Call.hasFnAttr(EndingKey); }

bool liesInEnding(ArrayRef<Instruction *> Code) {
  bool HasEnding = false;
  for (const auto *Call : make_filter_range(Code, IsaPred<CallBase>)) {
    if (cast<CallBase>(Call)->getCalledOperand()->getName() == BeforeEndName)
      return false;
    HasEnding |= isEnding(*cast<CallBase>(Call));
  }
  return HasEnding;
}

bool isMathCall(const CallBase &Call) {
  const Function *Callee = Call.getCalledFunction();
  return Callee && Callee->isDeclaration() && !Call.isNoBuiltin() && isMathName(Callee->getName());
}

bool isErrnoAddress(const CallBase &Call) {
  return Call.getCalledOperand()->getName() == "__errno_location";
}

Effects effectsOfLibraryCall(CallBase &Call, const TargetLibraryInfo &Library) {
  if (auto *Intrinsic = dyn_cast<IntrinsicInst>(&Call))
    return effectsOfIntrinsic(*Intrinsic);
  if (Call.isInlineAsm())
    return {Synchronises, {}};
  if (isJoinMark(Call))
    return {};
  if (isFileRead(Call))
    return withLength(throughArguments(Call, Waits | WritesErrno), Call.getArgOperand(2));
  if (isGlobalCall(Call))
    return throughArguments(
        Call, TouchesGlobal | (isGlobalAllocator(Call.getCalledFunction()) ? WritesErrno : 0U));
  if (isErrnoAddress(Call))
    return {UsesErrno, {}};
  if (isMathCall(Call))
    return throughArguments(Call, Call.onlyReadsMemory() ? 0U : WritesErrno);

  const StringRef Name = Call.getCalledFunction() ? Call.getCalledFunction()->getName() : "";
  if (Name == "earth_give_up")
    return {GivesUp, {}};
  if (Name == BeforeEndName) // What follows it may read anything.
    return {Ends | (leadsToTerminate(Call) ? 0U : EndsItsOwnWay),
            {Access{.Guessed = true, .At = &Call}}};
  if (std::optional<Effects> Known = effectsOfHeapCall(Call, Library))
    return *Known;
  if (std::optional<Effects> Known = effectsOfTextCall(Call, Name))
    return *Known;
  if (Name == "_ZSt11_Hash_bytesPKvmm") // std::hash of a string.
    return {
        0,
        {Access{.Pointer = Call.getArgOperand(0), .Length = Call.getArgOperand(1), .At = &Call}}};
  LibFunc Known = NotLibFunc;
  if (Library.getLibFunc(Call, Known) && Library.has(Known) && Call.onlyAccessesArgMemory() &&
      Call.doesNotThrow()) {
    const bool IsComparison = Known == LibFunc_memcmp || Known == LibFunc_bcmp;
    return IsComparison ? withLength(throughArguments(Call, 0), Call.getArgOperand(2))
                        : throughArguments(Call, 0);
  }
  unsigned Traits = Opaque | WritesErrno | traitsByName(Name);
  if (usesStandardStream(Call))
    Traits |= InputOutput;
  if (!isCancellationPoint(Name))
    Traits |= MayThrow;
  return throughArguments(Call, Traits);
}

} // namespace earth
