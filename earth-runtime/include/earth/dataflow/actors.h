// The actors that come with earth. docs/dataflow.md lists their parameters.
#pragma once

#include <earth/dataflow/ports.h>

#include <memory>
#include <stdexcept>
#include <string>

namespace earth::dataflow {

// Sends an array. Where it can, the graph reads the array in place.
template <class Token = float> class source {
public:
  struct parameters {
    std::span<const Token> samples;
  };

  source(const parameters &given, const rates &flow)
      : samples_(given.samples), rate_(flow.outputs[0]) {}

  std::span<const Token> whole_stream() const { return samples_; }
  size_t enable(firings wanted) const { return rate_.limit(wanted, samples_.size()); }

  void invoke(firings now, output<Token> out) const {
    if (const Token *next = samples_.data() + rate_.before(now.first); next != out.data())
      std::copy_n(next, out.size(), out.data());
  }

private:
  std::span<const Token> samples_;
  rate rate_;
};

// Fills an array, and ends when that is full. Where it can, the graph writes the array in place.
template <class Token = float> class sink {
public:
  struct parameters {
    std::span<Token> samples;
    size_t *count = nullptr; // If not null, it gets the number of samples written.
  };

  sink(const parameters &given, const rates &flow) : given_(given), rate_(flow.inputs[0]) {}

  std::span<Token> whole_stream() const { return given_.samples; }
  size_t enable(firings wanted) const { return rate_.limit(wanted, given_.samples.size()); }

  void invoke(firings, input<Token> in) {
    if (Token *next = given_.samples.data() + written_; next != in.data())
      std::copy(in.begin(), in.end(), next);
    written_ += in.size();
  }

  void terminate() const {
    if (given_.count != nullptr)
      *given_.count = written_;
  }

private:
  parameters given_;
  rate rate_;
  size_t written_ = 0;
};

// Appends to a vector, or with none drops the samples.
template <class Token = float> class vector_sink {
public:
  struct parameters {
    std::vector<Token> *samples = nullptr;
  };

  explicit vector_sink(const parameters &given) : samples_(given.samples) {}

  void invoke(firings, input<Token> in) const {
    if (samples_ != nullptr)
      samples_->insert(samples_->end(), in.begin(), in.end());
  }

private:
  std::vector<Token> *samples_;
};

namespace detail {

// Failures throw std::system_error, with the path.
class sample_file {
public:
  static sample_file to_read(const std::string &path);
  // A regular file is written beside its target, and left as it was unless commit() is called.
  static sample_file to_write(const std::string &path);
  sample_file(sample_file &&) noexcept;
  ~sample_file();

  // Fewer only at the end. A last sample that is cut short is an error.
  size_t read(void *samples, size_t sample_size, size_t count);
  void write(const void *bytes, size_t size);
  void commit();

private:
  struct state;
  explicit sample_file(std::unique_ptr<state> opened);

