// The entry point for clang, opt and lld, and the plugin's options.
#include "Pipelines.h"

#include "Compat.h"

#include "llvm/Support/CommandLine.h"

#include EARTH_PASS_PLUGIN_HEADER

using namespace llvm;

namespace earth {
namespace {

cl::opt<bool> Automatic("earth-auto", cl::init(Options().Automatic),
                        cl::desc("Thread code that has no annotation"));
cl::opt<bool> Kernels("earth-gpu", cl::init(Options().Kernels),
                      cl::desc("Compile independent loops for a GPU too"));
cl::opt<bool> Interleaves("earth-interleave", cl::init(Options().Interleaves),
                          cl::desc("Overlap the cache misses of iterations"));
cl::opt<bool> Tiles("earth-tile", cl::init(Options().Tiles), cl::desc("Tile nests of loops"));
cl::opt<std::string> TileSize("earth-tile-size", cl::init(Options().TileSize),
                              cl::value_desc("iterations or auto"),
                              cl::desc("The size of tiles along every loop"));
cl::opt<bool> Checks("earth-check", cl::desc("Report false annotations at run time"));
cl::opt<bool> Report("earth-report", cl::desc("Print the estimates for each partition"));
cl::opt<std::string> MostGrowth("earth-growth", cl::init(Options().Growth),
                                cl::value_desc("percent or unlimited"),
                                cl::desc("How much a large file may grow by automatic threads"));
cl::opt<std::string> DumpDirectory("earth-dump", cl::value_desc("directory"),
                                   cl::desc("Write each partitioned graph there"));
cl::opt<std::string> Machine("earth-machine", cl::init(Options().Machine),
                             cl::value_desc("name or file"), cl::desc("The cost model"));
cl::opt<Deferral> Deferred("earth-defer", cl::init(Deferral::None),
                           cl::desc("Leave the threading to a link that loads this plugin"),
                           cl::values(clEnumValN(Deferral::Full, "full", "Under -flto"),
                                      clEnumValN(Deferral::Thin, "thin", "Under -flto=thin")));
cl::opt<std::string> Warnings("earth-warnings", cl::init(Options().Warnings),
                              cl::value_desc("on, off or error"),
                              cl::desc("What that link does with the pass's warnings"));

void registerPasses(PassBuilder &Builder) {
  const Options Flags{.Automatic = Automatic,
                      .Kernels = Kernels,
                      .Interleaves = Interleaves,
                      .Tiles = Tiles,
                      .Checks = Checks,
                      .Report = Report,
                      .Growth = MostGrowth,
                      .TileSize = TileSize,
                      .DumpDirectory = DumpDirectory,
                      .Machine = Machine,
                      .Warnings = Warnings};
  addToPipelines(Builder, Flags, Deferred);
}

} // namespace
} // namespace earth

extern "C" __attribute__((visibility("default"))) PassPluginLibraryInfo llvmGetPassPluginInfo() {
  return {LLVM_PLUGIN_API_VERSION, "earth", EARTH_VERSION, earth::registerPasses};
}
