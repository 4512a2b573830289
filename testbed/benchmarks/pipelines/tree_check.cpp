// Runs on a device what the two applications leave out, and compares it with the EUs. The exit
// status is 1 if they differ.
#include "tree_check.h"

#include <cstdio>

namespace {

using namespace earth::pipelines;

constexpr const char *tree_ptx =
#include "tree_check.ptx.inc"
    ;

constexpr uint32_t depth = 3, gain = 3;

// Each node has one lane more than its parent, and the smallest queue.
std::vector<uint64_t> sorted_leaves(uint32_t count, uint32_t head_width, uint32_t children,
                                    target where) {
  checked_tree tree({tree_ptx, "tree_entry"});
  port<uint32_t> inner = tree.input();
  std::vector<port<uint64_t>> sinks;
  for (uint32_t width = head_width; width < head_width + depth; ++width) {
    const auto added = tree.add(inner, split_by_hash{children},
                                {.width = width, .gain = gain, .queue = (width - 1) * (gain + 1)});
    inner = added.out<0>();
    sinks.push_back(tree.collect(added.out<1>()));
  }
  const outcome run = tree.run_on_indices(count, {.where = where});
  if (where == target::gpu && std::string_view(run.device) == "cpu")
    throw std::runtime_error("there is no GPU, or the pipeline was built without nvcc");
  if (run.total().firings != run.fewest_firings())
    throw std::runtime_error("a node fired too often");
  std::vector<uint64_t> leaves;
  for (const port<uint64_t> sink : sinks)
    std::ranges::copy(run.items(sink), std::back_inserter(leaves));
  std::ranges::sort(leaves);
  return leaves;
}

bool agrees(uint32_t count, uint32_t width) {
  return sorted_leaves(count, width, gain, target::gpu) ==
         sorted_leaves(count, width, gain, target::cpu);
}

bool reports_an_exceeded_gain() try {
  sorted_leaves(10'000, 64, 100 * gain, target::gpu);
  return false;
} catch (const gain_error &) {
  return true;
}

} // namespace

int main() try {
  bool all_pass = true;
  const auto report = [&](const char *name, bool passes) {
    std::printf("%-36s %s\n", name, passes ? "pass" : "FAIL");
    all_pass &= passes;
  };
  std::puts("\nA tree on the device, beside the EUs");
  report("no input", agrees(0, 128));
  report("narrower than a warp", agrees(5'001, 1));
  report("not whole warps", agrees(20'001, 77));
  report("wider than a block", agrees(20'001, 1000));
  report("results that need a second launch", agrees(100'001, 128));
  report("an exceeded gain", reports_an_exceeded_gain());
  return all_pass ? 0 : 1;
} catch (const std::exception &error) {
  std::fprintf(stderr, "%s\n", error.what());
  return 1;
}
