// Builds a tree, sizes its queues, and chooses where it runs.
#include "runs.h"

namespace earth::pipelines::detail {
namespace {

constexpr uint32_t max_width = 1 << 16;
constexpr uint64_t max_firing_outputs = 1 << 24;
constexpr uint32_t max_queue = 1 << 26;
constexpr uint32_t max_instances = 1 << 16;
// Beyond what a queue needs. A node then fires several times for each switch.
constexpr uint32_t spare_vectors = 3;
constexpr uint32_t body_alignment = 16;

[[noreturn]] void refuse(const std::string &node, const std::string &cause) {
  throw std::invalid_argument("node '" + node + "': " + cause);
}

uint64_t round_up(uint64_t value, uint64_t unit) { return (value + unit - 1) / unit * unit; }

// Lemma 3.1 of the paper: all that the parent may give in a firing, beside a vector that lacks one
// item.
uint32_t capacity_for(const node_shape &parent, const node_options &options) {
  const uint32_t needed = parent.width * parent.gain + options.width - 1;
  if (options.queue != 0 && options.queue < needed)
    refuse(options.name, "a queue of " + std::to_string(options.queue) +
                             " items could deadlock; it needs " + std::to_string(needed));
  if (options.queue > max_queue)
    refuse(options.name, "a queue may hold at most " + std::to_string(max_queue) + " items");
  return options.queue != 0 ? options.queue : needed + spare_vectors * options.width;
}

// A stride of an odd number of cache lines keeps an item's words in different sets of the cache.
void place_queues(std::vector<node_shape> &shapes) {
  uint64_t offset = 0;
  for (node_shape &shape : shapes) {
    shape.stride = static_cast<uint32_t>(round_up(shape.capacity + column_padding, 16)) | 16;
    shape.queue_offset = offset;
    offset += uint64_t{shape.stride} * shape.words;
  }
}

gpu *choose_gpu(target where, const gpu_kernel &kernel) {
  if ((kernel.entry.ptx == nullptr && !earth_is_device_forced()) || !runs_on_gpu(where))
    return nullptr;
  gpu *device = earth_open_gpu(0);
  if (const char *cause = device->load(kernel))
    throw std::runtime_error(std::string("the GPU cannot load the pipeline's kernel: ") + cause);
  return device;
}

std::atomic<uint32_t> trees_made = 0; // Relaxed: it only hands out numbers.

} // namespace

tree::tree(uint32_t input_words)
    : number_(trees_made.fetch_add(1, std::memory_order_relaxed) + 1),
      shapes_{{.words = input_words}}, names_(1), bodies_(1) {}

// The size matters for the port of a copy that has since grown in another way.
bool tree::is_free(any_port where, uint32_t words) const {
  return where.owner == number_ && where.node < shapes_.size() &&
         shapes_[where.node].words == words && shapes_[where.node].role == node_role::counting_sink;
}

any_port tree::add(any_port from, erased_body body, const node_options &given) {
  const uint32_t input = from.node;
  node_options options = given;
  if (options.name.empty())
    options.name =
        "number " + std::to_string(std::ranges::count(shapes_, node_role::body, &node_shape::role));
  if (!is_free(from, body.input_words))
    refuse(options.name, "its input already leads elsewhere, or is another pipeline's");
  if (options.width < 1 || options.width > max_width || options.gain < 1 ||
      uint64_t{options.width} * options.gain > max_firing_outputs)
    refuse(options.name, "its width must be from 1 to " + std::to_string(max_width) +
                             ", and its gain from 1 to " + std::to_string(max_firing_outputs) +
                             " over the width");
  if (shapes_.size() + body.output_words.size() > max_nodes)
    refuse(options.name,
           "the nodes of a pipeline may have " + std::to_string(max_nodes - 1) + " outputs in all");

  node_shape shape = shapes_[input];
  shape.capacity = input == 0 ? options.width : capacity_for(shapes_[shape.parent], options);
  shape.role = node_role::body;
  shape.width = options.width;
  shape.gain = options.gain;
  shape.body_type = body.type;
  for (const erased_body &earlier : bodies_)
    shape.body_offset += static_cast<uint32_t>(round_up(earlier.bytes.size(), body_alignment));
  for (const uint32_t words : body.output_words) {
    shape.outputs[shape.output_count++] = static_cast<uint8_t>(shapes_.size());
    shapes_.push_back({.parent = static_cast<uint8_t>(input),
                       .capacity = shape.width * shape.gain,
                       .words = words});
  }
  shapes_[input] = shape;
  place_queues(shapes_);
  names_.resize(shapes_.size());
  bodies_.resize(shapes_.size());
  names_[input] = options.name;
  bodies_[input] = std::move(body);
  return {shape.outputs[0], number_};
}

void tree::collect(any_port output, uint32_t words) {
  if (output.node == 0 || !is_free(output, words))
    throw std::invalid_argument(
        "a pipeline can collect only its own outputs that lead nowhere else");
  shapes_[output.node].role = node_role::collecting_sink;
}

std::vector<unsigned char> pack_bodies(const tree &whole, gpu_memory *memory) {
  std::vector<unsigned char> packed;
  for (size_t node = 0; node < whole.shapes().size(); ++node)
    if (const erased_body &body = whole.bodies()[node]; !body.bytes.empty()) {
      const size_t offset = whole.shapes()[node].body_offset;
      packed.resize(std::max(packed.size(), offset + body.bytes.size()));
      std::ranges::copy(body.bytes, &packed[offset]);
      if (memory != nullptr)
        body.move_to_gpu(&packed[offset], *memory);
    }
  return packed;
}

// Claims are small enough for the instances to end together, and beyond that large, since each
// takes a cache line from another core.
run_state plan_run(const tree &whole, uint64_t count, uint32_t most_instances) {
  constexpr uint64_t claims_for_each = 256, most_vectors = 64;
  const node_shape &last = whole.shapes().back();
  const uint32_t width = whole.shapes().front().width;
  const uint64_t vectors = count / width + (count % width != 0 ? 1 : 0);
  run_state run{};
  run.node_count = static_cast<uint32_t>(whole.shapes().size());
  run.instances = static_cast<uint32_t>(std::clamp<uint64_t>(vectors, 1, most_instances));
  run.input_count = count;
  run.claim_size = width * static_cast<uint32_t>(std::clamp<uint64_t>(
                               vectors / run.instances / claims_for_each, 1, most_vectors));
  run.instance_words = last.queue_offset + uint64_t{last.stride} * last.words;
  return run;
}

outcome tree::run(const void *input, uint64_t count, const gpu_kernel &kernel,
                  const run_options &options) const {
  if (shapes_.size() == 1)
    throw std::invalid_argument("the pipeline has no nodes");
  if (options.instances > max_instances || count > INT64_MAX)
    throw std::invalid_argument("a run may have " + std::to_string(max_instances) +
                                " instances, and fewer than 2^63 items");
  gpu *device = choose_gpu(options.where, kernel);
  outcome result =
      report_on(*this, device != nullptr ? run_on_gpu(*this, input, count, options, *device, kernel)
                                         : run_on_cpu(*this, input, count, options));
  if (device != nullptr)
    result.device = device->is_host_device() ? "host" : "cuda";
  return result;
}

} // namespace earth::pipelines::detail

bool earth::pipelines::runs_on_gpu(target where) {
  return where != target::cpu && (where == target::gpu || earth_is_device_forced()) &&
         earth_open_gpu(0) != nullptr;
}
