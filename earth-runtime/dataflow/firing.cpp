// A node that falls short of a block has ended: it lacks tokens from one that has, or its own
// `enable` has declined. So its readers need only its last firing to know what is left, and the
// samples are those of any sequential order of firings, whatever the degree.
#include "firing.h"

#include "ending.h"

namespace earth::dataflow::detail {
namespace {

// A timed run has at least so many blocks, if the stream does.
constexpr uint64_t least_timed_blocks = 5;

// A writer in another job has finished the block, unless it has ended.
size_t firings_with_tokens(const node &reader, firings wanted) {
  for (const node_input &in : reader.inputs) {
    const node &writer = *in.writer;
    const uint64_t fired = writer.owner == reader.owner
                               ? writer.fired
                               : writer.last_firing.load(std::memory_order_relaxed);
    if (fired != endless)
      wanted.count =
          in.flow->limit(wanted, writer.outputs[in.writer_port].flow->before(fired) + in.delay);
  }
  return wanted.count;
}

void open_windows(node &actor, uint64_t block_start, firings now) {
  const firings earlier{block_start, now.first - block_start};
  window *next = actor.windows.data();
  for (const node_input &in : actor.inputs) {
    const uint64_t size = in.writer->outputs[in.writer_port].tokens.token_size();
    *next++ = {in.block_address + in.flow->in(earlier)*size, in.flow->in(now)};
  }
  for (const node_output &out : actor.outputs)
    *next++ = {out.block_address + out.flow->in(earlier)*out.tokens.token_size(),
               out.flow->in(now)};
}

void invoke(node &actor, firings now) {
  const worker &home = *actor.owner->home;
  const window *windows = actor.windows.data();
  const auto bytes = [&] { return now.count * actor.outputs[0].tokens.token_size(); };
  switch (home.kind) {
  case worker_kind::core:
    earth_trace_name(actor.name.c_str());
    return actor.actor->invoke(now, windows);
  case worker_kind::gpu:
    return actor.actor->launch(*home.stream, now, windows);
  case worker_kind::to_gpu:
    return home.stream->copy_in(windows[1].address, pointer_to(windows[0].address), bytes());
  case worker_kind::from_gpu:
    return home.stream->copy_out(pointer_to(windows[1].address), windows[0].address, bytes());
  }
}

// As many firings of the block as it can do now. Returns whether there were any.
bool fire(node &actor, uint64_t block) {
  if (has_ended(actor) || !actor.is_needed.load(std::memory_order_relaxed))
    return false;
  const uint64_t block_start = block * actor.block_firings;
  firings now{actor.fired, block_start + actor.block_firings - actor.fired};
  now.count = firings_with_tokens(actor, now);
  if (now.count == 0)
    return false;
  const size_t possible = now.count;
  if (actor.actor != nullptr)
    now.count = std::min(possible, actor.actor->enable(now));
  if (now.count > 0) {
    open_windows(actor, block_start, now);
    invoke(actor, now);
    actor.fired += now.count;
  }
  if (now.count < possible)
    end(actor);
  return now.count > 0;
}

void begin_block(node &actor, uint64_t block) {
  const worker &home = *actor.owner->home;
  const bool writes_gpu = home.kind == worker_kind::gpu || home.kind == worker_kind::to_gpu;
  // The end of the ring that goes in front must have arrived.
  if (home.kind == worker_kind::from_gpu && actor.outputs[0].tokens.looks_back())
    finish(*home.stream);
  for (node_output &out : actor.outputs)
    out.block_address = out.tokens.begin_block(block, writes_gpu ? home.stream : nullptr);
  for (node_input &in : actor.inputs)
    in.block_address = in.writer->outputs[in.writer_port].tokens.read_address(block, in.delay);
}

bool is_wanted(const layout &whole, uint64_t block) {
  return whole.timed_until == 0 || block < least_timed_blocks || earth_now() < whole.timed_until;
}

} // namespace

bool is_enabled(job &next) {
  const uint64_t block = next.issued.load(std::memory_order_relaxed);
  if (block == endless)
    return false;
  for (condition &needed : next.conditions) {
    const uint64_t least = block + 1 - std::min(block + 1, needed.lag);
    if (needed.seen < least) // Acquire pairs with the release of job::published.
      needed.seen = needed.blocks->load(std::memory_order_acquire);
    if (needed.seen < least)
      return false;
  }
  return true;
}

// A job ends with a block in which nothing fires. A delay may push its last tokens into that block,
// whose front begin_block must fill.
void fire_block(job &next) {
  const uint64_t block = next.issued.load(std::memory_order_relaxed);
  for (node *actor : next.nodes)
    begin_block(*actor, block);

  bool has_fired = false;
  for (bool goes_on = is_wanted(*next.home->whole, block); goes_on;) {
    goes_on = false;
    for (node *actor : next.nodes)
      goes_on |= fire(*actor, block);
    has_fired |= goes_on;
  }
  for (node *actor : next.nodes)
    if (actor->fired < (block + 1) * actor->block_firings && !has_ended(*actor))
      end(*actor);
  next.issued.store(has_fired ? block + 1 : endless, std::memory_order_relaxed);
}

} // namespace earth::dataflow::detail
