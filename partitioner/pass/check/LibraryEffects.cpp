#include "check/LibraryEffects.h"

#include "check/LibraryCall.h"

#include "llvm/ADT/StringExtras.h"

using namespace llvm;

namespace earth::check {
namespace {

using Describer = void (*)(LibraryCall &);

struct Row {
  StringLiteral Names;
  Describer Of;
};

constexpr int Input = 0, Output = 1, Errors = 2;

// One row to a function reads better than the formatter's layout.
// clang-format off
constexpr Row MemoryAndStrings[] = {
    {"memcpy memmove mempcpy", [](auto &C) { C.reads(1, C.number(2)); C.writes(0, C.number(2)); }},
    {"memset", [](auto &C) { C.writes(0, C.number(2)); }},
    {"bzero explicit_bzero", [](auto &C) { C.writes(0, C.number(1)); }},
    {"memcmp bcmp", [](auto &C) { C.reads(0, C.number(2)); C.reads(1, C.number(2)); }},
    {"memchr", [](auto &C) { C.returned(); C.reads(0, C.searchedSize(C.number(2), false)); }},
    {"strchr strstr strpbrk",
     [](auto &C) { C.returned(); C.reads(0, C.searchedSize(C.bytes(UINT64_MAX), true)); }},
    {"strlen strrchr", [](auto &C) { C.readsString(0); }},
    {"strnlen", [](auto &C) { C.reads(0, C.stringSize(0, C.number(1))); }},
    {"strspn strcspn", [](auto &C) { C.returned(); C.reads(0, C.sum(C.result(), C.bytes(1))); }},
    {"strcmp strcasecmp strcoll",
     [](auto &C) { Value *Size = C.comparedSize(); C.reads(0, Size); C.reads(1, Size); }},
    {"strncmp strncasecmp",
     [](auto &C) { Value *Size = C.comparedSize(C.number(2)); C.reads(0, Size); C.reads(1, Size); }},
    {"strcpy stpcpy", [](auto &C) { C.readsString(1); C.writes(0, C.stringSize(1)); }},
    {"strncpy stpncpy",
     [](auto &C) { C.reads(1, C.stringSize(1, C.number(2))); C.writes(0, C.number(2)); }},
    {"strcat", [](auto &C) { C.readsString(1); C.returned(); C.writes(0, C.stringSize(0)); }},
    {"strncat", [](auto &C) {
       C.reads(1, C.stringSize(1, C.number(2))); C.returned(); C.writes(0, C.stringSize(0)); }},
    {"strdup", [](auto &C) { C.readsString(0); C.allocates(C.stringSize(0)); }},
    {"strndup", [](auto &C) { C.reads(0, C.stringSize(0, C.number(1))); }},
    {"atoi atol atoll atof", [](auto &C) { C.reads(0, C.bytes(1)); }},
    {"strtol strtoul strtoll strtoull strtod strtof strtold",
     [](auto &C) { C.reads(0, C.bytes(1)); C.writes(1, C.bytes(8)); }},
    {"sscanf", [](auto &C) { C.reads(0, C.bytes(1)); C.scans(); }},
    {"sprintf", [](auto &C) { C.formats(); C.returned(); C.writes(0, C.stringSize(0)); }},
    {"snprintf", [](auto &C) {
       C.formats(); C.returned(); C.writes(0, C.stringSize(0, C.number(1))); }},
    {"vsprintf", [](auto &C) { C.returned(); C.writes(0, C.stringSize(0)); }},
    {"vsnprintf", [](auto &C) { C.returned(); C.writes(0, C.stringSize(0, C.number(1))); }},
    {"qsort qsort_r", [](auto &C) { C.writes(0, C.product(C.number(1), C.number(2))); }},
    {"frexp frexpf frexpl modff", [](auto &C) { C.writes(1, C.bytes(4)); }},
    {"modf", [](auto &C) { C.writes(1, C.bytes(8)); }},
    {"sincos", [](auto &C) { C.writes(1, C.bytes(8)); C.writes(2, C.bytes(8)); }},
    {"sincosf", [](auto &C) { C.writes(1, C.bytes(4)); C.writes(2, C.bytes(4)); }},
    {"_ZSt11_Hash_bytesPKvmm", [](auto &C) { C.reads(0, C.number(1)); }},
};

constexpr Row Allocation[] = {
    {"malloc valloc _Znwm _Znam _ZnwmRKSt9nothrow_t _ZnamRKSt9nothrow_t _ZnwmSt11align_val_t "
     "_ZnamSt11align_val_t __cxa_allocate_exception", [](auto &C) { C.allocates(C.number(0)); }},
    {"calloc", [](auto &C) { C.allocates(C.product(C.number(0), C.number(1))); }},
    {"realloc aligned_alloc memalign mmap", [](auto &C) { C.allocates(C.number(1)); }},
    {"posix_memalign", [](auto &C) { C.writes(0, C.bytes(8)); }},
};

constexpr Row LibraryState[] = {
    {"rand srand random srandom", [](auto &C) { C.changes(hidden_state::rand, "the state of rand"); }},
    {"drand48 lrand48 mrand48 srand48",
     [](auto &C) { C.changes(hidden_state::drand48, "the state of drand48"); }},
    {"strtok", [](auto &C) { C.changes(hidden_state::strtok, "the state of strtok"); }},
    {"strtok_r", [](auto &C) { C.writes(0, C.bytes(1)); C.writes(2, C.bytes(8)); }},
    {"rand_r", [](auto &C) { C.reads(0, C.bytes(4)); C.writes(0, C.bytes(4)); }},
    {"erand48 nrand48 jrand48", [](auto &C) { C.writes(0, C.bytes(6)); }},
    // Whichever iteration comes first runs these initialisations, and the others wait for it.
    {"__cxa_guard_acquire", [](auto &C) { C.returned(); C.pausesChecks(C.result()); }},
    {"__cxa_guard_release __cxa_guard_abort", [](auto &C) { C.pausesChecks(C.bytes(-1)); }},
    {"pthread_once call_once", [](auto &C) {
       C.pausesChecks(C.bytes(1)); C.returned(); C.pausesChecks(C.bytes(-1)); }},
};

constexpr Row InputAndOutput[] = {
    {"printf", [](auto &C) { C.usesStandardStream(Output); C.formats(); }},
    {"vprintf putchar wprintf", [](auto &C) { C.usesStandardStream(Output); }},
    {"puts", [](auto &C) { C.usesStandardStream(Output); C.readsString(0); }},
    {"perror", [](auto &C) { C.usesStandardStream(Errors); }},
    {"scanf", [](auto &C) { C.usesStandardStream(Input); C.scans(); }},
    {"getchar", [](auto &C) { C.usesStandardStream(Input); }},
    {"fprintf", [](auto &C) { C.usesFile(0); C.formats(); }},
    {"fscanf", [](auto &C) { C.usesFile(0); C.scans(); }},
    {"vfprintf fgetc getc fseek fseeko ftell rewind fflush fclose", [](auto &C) { C.usesFile(0); }},
    {"fputc putc ungetc getline getdelim", [](auto &C) { C.usesFile(-1); }},
    {"fputs", [](auto &C) { C.usesFile(1); C.readsString(0); }},
    {"fgets", [](auto &C) { C.usesFile(-1); C.writes(0, C.bytes(1)); }},
    {"fwrite", [](auto &C) { C.usesFile(3); C.reads(0, C.product(C.number(1), C.number(2))); }},
    {"fread", [](auto &C) {
       C.usesFile(-1); C.returned(); C.writes(0, C.product(C.number(-3), C.result())); }},
    {"dprintf lseek", [](auto &C) { C.usesDescriptor(0); }},
    {"write send", [](auto &C) { C.usesDescriptor(0); C.returned(); C.reads(1, C.result()); }},
    {"read recv", [](auto &C) { C.usesDescriptor(0); C.returned(); C.writes(1, C.result()); }},
    {"pwrite", [](auto &C) { C.reachesOutside(); C.returned(); C.reads(1, C.result()); }},
    {"pread earth_pread", [](auto &C) { C.reachesOutside(); C.returned(); C.writes(1, C.result()); }},
    {"open openat creat fopen popen system", [](auto &C) { C.reachesOutside(); }},
    {"close", [](auto &C) { C.closes(0); }},
};
// clang-format on

// The C library has variants of a function for its standards, locks and sizes.
StringRef baseName(StringRef Name) {
  if (!Name.consume_front("__isoc99_") && !Name.consume_front("__isoc23_") &&
      Name.consume_back("_chk"))
    Name.consume_front("__");
  Name.consume_back("_unlocked");
  Name.consume_back("64");
  return Name;
}

Describer effectsInTable(StringRef Name) {
  static const StringMap<Describer> Table = [] {
    StringMap<Describer> All;
    for (const ArrayRef<Row> Rows : std::initializer_list<ArrayRef<Row>>{
             MemoryAndStrings, Allocation, LibraryState, InputAndOutput})
      for (const Row &Entry : Rows)
        for (const StringRef Each : split(Entry.Names, ' '))
          All[Each] = Entry.Of;
    return All;
  }();
  return Table.lookup(baseName(Name));
}

// libstdc++.so holds the members of std::string. They count as touching its pointer and length.
Describer effectsOnString(StringRef Symbol, const Function &Callee) {
  const bool IsConst = Symbol.consume_front("_ZNK");
  if ((!IsConst && !Symbol.consume_front("_ZN")) || Callee.hasStructRetAttr() ||
      !Symbol.consume_front("St7__cxx1112basic_stringIcSt11char_traitsIcESaIcEE"))
    return nullptr;
  if (IsConst)
    return [](LibraryCall &C) { C.reads(0, C.bytes(16)); };
  const bool Changes =
      any_of(split("aS pL 6append 6assign 5clear 5erase 6insert 8pop_back 9push_back "
                   "7replace 6resize 9_M_append 9_M_assign 10_M_replace",
                   ' '),
             [&](StringRef Member) { return Symbol.starts_with(Member); });
  if (!Changes)
    return nullptr;
  return [](LibraryCall &C) {
    C.reads(0, C.bytes(16));
    C.writes(0, C.bytes(16));
  };
}

// And the operators and members of its streams.
Describer effectsOnStream(StringRef Symbol) {
  const auto IsAny = [&](StringRef Prefixes) {
    return any_of(split(Prefixes, ' '), [&](StringRef Start) { return Symbol.starts_with(Start); });
  };
  if (IsAny("_ZNSt13basic_filebufIcSt11char_traitsIcEE4open "
            "_ZNSt14basic_ofstreamIcSt11char_traitsIcEEC1EP "
            "_ZNSt14basic_ifstreamIcSt11char_traitsIcEEC1EP"))
    return [](LibraryCall &C) { C.reachesOutside(); };
  if (IsAny("_ZNSols _ZNSo9_M_insert _ZNSo3put _ZNSo5write _ZNSo5flush _ZSt16__ostream_insert "
            "_ZSt4endl "
            "_ZStlsI _ZNSirs _ZNSi10_M_extract _ZNSi3get _ZNSi4read _ZNSi7getline _ZSt7getline "
            "_ZStrsI"))
    return [](LibraryCall &C) { C.usesStream(0, false); };
  return nullptr;
}

Describer effectsOf(const Function &Callee) {
  if (!Callee.isDeclarationForLinker())
    return nullptr;
  if (const Describer Known = effectsInTable(Callee.getName()))
    return Known;
  if (const Describer Known = effectsOnString(Callee.getName(), Callee))
    return Known;
  return effectsOnStream(Callee.getName());
}

} // namespace

bool hasKnownEffects(const Function &Callee) { return effectsOf(Callee) != nullptr; }

void checkLibraryCall(CallBase &Call, AccessChecks &Checks) {
  const Function *Callee = Call.getCalledFunction();
  if (const Describer Known = Callee ? effectsOf(*Callee) : nullptr) {
    LibraryCall Described(Call, Checks);
    Known(Described);
  }
}

} // namespace earth::check
