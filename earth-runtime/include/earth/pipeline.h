// Irregular pipelines: trees of nodes, each of which gives a varying number of outputs for an
// input. Queues between them refill the SIMD lanes. docs/pipelines.md has an example.
#pragma once

#include <earth/pipeline/block_instance.h>
#include <earth/pipeline/cpu_instance.h>

#include <cstring>
#include <functional>
#include <optional>
#include <span>
#include <stdexcept>
#include <string>

namespace earth::pipelines {

struct node_options {
  std::string name = {};
  // The most items of one firing.
  uint32_t width = 128;
  // The most items that one input gives to each output.
  uint32_t gain = 1;
  // Of its input queue, in items. With 0 it gets a few vectors more than it needs.
  uint32_t queue = 0;
};

// With `automatic`, the EUs, unless EARTH_DEVICE is cuda or host. If there is no GPU, or the
// pipeline has no PTX, `gpu` means the same.
enum class target : uint8_t { automatic, cpu, gpu };

// Whether a pipeline that has PTX would run on a device, for choosing its widths.
bool runs_on_gpu(target where);

struct run_options {
  target where = target::automatic;
  // By default one for each EU, or as many blocks as the GPU runs at once.
  uint32_t instances = 0;
  bool uses_vector_bodies = true;
  // For comparisons on the EUs, as &detail::cpu_instance::run_with<Policy>. Null for AFIE.
  void (detail::cpu_instance::*policy)() = nullptr;
};

class outcome;

namespace detail {

class tree;
struct run_result;
// Throws gain_error.
outcome report_on(const tree &whole, run_result result);

struct any_port {
  uint32_t node;
  uint32_t owner; // A pipeline, with its copies.
};

} // namespace detail

// The pipeline's input, or an output of a node.
template <class Item> struct port : detail::any_port {};

struct node_report {
  std::string name;
  uint32_t width, gain, queue;
  // Its parent's place among the reports; the head's is its own.
  uint32_t parent;
  std::vector<node_figures> instances;
};

class outcome {
public:
  // Items that have passed the port.
  template <class Item> [[nodiscard]] uint64_t count(port<Item> where) const {
    return at(where, item_traits<Item>::words).count;
  }

  // In no particular order. Throws std::invalid_argument unless the port was given to collect().
  template <class Item> [[nodiscard]] std::vector<Item> items(port<Item> where) const {
    const std::vector<uint32_t> &words = collected_at(where, item_traits<Item>::words);
    std::vector<Item> result;
    result.reserve(words.size() / item_traits<Item>::words);
    for (size_t first = 0; first < words.size(); first += item_traits<Item>::words)
      result.push_back(detail::load_item<Item>(&words[first], 1));
    return result;
  }

  // Over all nodes and instances.
  [[nodiscard]] node_figures total() const;
  // What any schedule would need, for the items that each instance had.
  [[nodiscard]] uint64_t fewest_firings() const;
  // The share of all firings' lanes that had an item. It is 1 if nothing fired.
  [[nodiscard]] double occupancy() const;

  // cpu, cuda, or host for the host device.
  const char *device = "cpu";
  // A parent comes before its children.
  std::vector<node_report> nodes;

private:
  friend outcome detail::report_on(const detail::tree &, detail::run_result);

  struct port_report {
    uint32_t item_words;
    uint64_t count = 0;
    std::optional<std::vector<uint32_t>> collected = {};
  };

  [[nodiscard]] const port_report &at(detail::any_port where, uint32_t item_words) const;
  [[nodiscard]] const std::vector<uint32_t> &collected_at(detail::any_port where,
                                                          uint32_t item_words) const;

  uint32_t owner_ = 0;
  std::vector<port_report> ports_;
};

// A node gave more items than its gain allows.
class gain_error : public std::runtime_error {
public:
  using std::runtime_error::runtime_error;
};

// The instruction sets that this processor has and that earth was built for, best first, as
// AVX-512, AVX2 or SSE4.
std::vector<std::string> instruction_sets();
// Uses none better than that, in all of the process's Highway code. Call it while no pipeline runs.
// Throws std::invalid_argument if it is not one of those.
void limit_instruction_set(const std::string &name);

namespace detail {

struct erased_body {
  uint32_t type;
  uint32_t input_words;
  std::vector<unsigned char> bytes;
  std::span<const uint32_t> output_words;
  fire_function scalar, best;
  void (*move_to_gpu)(unsigned char *bytes, gpu_memory &memory);
};

// A pipeline without its types.
class tree {
public:
  explicit tree(uint32_t input_words);

