// Profiles the sliding-window graphs, maps them in several ways, and times each mapping at the
// degree that is predicted best beside a plain loop at its best block size. All take turns, and
// each time is a median. The exit status is 1 if any samples differ.
//
//   dataflow_benchmark DIRECTORY [CPUS [GPUS [SAMPLES]]]     DIRECTORY is examples/dataflow
#include "dataflow/graph/formats.h"
#include "swip.h"

#include <earth/dataflow/profile.h>
#include <earth/runtime.h>

#include <fmt/core.h>

namespace {

using namespace earth::dataflow;

constexpr int turns = 15;

struct settings {
  std::string directory;
  deployment_request request;
  size_t samples;
};

struct contender {
  std::string name;
  uint64_t block;
  std::optional<deployment> mapped = std::nullopt;
  std::vector<double> nanoseconds = {};

  double median() const {
    std::vector<double> sorted = nanoseconds;
    std::ranges::sort(sorted);
    return sorted[sorted.size() / 2];
  }
};

template <class Graph>
measured_costs measure_costs(const application &given, swip_case<Graph> &data,
                             const std::vector<uint64_t> &degrees) {
  std::vector<plan> plans;
  std::vector<task_graph> profiled;
  for (const uint64_t degree : degrees) {
    const deployment one_core = deploy(given, {}, degree, "single-cpu", {});
    plans.push_back(plan_of(one_core));
    profiled.push_back(one_core.vectorized);
  }
  return parse_profile(given.flow, profiled,
                       profile([&] { return Graph::make_network(data.parameters()); }, plans));
}

template <class Graph>
std::vector<contender> choose_contenders(const settings &run, swip_case<Graph> &data) {
  const application given = check_application(
      parse_graph(earth::read_input(run.directory + "/" + swip_shape<Graph>::name + ".dif")));
  std::vector<contender> all;
  std::vector<uint64_t> degrees;
  // So that a stream has many blocks, and reaches its steady state.
  for (uint64_t degree = 256; degree <= run.samples / 64; degree *= 2) {
    degrees.push_back(degree);
    all.push_back({"plain loop", degree});
  }
  const measured_costs costs = measure_costs(given, data, degrees);
  for (const std::string scheduler :
       {"single-cpu", "single-gpu", "fcfs", "heft", "best", "balanced"}) {
    if (scheduler == "single-gpu" && run.request.machine.gpus == 0)
      continue;
    std::optional<deployment> fastest;
    for (const uint64_t degree : degrees)
      if (deployment next = deploy(given, costs, degree, scheduler, run.request);
          !fastest || 0.98 * next.throughput() > fastest->throughput())
        fastest = std::move(next);
    all.push_back({scheduler, fastest->vectorized.degree, fastest});
  }
  return all;
}

// Making the graph's buffers is timed, as making the plain loop's is.
template <class Graph> void take_turn(contender &next, swip_case<Graph> &data) {
  const uint64_t start = earth_now();
  if (next.mapped)
    Graph(data.parameters(), plan_of(*next.mapped)).execute();
  else
    data.run_plain_loop(next.block);
  next.nanoseconds.push_back(static_cast<double>(earth_now() - start));
}

void print_table(const std::vector<contender> &all, size_t samples) {
  const auto rate_of = [&](const contender &each) {
    return 1000 * static_cast<double>(samples) / each.median();
  };
  const contender *plain = &all.front();
  for (const contender &each : all)
    if (!each.mapped && each.median() < plain->median())
      plain = &each;
  fmt::print("{:12} {:>8} {:>12} {:>10} {:>10}\n", "mapping", "block", "Msamples/s", "predicted",
             "over plain");
  for (const contender &each : all)
    if (each.mapped || &each == plain)
      fmt::print("{:12} {:8} {:12.1f} {:>10} {:10.2f}\n", each.name, each.block, rate_of(each),
                 each.mapped ? fmt::format("{:.1f}", 1000 * each.mapped->throughput()) : "-",
                 rate_of(each) / rate_of(*plain));
}

template <class Graph> bool compare(const settings &run) {
  fmt::print("\n{}: {} samples, {} cores, {} GPUs\n", swip_shape<Graph>::name, run.samples,
             run.request.machine.cpus, run.request.machine.gpus);
  swip_case<Graph> data(run.samples);
  std::vector<contender> all = choose_contenders(run, data);
  data.run_plain_loop(run.samples);
  const std::vector<waveform> expected = data.outputs;
  for (contender &each : all) {
    for (auto &samples : data.outputs)
      std::ranges::fill(samples, 0);
    take_turn(each, data);
    each.nanoseconds.clear();
    if (data.outputs != expected) {
      fmt::print(stderr, "{} gave other samples than the plain loop\n", each.name);
      return false;
    }
  }
  for (int turn = 0; turn < turns; ++turn)
    for (contender &each : all)
      take_turn(each, data);
  print_table(all, run.samples);
  return true;
}

} // namespace

int main(int argc, char **argv) try {
  const std::vector<std::string> words(argv + 1, argv + argc);
  const auto number = [&](size_t index, unsigned preset) {
    return index < words.size() ? static_cast<unsigned>(std::stoul(words[index])) : preset;
  };
  const settings run{words.empty() ? "examples/dataflow" : words[0],
                     {{number(1, earth_eu_count()), number(2, 0)}},
                     std::max(number(3, 1 << 23), 1U << 14)};
  return compare<swip_2x5>(run) && compare<swip_4x4>(run) ? 0 : 1;
} catch (const std::exception &error) {
  std::fprintf(stderr, "%s\n", error.what());
  return 1;
}
