// Seeded graphs with many rates, phases, delays, histories and feedback, at random degrees and on
// random units, against firing one actor at a time with unbounded buffers.
#include "dataflow/graph/analysis.h"
#include "dataflow/vectorize.h"
#include "graph/input_error.h"

#include <earth/dataflow.h>
#include <earth/dataflow/actors.h>

#include <gtest/gtest.h>
#include <random>

namespace earth::dataflow {
namespace {

using token = uint32_t;
using token_stream = std::vector<token>;

token digest_of(token seed, const token *first, size_t count) {
  for (size_t index = 0; index < count; ++index)
    seed = (seed ^ first[index]) * 0x9e3779b1 + 1;
  return seed;
}

// Each output token depends on the firing's number, and on all its input with so much history.
struct blender {
  struct parameters {
    size_t looks_back = 0;
  };

  struct kernel {
    size_t looks_back;

    void operator()(uint64_t firing, input<token> left, input<token> right,
                    output<token> out) const {
      token digest = digest_of(firing, left.data() - looks_back, looks_back + left.size());
      digest = digest_of(digest, right.data(), right.size());
      for (token &each : out)
        each = digest++;
    }
  };

  blender(const parameters &given, rates flow) : body{given.looks_back}, flow(std::move(flow)) {}

  size_t history(size_t port) const { return port == 0 ? body.looks_back : 0; }
  kernel on_gpu(gpu_memory &) const { return body; }

  void invoke(firings now, input<token> left, input<token> right, output<token> out) const {
    for (uint64_t firing = now.first; firing < now.first + now.count; ++firing) {
      const auto part = [&](auto whole, const rate &port) {
        return decltype(whole)(whole.data() + port.in({now.first, firing - now.first}),
                               port.of_firing(firing));
      };
      body(firing, part(left, flow.inputs[0]), part(right, flow.inputs[1]),
           part(out, flow.outputs[0]));
    }
  }

  kernel body;
  rates flow;
};

// Sources come first, then blenders, and then sinks. Every actor but a sink has one output.
class random_graph {
public:
  explicit random_graph(unsigned seed) : random_(seed) {
    sources_ = pick(1, 2);
    first_sink_ = sources_ + pick(1, 5);
    const size_t actors = first_sink_ + pick(1, 3);
    for (size_t index = 0; index < actors; ++index)
      add_actor(index);
    for (size_t index = sources_; index < actors; ++index) {
      const bool is_sink = index >= first_sink_;
      add_edge(pick(0, std::min(index, first_sink_) - 1), index, 0);
      if (const size_t other = pick(0, first_sink_ - 1); !is_sink)
        add_edge(other == index || pick(0, 1) == 0 ? pick(0, index - 1) : other, index, 1);
    }
  }

  [[nodiscard]] const graph &flow() const { return app_.flow; }

  // What reaches each sink.
  [[nodiscard]] std::vector<token_stream> fire_one_by_one() const {
    std::vector<token_stream> sent(rates_.size());
    std::vector<uint64_t> fired(rates_.size());
    for (bool goes_on = true; goes_on;) {
      goes_on = false;
      for (size_t index = 0; index < rates_.size(); ++index)
        for (; fire_once(index, fired[index], sent); goes_on = true)
          ++fired[index];
    }
    return {sent.begin() + static_cast<ptrdiff_t>(first_sink_), sent.end()};
  }

  std::vector<token_stream> execute() {
    std::vector<token_stream> received(rates_.size() - first_sink_);
    std::vector<size_t> counts(received.size());
    network net;
    for (size_t index = 0; index < rates_.size(); ++index)
      if (index < sources_) {
        net.add<source<token>>("source", rates_[index], {samples_[index]});
      } else if (index < first_sink_) {
        net.add<blender>("blender", rates_[index], {sizes_[index]});
      } else {
        received[index - first_sink_].resize(sizes_[index]);
        net.add<sink<token>>("sink", rates_[index],
                             {received[index - first_sink_], &counts[index - first_sink_]});
      }
    for (const edge &link : flow().edges)
      net.connect("edge", port<token, false>{link.from, 0},
                  port<token, true>{link.to, link.to_port}, link.delay);
    execution(std::move(net), random_plan()).execute();
    for (size_t index = 0; index < received.size(); ++index)
      received[index].resize(counts[index]);
    return received;
  }

  [[nodiscard]] bool is_live() const {
    try {
      check_liveness(flow(), app_.repetitions);
      return true;
    } catch (const input_error &) {
      return false;
    }
  }

  unsigned loops = 0, gpu_tasks = 0;

private:
  size_t pick(size_t least, size_t most) { return least + random_() % (most - least + 1); }

  std::vector<uint64_t> split(uint64_t total, size_t phases) {
    std::vector<uint64_t> parts(phases);
    for (; total > 0; --total)
      ++parts[pick(0, phases - 1)];
    return parts;
  }

