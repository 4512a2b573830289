// An actor with a CPU body and a CUDA body.
#pragma once

#include <earth/dataflow/ports.h>

class gain {
public:
  using input = earth::dataflow::input<float>;
  using output = earth::dataflow::output<float>;

  struct parameters {
    float factor = 1;
  };

  struct kernel {
    float factor;
    EARTH_HOST_DEVICE void operator()(uint64_t, input in, output out) const {
      out[0] = factor * in[0];
    }
  };

  explicit gain(const parameters &given) : factor_(given.factor) {}

  void invoke(earth::dataflow::firings, input in, output out) const {
    for (size_t n = 0; n < out.size(); ++n)
      out[n] = factor_ * in[n];
  }

  kernel on_gpu(earth::dataflow::gpu_memory &) const { return {factor_}; }

private:
  float factor_;
};
