// Actors joined by edges, as generated code builds them. The templates here check the types of
// tokens, and then hide each actor's type from the library.
#pragma once

#include <earth/dataflow/ports.h>

#include <array>
#include <memory>
#include <optional>
#include <stdexcept>
#include <string>
#include <tuple>
#include <utility>

namespace earth::dataflow {

template <class Actor>
concept has_kernel = requires(const Actor &actor, gpu_memory &memory) { actor.on_gpu(memory); };

namespace detail {

// The tokens of one port, on the host or on a GPU.
struct window {
  uint64_t address = 0;
  size_t count = 0;
};

template <class View> struct port_traits;
template <class Token> struct port_traits<token_view<Token>> {
  using token = std::remove_const_t<Token>;
  static constexpr bool is_input = std::is_const_v<Token>;

  // Part `index` of those that have the window's size.
  EARTH_HOST_DEVICE static token_view<Token> view(window tokens, uint64_t index = 0) {
    // NOLINTNEXTLINE(performance-no-int-to-ptr)
    return {reinterpret_cast<Token *>(tokens.address) + index * tokens.count, tokens.count};
  }
};

template <class... Views> struct port_list {
  static constexpr size_t count = sizeof...(Views);
  static constexpr size_t inputs = (size_t{port_traits<Views>::is_input} + ... + 0);
  template <size_t index> using at = port_traits<std::tuple_element_t<index, std::tuple<Views...>>>;

  static_assert(std::ranges::is_sorted(std::array<bool, count>{!port_traits<Views>::is_input...}),
                "invoke takes its inputs before its outputs");

  static std::vector<size_t> token_sizes() {
    return {sizeof(typename port_traits<Views>::token)...};
  }
};

template <class Actor, class... Views>
port_list<Views...> ports_in(void (Actor::*)(firings, Views...));
template <class Actor, class... Views>
port_list<Views...> ports_in(void (Actor::*)(firings, Views...) const);
template <class... Views> port_list<Views...> ports_in(void (*)(firings, Views...));

template <class Actor> using ports_of = decltype(ports_in(&Actor::invoke));

template <class Actor>
using kernel_type = decltype(std::declval<const Actor &>().on_gpu(std::declval<gpu_memory &>()));

// The body that runs an actor's kernel for each of some firings.
template <class Actor, class Ports = ports_of<Actor>,
          class Indices = std::make_index_sequence<Ports::count>>
struct firing_body;

template <class Actor, class... Views, size_t... port>
struct firing_body<Actor, port_list<Views...>, std::index_sequence<port...>> {
  kernel_type<Actor> kernel;
  uint64_t first_firing;
  window first_tokens[sizeof...(Views)];

  EARTH_HOST_DEVICE void operator()(uint64_t index) const {
    kernel(first_firing + index, port_traits<Views>::view(first_tokens[port], index)...);
  }
};

// What a source offers in place of a buffer, or a sink in place of a copy.
struct loan {
  uint64_t address = 0;
  uint64_t tokens = 0;
};

// Windows are in the order of invoke's arguments.
class any_actor {
public:
  virtual ~any_actor() = default;

  virtual size_t history(size_t input) const = 0;
  virtual size_t enable(firings wanted) = 0;
  virtual void invoke(firings now, const window *ports) = 0;
  virtual void terminate() = 0;
  virtual loan lend() const = 0;