  std::unique_ptr<state> state_;
};

} // namespace detail

// Reads raw samples from a file or a pipe.
template <class Token = float> class file_source {
public:
  struct parameters {
    std::string path;
  };

  file_source(const parameters &given, const rates &flow)
      : file_(detail::sample_file::to_read(given.path)), rate_(flow.outputs[0]) {}

  size_t enable(firings wanted) {
    block_.resize(rate_.in(wanted));
    const size_t got = file_.read(block_.data(), sizeof(Token), block_.size());
    return rate_.limit(wanted, rate_.before(wanted.first) + got);
  }

  void invoke(firings, output<Token> out) const {
    std::copy_n(block_.data(), out.size(), out.data());
  }

private:
  detail::sample_file file_;
  rate rate_;
  std::vector<Token> block_;
};

// Writes raw samples.
template <class Token = float> class file_sink {
public:
  struct parameters {
    std::string path;
  };

  explicit file_sink(const parameters &given) : file_(detail::sample_file::to_write(given.path)) {}

  void invoke(firings, input<Token> in) { file_.write(in.data(), in.size() * sizeof(Token)); }
  void terminate() { file_.commit(); }

private:
  detail::sample_file file_;
};

namespace detail {

// out[n] is the sum of weights[k] * in[n * step - (size - 1) + k], added from 0 in the order of k.
template <class Token> class window_product {
public:
  struct kernel {
    const Token *weights;
    size_t size, step;

    EARTH_HOST_DEVICE void operator()(uint64_t, input<Token> in, output<Token> out) const {
      const Token *oldest = in.data() - (size - 1);
      for (Token &result : out) {
        Token sum{};
        for (size_t k = 0; k < size; ++k)
          sum += weights[k] * oldest[k];
        result = sum;
        oldest += step;
      }
    }
  };

  size_t history(size_t) const { return weights_.size() - 1; }
  kernel on_gpu(gpu_memory &memory) const {
    return {memory.copy_of(weights_), weights_.size(), step_};
  }

  void invoke(firings, input<Token> in, output<Token> out) const {
    if (step_ != 1)
      return kernel{weights_.data(), weights_.size(), step_}(0, in, out);
    // A piece stays in the first cache while the groups of a long window pass over it.
    const size_t piece = weights_.size() <= group ? out.size() : 8192 / sizeof(Token) + 1;
    for (size_t done = 0; done < out.size(); done += piece)
      slide(in.data() - history(0) + done, out.data() + done, std::min(piece, out.size() - done));
  }

protected:
  window_product(std::vector<Token> weights, const rates &flow) : weights_(std::move(weights)) {
    const uint64_t consumed = flow.inputs[0].of_firing(0), produced = flow.outputs[0].of_firing(0);
    if (weights_.empty())
      throw std::invalid_argument("it has no weights");
    if (flow.inputs[0].phases() > 1 || consumed % produced != 0)
      throw std::invalid_argument(
          "its rates must be constant, and its input's a multiple of its output's");
    step_ = consumed / produced;
  }

private:
  // So many weights stay in registers, while the compiler takes the outputs a vector at a time.
  static constexpr size_t group = 8;

  template <size_t size, bool is_first>
  static void add_group(const Token *weights, const Token *__restrict in, Token *__restrict out,
                        size_t count) {
    Token held[size];
    std::copy_n(weights, size, held);
    for (size_t n = 0; n < count; ++n) {
      Token sum = is_first ? Token{} : out[n];
      for (size_t k = 0; k < size; ++k)
        sum += held[k] * in[n + k];
      out[n] = sum;
    }
  }

  void slide(const Token *oldest, Token *out, size_t count) const {
    static constexpr decltype(&add_group<1, true>) first_groups[group] = {
        add_group<1, true>, add_group<2, true>, add_group<3, true>, add_group<4, true>,
        add_group<5, true>, add_group<6, true>, add_group<7, true>, add_group<8, true>};
    size_t done = (weights_.size() - 1) % group + 1;
    first_groups[done - 1](weights_.data(), oldest, out, count);
    for (; done < weights_.size(); done += group)
      add_group<group, false>(weights_.data() + done, oldest + done, out, count);
  }

  std::vector<Token> weights_;
  size_t step_ = 1;
};

} // namespace detail

// y[n] is the sum of taps[k] * x[n * m - k], oldest sample first. It decimates by m, the ratio of
// its rates.
template <class Token = float> class fir : public detail::window_product<Token> {
public:
  struct parameters {
    std::vector<Token> taps;
  };

  fir(const parameters &given, const rates &flow)
      : detail::window_product<Token>({given.taps.rbegin(), given.taps.rend()}, flow) {}
};

// The sliding-window inner product of Lin, "A Design Framework for Mapping Dataflow Graphs onto
// Heterogeneous Multiprocessor Platforms". With 2r + 1 weights, y[n] is the sum of
// window[r + k] * x[n + k] for k from -r to r. It must wait for x[n + r], so it sends y[n] as its
// sample n + r.
template <class Token = float> class swip : public detail::window_product<Token> {
public:
  struct parameters {
    std::vector<Token> window;
  };

  swip(const parameters &given, const rates &flow)
      : detail::window_product<Token>(given.window, flow) {}
};

// The sum of two streams.
template <class Token = float> class add {
public:
  struct kernel {
    EARTH_HOST_DEVICE void operator()(uint64_t, input<Token> left, input<Token> right,
                                      output<Token> out) const {
      for (size_t n = 0; n < out.size(); ++n)
        out[n] = left[n] + right[n];
    }
  };

  explicit add(const rates &flow) {
    for (const rate &in : flow.inputs)
      for (size_t phase = 0; phase < in.phases(); ++phase)
        if (in.of_firing(phase) != flow.outputs[0].of_firing(phase))
          throw std::invalid_argument("its three rates must be equal");
  }

  kernel on_gpu(gpu_memory &) const { return {}; }
  void invoke(firings, input<Token> left, input<Token> right, output<Token> out) const {
    kernel{}(0, left, right, out);
  }
};

} // namespace earth::dataflow
