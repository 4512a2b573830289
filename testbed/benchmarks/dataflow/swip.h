// The sliding-window benchmarks: their data, and the plain loop that computes the same samples.
#pragma once

#include "dataflow/deployment.h"
#include "swip_2x5.h"
#include "swip_4x4.h"

#include <random>

namespace earth::dataflow {

// What `earth dataflow generate` would write for it.
inline plan plan_of(const deployment &found) {
  plan result{found.scheduler, found.vectorized.degree, {}};
  const mapping::platform &machine = found.work.machine;
  for (const task_index index : found.order) {
    const unit_index unit = found.units[index];
    const std::vector<actor_index> &actors = found.vectorized.tasks[index].actors;
    result.tasks.push_back({machine.is_gpu(unit) ? on_gpu(unit - machine.cpus) : on_cpu(unit),
                            {actors.begin(), actors.end()}});
  }
  return result;
}

using waveform = std::vector<float>;

inline waveform noise(size_t samples) {
  std::minstd_rand random(1);
  waveform result(samples);
  for (float &sample : result)
    sample = static_cast<float>(random() % 2001) / 1000 - 1;
  return result;
}

template <class Graph> struct swip_shape;

template <> struct swip_shape<swip_2x5> {
  static constexpr const char *name = "swip_2x5";
  static constexpr size_t pipelines = 2, stages = 5;
  static auto outputs(swip_2x5::parameters &given) { return std::array{&given.y0, &given.y1}; }
  static auto windows(const swip_2x5::parameters &given) { return std::array{given.w0, given.w1}; }
};

template <> struct swip_shape<swip_4x4> {
  static constexpr const char *name = "swip_4x4";
  static constexpr size_t pipelines = 4, stages = 4;
  static auto outputs(swip_4x4::parameters &given) {
    return std::array{&given.y0, &given.y1, &given.y2, &given.y3};
  }
  static auto windows(const swip_4x4::parameters &given) {
    return std::array{given.w0, given.w1, given.w2, given.w3};
  }
};

template <class Graph> class swip_case {
public:
  using shape = swip_shape<Graph>;

  explicit swip_case(size_t samples)
      : outputs(shape::pipelines, waveform(samples)), input_(noise(samples)) {}

  typename Graph::parameters parameters() {
    typename Graph::parameters given{.x = input_};
    for (size_t pipeline = 0; pipeline < shape::pipelines; ++pipeline)
      *shape::outputs(given)[pipeline] = outputs[pipeline];
    return given;
  }

  // As one would write it by hand: the window's length is a constant, the arrays are read and
  // written in place, and two buffers serve all the stages between.
  void run_plain_loop(size_t block) {
    const auto windows = shape::windows({});
    waveform buffers[2] = {waveform(margin + block), waveform(margin + block)};
    float histories[shape::pipelines][shape::stages][margin] = {};
    for (size_t done = 0; done < input_.size(); done += block) {
      const size_t count = std::min(block, input_.size() - done);
      for (size_t pipeline = 0; pipeline < shape::pipelines; ++pipeline)
        for (size_t stage = 0; stage < shape::stages; ++stage) {
          float *in = buffers[stage % 2].data() + margin, *history = histories[pipeline][stage];
          if (stage == 0 && done >= margin) {
            in = input_.data() + done;
          } else {
            if (stage == 0)
              std::copy_n(input_.data() + done, count, in);
            std::copy_n(history, margin, in - margin);
            std::copy_n(in + count - margin, margin, history);
          }
          slide(windows[pipeline].data(), in,
                stage + 1 == shape::stages ? outputs[pipeline].data() + done
                                           : buffers[1 - stage % 2].data() + margin,
                count);
        }
    }
  }

  std::vector<waveform> outputs;

private:
  static constexpr size_t window_size = 7, margin = 8;

  static void slide(const float *__restrict window, const float *__restrict in,
                    float *__restrict out, size_t count) {
    in -= window_size - 1;
    for (size_t n = 0; n < count; ++n) {
      float sum = 0;
      for (size_t k = 0; k < window_size; ++k)
        sum += window[k] * in[n + k];
      out[n] = sum;
    }
  }

  waveform input_;
};

} // namespace earth::dataflow
