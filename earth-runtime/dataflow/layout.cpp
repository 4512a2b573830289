// Lays a network out: finds the workers, inserts transfers, sizes and places the buffers, and
// derives what each job waits for.
#include "layout.h"

#include "ending.h"

#include <set>
#include <tuple>

namespace earth::dataflow::detail {
namespace {

const rate one_token{1};

// Room for a writer on another worker to be early or late by so many blocks.
constexpr uint64_t slack_blocks = 2;

[[noreturn]] void refuse(const std::string &cause) { throw std::invalid_argument(cause); }

worker &worker_of(layout &whole, worker_kind kind, unsigned number) {
  const auto [place, is_new] = whole.workers.try_emplace({kind, number}, &whole, kind, number);
  if (is_new && kind != worker_kind::core)
    place->second.stream = &whole.gpus.at(number).open_stream();
  return place->second;
}

job &add_job(layout &whole, worker &home) {
  job &added = whole.jobs.emplace_back(&home);
  home.jobs.push_back(&added);
  return added;
}

void add_actor_nodes(layout &whole, uint64_t degree) {
  for (const network_actor &actor : whole.graph.actors()) {
    const uint64_t firings = times(actor.flow.repetitions, degree);
    node &added = whole.nodes.emplace_back(actor.name, actor.body.get(), nullptr, firings);
    const auto block_tokens = [&](const rate &flow) {
      if (firings == 0 || firings % flow.phases() != 0)
        refuse("actor '" + actor.name + "': a block must be one or more whole cycles of phases");
      return times(firings / flow.phases(), flow.before(flow.phases()));
    };
    for (const rate &flow : actor.flow.inputs) {
      block_tokens(flow);
      added.inputs.push_back({&flow});
    }
    for (const rate &flow : actor.flow.outputs)
      added.outputs.push_back(
          {&flow,
           {actor.token_sizes[added.inputs.size() + added.outputs.size()], block_tokens(flow)}});
  }
}

void connect_edges(layout &whole) {
  for (const network_edge &edge : whole.graph.edges()) {
    node &from = whole.nodes.at(edge.from), &to = whole.nodes.at(edge.to);
    node_input &in = to.inputs[edge.to_port];
    if (in.writer != nullptr)
      refuse("edge '" + edge.name + "': its input already has an edge");
    if (in.flow->before(to.block_firings) != from.outputs[edge.from_port].tokens.block_tokens())
      refuse("edge '" + edge.name + "': its rates do not balance");
    in = {in.flow, &from, edge.from_port, edge.delay};
  }
  for (const node &actor : whole.nodes)
    for (const node_input &in : actor.inputs)
      if (in.writer == nullptr)
        refuse("actor '" + actor.name + "': an input has no edge");
}

// The highest of the GPUs up to that number, if any is there and can load the kernel.
std::optional<unsigned> open_gpu_for(layout &whole, const node &actor, unsigned number) {
  const gpu_kernel *kernel = actor.actor->kernel();
  const auto is_cyclo_static = [](const auto &port) { return port.flow->phases() > 1; };
  if (kernel == nullptr || std::ranges::any_of(actor.inputs, is_cyclo_static) ||
      std::ranges::any_of(actor.outputs, is_cyclo_static))
    refuse("actor '" + actor.name + "': a GPU needs on_gpu() and constant rates");
  for (unsigned tried = number + 1; tried-- > 0;)
    if (gpu *device = earth_open_gpu(tried)) {
      if (device->load(*kernel) != nullptr)
        continue;
      whole.gpus.try_emplace(tried, *device);
      return tried;
    }
  return std::nullopt;
}

worker &worker_for(layout &whole, const task &planned, unsigned first_spare_core) {
  if (!planned.place.is_gpu)
    return worker_of(whole, worker_kind::core, planned.place.number);
  const node &actor = whole.nodes[planned.actors.front()];
  if (planned.actors.size() > 1)
    refuse("actor '" + actor.name + "': a feedback loop cannot run on a GPU");
  const std::optional<unsigned> number = open_gpu_for(whole, actor, planned.place.number);
  if (!number)
    return worker_of(whole, worker_kind::core, first_spare_core + planned.place.number);
  actor.actor->move_to_gpu(whole.gpus.at(*number));
  return worker_of(whole, worker_kind::gpu, *number);
}

void add_tasks(layout &whole, const plan &chosen) {
  unsigned first_spare_core = 0;
  std::vector<unsigned> uses(whole.nodes.size());
  for (const task &planned : chosen.tasks) {
    if (!planned.place.is_gpu)
      first_spare_core = std::max(first_spare_core, planned.place.number + 1);
    if (planned.actors.empty() || std::ranges::max(planned.actors) >= uses.size())
      refuse("plan '" + chosen.name + "' is for another graph");
    for (const size_t actor : planned.actors)
      ++uses[actor];
  }
  if (std::ranges::any_of(uses, [](unsigned count) { return count != 1; }))
    refuse("plan '" + chosen.name + "' must have each actor once");
  for (const task &planned : chosen.tasks) {
    job &added = add_job(whole, worker_for(whole, planned, first_spare_core));
    for (const size_t actor : planned.actors)
      added.nodes.emplace_back(&whole.nodes[actor])->owner = &added;
  }
}

buffer &buffer_of(const node_input &in) { return in.writer->outputs[in.writer_port].tokens; }

// Which GPU's memory a worker writes, if not the host's.
std::optional<unsigned> gpu_written_by(const worker &writer) {
  const bool is_on_gpu = writer.kind == worker_kind::gpu || writer.kind == worker_kind::to_gpu;
  return is_on_gpu ? std::optional(writer.number) : std::nullopt;
}

// Readers in one memory share a transfer. Two GPUs exchange tokens through the host.
void insert_transfers(layout &whole) {
  std::map<std::tuple<node *, size_t, worker *>, node *> made;
  const auto pass_through = [&](node_input &in, worker &bus) {
    node *&transfer = made[{in.writer, in.writer_port, &bus}];
    if (transfer == nullptr) {
      const buffer &tokens = buffer_of(in);
      job &copying = add_job(whole, bus);
      transfer =
          &whole.nodes.emplace_back(in.writer->name, nullptr, &copying, tokens.block_tokens());
      transfer->inputs.push_back({&one_token, in.writer, in.writer_port});
      transfer->outputs.push_back({&one_token, {tokens.token_size(), tokens.block_tokens()}});
      copying.nodes.push_back(transfer);
    }
    in.writer = transfer;
    in.writer_port = 0;
  };
  for (size_t actor = 0; actor < whole.graph.actors().size(); ++actor)
    for (node_input &in : whole.nodes[actor].inputs) {
      const std::optional<unsigned> from = gpu_written_by(*in.writer->owner->home),
                                    to = gpu_written_by(*whole.nodes[actor].owner->home);
      if (from != to && from)
        pass_through(in, worker_of(whole, worker_kind::from_gpu, *from));
      if (from != to && to)
        pass_through(in, worker_of(whole, worker_kind::to_gpu, *to));
    }
}

// The tasks come first in `jobs`, in the plan's order, and a transfer's stage follows its writer's.
void number_stages(layout &whole, const plan &chosen) {
  std::set<const job *> known;
  const auto stage_after = [&](const auto &self, const node &reader,
                               const node &writer) -> uint64_t {
    job &earlier = *writer.owner;
    if (writer.actor == nullptr)
      earlier.stage = self(self, writer, *writer.inputs[0].writer);
    else if (!known.contains(&earlier))
      refuse("plan '" + chosen.name + "' has '" + reader.name + "' before '" + writer.name + "'");
    return earlier.stage + (earlier.home != reader.owner->home ? 1 : 0);
  };
  for (size_t index = 0; index < chosen.tasks.size(); ++index) {
    job &next = whole.jobs[index];
    for (const node *reader : next.nodes)
      for (const node_input &in : reader->inputs)
        if (in.writer->owner != &next && buffer_of(in).whole_blocks_in(in.delay) == 0)
          next.stage = std::max(next.stage, stage_after(stage_after, *reader, *in.writer));
    known.insert(&next);
  }
}

struct port_use {
  unsigned readers = 0;
  gpu_holdings *pins = nullptr;  // Not null if a transfer reads or writes it on the host.
  bool has_plain_readers = true; // None has a delay or a history.
};

using port_uses = std::map<const buffer *, port_use>;

uint64_t history_of(const node &reader, const node_input &in) {
  return reader.actor != nullptr ? reader.actor->history(&in - reader.inputs.data()) : 0;
}

port_uses survey_ports(layout &whole) {
  port_uses uses;
  for (const node &reader : whole.nodes) {
    const worker &home = *reader.owner->home;
    for (const node_input &in : reader.inputs) {
      port_use &use = uses[&buffer_of(in)];
      ++use.readers;
      use.has_plain_readers &= in.delay == 0 && history_of(reader, in) == 0;
      if (home.kind == worker_kind::to_gpu)
        use.pins = &whole.gpus.at(home.number);
    }
    if (home.kind == worker_kind::from_gpu)
      uses[&reader.outputs[0].tokens].pins = &whole.gpus.at(home.number);
  }
  return uses;
}

// The array of a source or sink that the graph may use in place. One that shares memory with
// another's is left to the actor, since a reader's history could be overwritten.
loan loan_of(const layout &whole, const node &lender) {
  const auto bytes_of = [](const node &end) {
    const bool is_end = end.actor != nullptr && end.inputs.size() + end.outputs.size() == 1;
    const loan array = is_end ? end.actor->lend() : loan{};
    const uint64_t size = !is_end              ? 0
                          : end.inputs.empty() ? end.outputs[0].tokens.token_size()
                                               : buffer_of(end.inputs[0]).token_size();
    return std::pair(array.address, array.address + array.tokens * size);
  };
  const auto [begin, end] = bytes_of(lender);
  if (begin == end || lender.owner->home->kind != worker_kind::core)
    return {};
  for (const node &other : whole.nodes)
    if (const auto [first, last] = bytes_of(other);
        &other != &lender && first < end && begin < last &&
        !(other.inputs.empty() && lender.inputs.empty()))
      return {};
  return lender.actor->lend();
}

void size_buffers(layout &whole, port_uses &uses) {
  for (const node &reader : whole.nodes)
    for (const node_input &in : reader.inputs) {
      const job &from = *in.writer->owner, &to = *reader.owner;
      const uint64_t stages = to.stage - std::min(from.stage, to.stage);
      const bool is_near = stages == 0 && from.home == to.home;
      buffer_of(in).add_reader(in.delay, history_of(reader, in),
                               is_near ? 1 : stages + 1 + slack_blocks);
    }
  std::vector<std::pair<buffer *, uint64_t>> offsets;
  uint64_t host_bytes = 0;
  for (node &writer : whole.nodes)
    for (node_output &out : writer.outputs) {
      const std::optional<unsigned> gpu = gpu_written_by(*writer.owner->home);
      const uint64_t bytes = out.tokens.measure(gpu.has_value());
      if (gpu)
        out.tokens.place_at(whole.gpus.at(*gpu).allocate(bytes));
      else if (gpu_holdings *pins = uses[&out.tokens].pins)
        out.tokens.place_at(pins->allocate_pinned(bytes));
      else
        offsets.emplace_back(
            &out.tokens, std::exchange(host_bytes, plus(host_bytes, plus(bytes, 127) / 64 * 64)));
    }
  whole.host_memory.resize(plus(host_bytes, 64));
  const uint64_t start = (reinterpret_cast<uint64_t>(whole.host_memory.data()) + 63) / 64 * 64;
  for (const auto &[tokens, offset] : offsets)
    tokens->place_at(start + offset);
}

void borrow_arrays(layout &whole, port_uses &uses) {
  for (node &end : whole.nodes)
    if (const loan array = end.inputs.empty() ? loan_of(whole, end) : loan{}; array.tokens > 0)
      if (buffer &tokens = end.outputs[0].tokens; uses[&tokens].pins == nullptr)
        tokens.borrow_from_source(array);
  for (node &end : whole.nodes)
    if (const loan array = end.outputs.empty() ? loan_of(whole, end) : loan{}; array.tokens > 0) {
      buffer &tokens = buffer_of(end.inputs[0]);
      const port_use &use = uses[&tokens];
      if (use.readers == 1 && use.has_plain_readers && use.pins == nullptr && !tokens.is_borrowed())
        tokens.borrow_from_sink(array);
    }
}

void require(job &waiting, job &awaited, uint64_t lag) {
  const bool is_near = waiting.home == awaited.home;
  waiting.conditions.push_back({is_near ? &awaited.issued : &awaited.published, lag});
  if (!is_near && std::ranges::count(awaited.watchers, waiting.home) == 0)
    awaited.watchers.push_back(waiting.home);
}

void derive_conditions(layout &whole) {
  for (node &reader : whole.nodes) {
    reader.windows.resize(reader.inputs.size() + reader.outputs.size());
    for (const node_input &in : reader.inputs)
      if (in.writer->owner != reader.owner) {
        require(*reader.owner, *in.writer->owner, buffer_of(in).whole_blocks_in(in.delay));
        require(*in.writer->owner, *reader.owner, buffer_of(in).lead_over(in.delay));
      }
  }
}

} // namespace

layout::layout(network given, const plan &chosen) : graph(std::move(given)) {
  add_actor_nodes(*this, chosen.degree);
  connect_edges(*this);
  add_tasks(*this, chosen);
  insert_transfers(*this);
  number_stages(*this, chosen);
  port_uses uses = survey_ports(*this);
  size_buffers(*this, uses);
  borrow_arrays(*this, uses); // A buffer now knows how far its readers look back.
  derive_conditions(*this);
  for (auto &[number, held] : gpus)
    held.finish_setup();
  find_parts_with_no_sink(*this);
}

} // namespace earth::dataflow::detail
