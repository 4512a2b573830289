// Calls a body of any type, for one item or for a whole firing on a CPU.
#pragma once

#include <earth/pipeline/items.h>

#include <algorithm>
#include <tuple>
#include <utility>

namespace earth::pipelines::detail {

// Moves the items for which `keeps` is not 0 to the front of their columns, with the widest vectors
// that the processor has. Returns how many there are.
uint32_t compact(uint32_t *columns, size_t stride, uint32_t words, const uint32_t *keeps,
                 uint32_t count);

struct cpu_firing {
  const uint32_t *columns;
  size_t stride;
  uint32_t count;
  uint32_t gain;
  open_queue *outputs;
  uint32_t *scratch; // For each output, `count` words and a column's padding.
};

template <class Body, class In, class... Outs> struct body_calls {
  using input = In;
  template <size_t index> using output = std::tuple_element_t<index, std::tuple<Outs...>>;
  static constexpr uint32_t output_count = sizeof...(Outs);
  static constexpr uint32_t output_words[] = {item_traits<Outs>::words...};
  static_assert(output_count >= 1 && output_count <= max_outputs,
                "a node has from one to four outputs");
  static_assert(std::is_trivially_copyable_v<Body> && alignof(Body) <= 16,
                "a body is copied as bytes");

  template <size_t... index>
  EARTH_HOST_DEVICE static void call_with(const Body &body, const In &item, emitter_state *states,
                                          std::index_sequence<index...>) {
    // A temporary cannot be given to a reference, but a parameter can.
    [&](emitter<Outs>... outputs) { body(item, outputs...); }(emitter<Outs>(states[index])...);
  }

  EARTH_HOST_DEVICE static void call(const Body &body, const uint32_t *first_word, size_t stride,
                                     emitter_state *states) {
    call_with(body, load_item<In>(first_word, stride), states, std::index_sequence_for<Outs...>());
  }

  // Each item has a place of its own, so the loop carries nothing from one to the next.
  static void filter(const Body body, const cpu_firing now) {
    const size_t keeps_stride = now.count + column_padding;
    open_queue queues[output_count];
    std::copy_n(now.outputs, output_count, queues);
    for (uint32_t lane = 0; lane < now.count; ++lane) {
      emitter_state states[output_count];
      for (uint32_t output = 0; output < output_count; ++output)
        states[output] = {queues[output].columns + lane, queues[output].stride, 1};
      call(body, now.columns + lane, now.stride, states);
      for (uint32_t output = 0; output < output_count; ++output) {
        now.scratch[output * keeps_stride + lane] = states[output].next;
        queues[output].has_overflowed |= states[output].has_overflowed;
      }
    }
    for (uint32_t output = 0; output < output_count; ++output) {
      open_queue &queue = now.outputs[output] = queues[output];
      queue.count = compact(queue.columns, queue.stride, output_words[output],
                            now.scratch + output * keeps_stride, now.count);
    }
  }

  static void expand(const Body body, const cpu_firing now) {
    emitter_state states[output_count];
    for (uint32_t output = 0; output < output_count; ++output)
      states[output] = {now.outputs[output].columns, now.outputs[output].stride, 0};
    for (uint32_t lane = 0; lane < now.count; ++lane) {
      for (emitter_state &state : states)
        state.room = now.gain;
      call(body, now.columns + lane, now.stride, states);
    }
    for (uint32_t output = 0; output < output_count; ++output) {
      now.outputs[output].count = states[output].next;
      now.outputs[output].has_overflowed = states[output].has_overflowed;
    }
  }

  static void fire_scalar(const void *body, const cpu_firing &now) {
    (now.gain == 1 ? filter : expand)(*static_cast<const Body *>(body), now);
  }

  // The first test finds a wrong signature, and the second a template or an overload.
  static constexpr bool has_vector_body = requires {
    &Body::on_vectors;
  } || requires(Body body, vector_input<In> in, vector_output<Outs>... outputs) {
    body.on_vectors(in, outputs...);
  };

  static void fire_best(const void *body, const cpu_firing &now) {
    if constexpr (has_vector_body)
      [&]<size_t... index>(std::index_sequence<index...>) {
        [&](vector_output<Outs>... outputs) {
          static_cast<const Body *>(body)->on_vectors(
              vector_input<In>(now.columns, now.stride, now.count), outputs...);
        }({now.outputs[index]}...);
      }(std::index_sequence_for<Outs...>());
    else
      fire_scalar(body, now);
  }
};

template <class Body, class Owner, class In, class... Outs>
body_calls<Body, std::remove_cvref_t<In>, Outs...> calls_in(void (Owner::*)(In, emitter<Outs> &...)
                                                                const);

template <class Body, class Other> auto calls_in(Other) {
  static_assert(sizeof(Other) == 0, "a body has: void operator()(Item, emitter<Out> &...) const");
}

template <class Body> using calls_of = decltype(calls_in<Body>(&Body::operator()));

} // namespace earth::pipelines::detail