  // Returns the first of its outputs, which are numbered in a row.
  any_port add(any_port from, erased_body body, const node_options &options);
  void collect(any_port output, uint32_t words);
  // The input is null for indices.
  [[nodiscard]] outcome run(const void *input, uint64_t count, const gpu_kernel &kernel,
                            const run_options &options) const;

  [[nodiscard]] uint32_t number() const { return number_; }
  [[nodiscard]] const std::vector<std::string> &names() const { return names_; }
  [[nodiscard]] const std::vector<node_shape> &shapes() const { return shapes_; }
  [[nodiscard]] const std::vector<erased_body> &bodies() const { return bodies_; }

private:
  [[nodiscard]] bool is_free(any_port where, uint32_t words) const;

  uint32_t number_;
  std::vector<node_shape> shapes_;
  std::vector<std::string> names_;
  std::vector<erased_body> bodies_;
};

} // namespace detail

template <class Body> struct node {
  detail::any_port first_output;

  template <size_t index = 0> [[nodiscard]] auto out() const {
    return port<typename detail::calls_of<Body>::template output<index>>{
        {first_output.node + uint32_t{index}, first_output.owner}};
  }
};

// The types of its bodies are listed, since a GPU runs them all in one kernel. The first one's
// input is the pipeline's. Mistakes in building it throw std::invalid_argument.
template <class First, class... Others> class pipeline {
public:
  using input_item = typename detail::calls_of<First>::input;

  // The entry is an EARTH_PIPELINE_KERNEL. Only a real GPU needs one.
  explicit pipeline(ptx_entry entry = {})
      : kernel_{entry, detail::run_block_on_host<First, Others...>} {}

  [[nodiscard]] port<input_item> input() const { return {{0, tree_.number()}}; }

  // The body is copied, and its members are the node's parameters. A port feeds one node.
  template <class Body>
  node<Body> add(port<typename detail::calls_of<Body>::input> from, const Body &body,
                 const node_options &options) {
    using calls = detail::calls_of<Body>;
    constexpr bool is_type[] = {std::is_same_v<Body, First>, std::is_same_v<Body, Others>...};
    static_assert(std::is_same_v<Body, First> || (std::is_same_v<Body, Others> || ...),
                  "list this body's type among the pipeline's");
    const auto *bytes = reinterpret_cast<const unsigned char *>(&body);
    return {tree_.add(from,
                      {static_cast<uint32_t>(std::ranges::find(is_type, true) - is_type),
                       item_traits<typename calls::input>::words,
                       {bytes, bytes + sizeof body},
                       calls::output_words,
                       calls::fire_scalar,
                       calls::fire_best,
                       move_to_gpu<Body>},
                      options)};
  }

  // Keeps the items of a port that feeds no node. Otherwise they are only counted.
  template <class Item> port<Item> collect(port<Item> from) {
    tree_.collect(from, item_traits<Item>::words);
    return from;
  }

  // These may be called many times, and at once. They throw gain_error, or std::runtime_error if a
  // GPU fails or cannot load the kernel. While one waits for a GPU, its EU runs other threads.
  [[nodiscard]] outcome run(std::span<const input_item> items,
                            const run_options &options = {}) const {
    return tree_.run(items.data(), items.size(), kernel_, options);
  }

  // The input is 0, 1, ... up to count - 1.
  [[nodiscard]] outcome run_on_indices(input_item count, const run_options &options = {}) const
    requires std::is_same_v<input_item, uint32_t> || std::is_same_v<input_item, uint64_t>
  {
    return tree_.run(nullptr, count, kernel_, options);
  }

  [[nodiscard]] const detail::tree &untyped() const { return tree_; }

private:
  template <class Body> static void move_to_gpu(unsigned char *bytes, gpu_memory &memory) {
    // The first test finds a wrong signature, and the second a template or an overload.
    if constexpr (requires { &Body::on_gpu; } || requires(Body body) { body.on_gpu(memory); }) {
      const Body moved = reinterpret_cast<const Body *>(bytes)->on_gpu(memory);
      std::memcpy(bytes, &moved, sizeof moved);
    }
  }

  gpu_kernel kernel_;
  detail::tree tree_{item_traits<input_item>::words};
};

} // namespace earth::pipelines

// In a file for nvcc --ptx: defines the entry `name` for the pipeline whose type follows.
#define EARTH_PIPELINE_KERNEL(name, ...)                                                           \
  extern "C" __global__ void __launch_bounds__(256)                                                \
      name(const __grid_constant__ earth_kernel_arguments arguments) {                             \
    earth::pipelines::detail::run_block_on_cuda(static_cast<const __VA_ARGS__ *>(nullptr),         \
                                                arguments);                                        \
  }