  // Null if it has none.
  virtual const gpu_kernel *kernel() const = 0;
  virtual void move_to_gpu(gpu_memory &memory) = 0;
  virtual void launch(gpu_stream &stream, firings now, const window *ports) = 0;
};

template <class Actor> class typed_actor : public any_actor {
public:
  template <class... Arguments>
  explicit typed_actor(ptx_entry, const Arguments &...arguments) : actor_(arguments...) {}

  size_t history(size_t input) const override {
    if constexpr (requires { actor_.history(input); })
      return actor_.history(input);
    return 0;
  }

  size_t enable(firings wanted) override {
    if constexpr (requires { actor_.enable(wanted); })
      return actor_.enable(wanted);
    return wanted.count;
  }

  void invoke(firings now, const window *windows) override {
    using ports = ports_of<Actor>;
    [&]<size_t... port>(std::index_sequence<port...>) {
      actor_.invoke(now, ports::template at<port>::view(windows[port])...);
    }(std::make_index_sequence<ports::count>());
  }

  void terminate() override {
    if constexpr (requires { actor_.terminate(); })
      actor_.terminate();
  }

  loan lend() const override {
    if constexpr (requires { actor_.whole_stream(); })
      return {reinterpret_cast<uint64_t>(actor_.whole_stream().data()),
              actor_.whole_stream().size()};
    return {};
  }

  const gpu_kernel *kernel() const override { return nullptr; }
  void move_to_gpu(gpu_memory &) override {}
  void launch(gpu_stream &, firings, const window *) override {}

protected:
  Actor actor_;
};

template <class Actor> class actor_with_kernel final : public typed_actor<Actor> {
public:
  template <class... Arguments>
  explicit actor_with_kernel(ptx_entry entry, const Arguments &...arguments)
      : typed_actor<Actor>(entry, arguments...), code_(kernel_of<firing_body<Actor>>(entry)) {}

  const gpu_kernel *kernel() const override { return &code_; }
  void move_to_gpu(gpu_memory &memory) override { state_.emplace(this->actor_.on_gpu(memory)); }

  void launch(gpu_stream &stream, firings now, const window *windows) override {
    firing_body<Actor> body{*state_, now.first, {}};
    for (window &first : body.first_tokens) {
      first = {windows->address, windows->count / now.count};
      ++windows;
    }
    stream.launch(code_, arguments_of(body, 0, now.count));
  }

private:
  gpu_kernel code_;
  std::optional<kernel_type<Actor>> state_;
};

struct no_parameters {};
template <class Actor> auto parameters_in(int) -> typename Actor::parameters;
template <class Actor> no_parameters parameters_in(...);

struct network_actor {
  std::string name;
  rates flow;
  std::vector<size_t> token_sizes;
  std::unique_ptr<any_actor> body;
};

struct network_edge {
  std::string name;
  size_t from, from_port, to, to_port;
  uint64_t delay;
};

} // namespace detail

template <class Actor> using parameters_of = decltype(detail::parameters_in<Actor>(0));

template <class Token, bool is_input> struct port {
  size_t actor;
  size_t index;
};

template <class Actor> struct actor_handle {
  using ports = detail::ports_of<Actor>;
  size_t actor;

  template <size_t index> auto in() const {
    static_assert(index < ports::inputs,
                  "the graph has more edges into this actor than invoke has inputs");
    return port<typename ports::template at<index>::token, true>{actor, index};
  }

  template <size_t index> auto out() const {
    static_assert(ports::inputs + index < ports::count,
                  "the graph has more edges out of this actor than invoke has outputs; to send one "
                  "output along several edges, write `output = {e1, e2}`");
    return port<typename ports::template at<ports::inputs + index>::token, false>{actor, index};
  }
};

// Mistakes throw std::invalid_argument.
class network {
public:
  // Constructs the actor. Actors are numbered in the order in which they are added.
  template <class Actor>
  actor_handle<Actor> add(std::string name, rates flow, const parameters_of<Actor> &given = {},
                          ptx_entry entry = {}) {
    using ports = detail::ports_of<Actor>;
    check_ports(name, flow, ports::inputs, ports::count - ports::inputs);
    std::unique_ptr<detail::any_actor> body;
    try {
      body = construct<Actor>(entry, given, flow);
    } catch (const std::invalid_argument &error) {
      refuse(name, error.what());
    }
    actors_.push_back({std::move(name), std::move(flow), ports::token_sizes(), std::move(body)});
    return {actors_.size() - 1};
  }

  // The edge starts with `delay` tokens of zero bytes. An output may have several edges.
  template <class Produced, class Consumed>
  void connect(std::string name, port<Produced, false> from, port<Consumed, true> to,
               uint64_t delay = 0) {
    static_assert(std::is_same_v<Produced, Consumed>,
                  "the ends of this edge differ in their tokens");
    edges_.push_back({std::move(name), from.actor, from.index, to.actor, to.index, delay});
  }

  const std::vector<detail::network_actor> &actors() const { return actors_; }
  const std::vector<detail::network_edge> &edges() const { return edges_; }

private:
  template <class Actor, class Parameters>
  static std::unique_ptr<detail::any_actor> construct(ptx_entry entry, const Parameters &given,
                                                      const rates &flow) {
    using erased = std::conditional_t<has_kernel<Actor>, detail::actor_with_kernel<Actor>,
                                      detail::typed_actor<Actor>>;
    if constexpr (std::is_constructible_v<Actor, Parameters, rates>)
      return std::make_unique<erased>(entry, given, flow);
    else if constexpr (!std::is_same_v<Parameters, detail::no_parameters>)
      return std::make_unique<erased>(entry, given);
    else if constexpr (std::is_constructible_v<Actor, rates>)
      return std::make_unique<erased>(entry, flow);
    else
      return std::make_unique<erased>(entry);
  }

  static void check_ports(const std::string &actor, const rates &flow, size_t inputs,
                          size_t outputs);
  [[noreturn]] static void refuse(const std::string &actor, const std::string &cause);

  std::vector<detail::network_actor> actors_;
  std::vector<detail::network_edge> edges_;
};

#ifdef __CUDACC__
template <class Actor> __device__ void run_firings(const earth_kernel_arguments &arguments) {
  if constexpr (has_kernel<Actor>)
    run_body<detail::firing_body<Actor>>(arguments, uint64_t{blockIdx.x} * blockDim.x + threadIdx.x,
                                         uint64_t{gridDim.x} * blockDim.x);
}
#endif

} // namespace earth::dataflow

// In a file for nvcc: defines the entry `name` for the actor whose type follows. It is empty if the
// actor has no kernel.
#define EARTH_ACTOR_KERNEL(name, ...)                                                              \
  extern "C" __global__ void name(const __grid_constant__ earth_kernel_arguments arguments) {      \
    earth::dataflow::run_firings<__VA_ARGS__>(arguments);                                          \
  }
