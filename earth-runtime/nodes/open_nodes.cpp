// The library's entry point, and the tables that lead from the runtime and from records to its
// parts.
#include "accesses.h"
#include "gather.h"
#include "heap.h"
#include "invocations.h"
#include "job_end.h"
#include "segments.h"
#include "spread_loop.h"
#include "transport.h"

namespace earth::nodes {
namespace {

class mpi_backend final : public backend {
  bool progress(bool sends_all) override {
    const bool has_moved = exchange_records(sends_all);
    stop_if_told();
    return has_moved;
  }

  [[noreturn]] void serve() override {
    replies never;
    never.expect();
    earth_run([](void *awaited) { host_invocations(*static_cast<replies *>(awaited)); }, &never);
    fail("serving has ended");
  }

  uint64_t allocate(uint64_t count, uint64_t size, placement where) override {
    return nodes::allocate(count, size, where);
  }
  void free(uint64_t address) override { free_allocation(address); }
  unsigned node_of(uint64_t address) override {
    return segment_at(address).contains(address, 0) ? segment_at(address).locate(address, 0).node
                                                    : 0;
  }

  void load(std::span<const earth_part> parts) override { nodes::load(parts); }
  void store(uint64_t address, const void *value, uint64_t size) override {
    nodes::store(address, value, size);
  }
  void move(uint64_t to, uint64_t from, uint64_t size) override { nodes::move(to, from, size); }
  void fill(uint64_t address, int byte, uint64_t size) override {
    nodes::fill(address, byte, size);
  }
  uint64_t exchange(uint64_t address, uint64_t size, uint64_t expected, uint64_t desired) override {
    return nodes::exchange(address, size, expected, desired);
  }
  void add(uint64_t address, uint64_t size, uint64_t term) override {
    nodes::add(address, size, term);
  }
  void gather(std::span<const earth_gather> lists) override { nodes::gather(lists); }
  void fence() override { release_to(this_node); }

  bool should_migrate(uint64_t address) override { return nodes::should_migrate(address); }
  void run_loop(const earth_global_loop &loop, uint64_t count, void *frame, uint64_t first,
                int64_t stride) override {
    nodes::run_loop(loop, count, frame, {first, stride});
  }
  void invoke(const unsigned *on, earth_thread *thread, void *frame, uint64_t size) override {
    nodes::invoke(on, thread, frame, size);
  }
  void signal(unsigned on, earth_slot *slot, void *destination, const void *value,
              uint64_t size) override {
    signal_on(on, slot, destination, bytes_at(value, size));
  }
};

} // namespace

void handle(const record &arrived) {
  switch (arrived.kind) {
  case handler::reply:
    return replies::deliver(arrived);
  case handler::fence:
    return arrived.reply();
  case handler::get:
    return handle_get(arrived);
  case handler::gather:
    return handle_gather(arrived);
  case handler::put:
    return handle_put(arrived);
  case handler::fill:
    return handle_fill(arrived);
  case handler::add:
    return handle_add(arrived);
  case handler::exchange:
    return handle_exchange(arrived);
  case handler::create_segment:
    return handle_create_segment(arrived);
  case handler::drop_segment:
    return handle_drop_segment(arrived);
  case handler::invoke:
    return handle_invoke(arrived);
  case handler::signal:
    return handle_signal(arrived);
  case handler::stop:
    return handle_stop(arrived);
  }
}

} // namespace earth::nodes

earth::nodes::backend *earth_open_nodes(const earth::nodes::services *services) {
  using namespace earth::nodes;
  static mpi_backend opened;
  runtime = services;
  opened.nodes_on_this_host = transport::open();
  opened.node = this_node;
  opened.node_count = node_count;
  open_channels();
  open_segments();
  opened.segments = reinterpret_cast<const earth_segment *>(segments);
  prepare_for_end();
  return &opened;
}