  // An output moves 6 or 12 tokens an iteration, which any reader's cycles divide.
  void add_actor(size_t index) {
    const size_t phases = pick(0, 3) == 0 ? pick(2, 3) : 1, cycles = pick(1, 3);
    app_.flow.actors.push_back(
        {.name = std::to_string(index), .phases = static_cast<uint32_t>(phases)});
    app_.repetitions.push_back(phases * cycles);
    rates_.push_back({phases * cycles});
    productions_.push_back(split(6 * pick(1, 2) / cycles, phases));
    if (index < first_sink_)
      rates_.back().outputs.emplace_back(productions_.back());
    samples_.emplace_back(index < sources_ ? pick(0, 400) : 0);
    std::ranges::generate(samples_.back(), std::ref(random_));
    // A blender's history, or a sink's room.
    sizes_.push_back(index < first_sink_ ? pick(0, 1) * pick(0, 40)
                     : pick(0, 3) == 0   ? pick(0, 200)
                                         : 2000);
  }

  void add_edge(size_t from, size_t to, uint32_t port) {
    const auto cycles = [&](size_t index) {
      return app_.repetitions[index] / flow().actors[index].phases;
    };
    const uint64_t tokens = sum_of(productions_[from]) * cycles(from);
    app_.flow.edges.push_back({.name = "edge",
                               .from = static_cast<actor_index>(from),
                               .to = static_cast<actor_index>(to),
                               .production = productions_[from],
                               .consumption = split(tokens / cycles(to), flow().actors[to].phases),
                               .delay = from > to || pick(0, 2) == 0 ? pick(1, 60) : 0,
                               .to_port = port});
    rates_[to].inputs.emplace_back(flow().edges.back().consumption);
  }

  bool fire_once(size_t index, uint64_t firing, std::vector<token_stream> &sent) const {
    token_stream &out = sent[index];
    if (index < sources_) {
      const size_t end = rates_[index].outputs[0].before(firing + 1);
      if (end <= samples_[index].size())
        out.assign(samples_[index].data(), samples_[index].data() + end);
      return end <= samples_[index].size();
    }
    constexpr size_t front = 64;
    std::vector<token_stream> taken;
    for (const edge &link : flow().edges) {
      if (link.to != index)
        continue;
      const rate &port = rates_[index].inputs[link.to_port];
      if (port.before(firing + 1) > link.delay + sent[link.from].size())
        return false;
      token_stream all(front + link.delay);
      all.insert(all.end(), sent[link.from].begin(), sent[link.from].end());
      taken.emplace_back(all.data() + port.before(firing),
                         all.data() + front + port.before(firing + 1));
    }
    const auto tokens = [&](size_t port) {
      return input<token>(taken[port].data() + front, taken[port].size() - front);
    };
    const size_t old_size = out.size();
    if (index >= first_sink_) {
      if (old_size + tokens(0).size() > sizes_[index])
        return false;
      out.insert(out.end(), tokens(0).begin(), tokens(0).end());
      return true;
    }
    out.resize(rates_[index].outputs[0].before(firing + 1));
    blender::kernel{sizes_[index]}(firing, tokens(0), tokens(1),
                                   {out.data() + old_size, out.size() - old_size});
    return true;
  }

  plan random_plan() {
    plan result{"random", pick(0, 1) == 0 ? pick(1, 3) : pick(1, 40), {}};
    const size_t cores = pick(1, 3), gpus = pick(0, 2);
    for (const vectorized_task &each : vectorize(app_, result.degree).tasks) {
      const bool is_blender = each.actors[0] >= sources_ && each.actors[0] < first_sink_;
      const bool goes_to_gpu = gpus > 0 && is_blender && each.is_data_parallel && pick(0, 2) > 0;
      result.tasks.push_back(
          {{goes_to_gpu, static_cast<unsigned>(pick(0, (goes_to_gpu ? gpus : cores) - 1))},
           {each.actors.begin(), each.actors.end()}});
      loops += each.actors.size() > 1;
      gpu_tasks += goes_to_gpu;
    }
    return result;
  }

  std::mt19937 random_;
  size_t sources_, first_sink_;
  application app_;
  std::vector<rates> rates_;
  std::vector<std::vector<uint64_t>> productions_;
  std::vector<token_stream> samples_;
  std::vector<size_t> sizes_;
};

TEST(random_graphs, give_the_samples_of_one_firing_at_a_time) {
  const char *wanted = std::getenv("EARTH_TEST_SEEDS");
  const unsigned seeds = wanted != nullptr ? std::stoul(wanted) : 150;
  size_t loops = 0, gpu_tasks = 0, samples = 0;
  for (unsigned seed = 0; seed < seeds; ++seed) {
    random_graph drawn(seed);
    if (!drawn.is_live())
      continue;
    const std::vector<token_stream> expected = drawn.fire_one_by_one();
    for (int turn = 0; turn < 3; ++turn)
      ASSERT_EQ(drawn.execute(), expected) << "seed " << seed << ", plan " << turn;
    loops += drawn.loops;
    gpu_tasks += drawn.gpu_tasks;
    samples += expected.front().size();
  }
  EXPECT_GT(loops, seeds / 5);
  EXPECT_GT(gpu_tasks, seeds);
  EXPECT_GT(samples, 50 * seeds);
}

} // namespace
} // namespace earth::dataflow
