// Graph-level vectorization, after Lin, "A Design Framework for Mapping Dataflow Graphs onto
// Heterogeneous Multiprocessor Platforms", which has no delays and no cycles.
//
// An edge whose delay covers a whole block orders nothing within one. Without those edges, an actor
// on no cycle does all its firings at once, and each strongly connected component becomes one task.
// A task for each small group of a loop's firings would be as many tasks as tokens, with next to
// nothing to overlap. Linear in the size of the graph.
#include "dataflow/vectorize.h"

#include "dataflow/graph/analysis.h"
#include "graph/input_error.h"

#include <bit>
#include <boost/graph/adjacency_list.hpp>
#include <boost/graph/strong_components.hpp>
#include <fmt/format.h>

namespace earth::dataflow {
namespace {

std::uint64_t block_tokens(const application &given, const edge &link, std::uint64_t degree) {
  std::uint64_t tokens = 0;
  if (__builtin_mul_overflow(tokens_per_iteration(link, given.repetitions), degree, &tokens) ||
      tokens > max_block_tokens || link.delay > max_block_tokens - tokens)
    throw input_error(
        given.flow.source, "edge " + excerpt(link.name),
        fmt::format("at degree {} it would hold more than {} tokens", degree, max_block_tokens));
  return tokens;
}

// Tarjan's algorithm numbers a component after all that it reaches. Against the edges, those are
// the ones that it needs.
std::vector<task_index> find_tasks(const graph &flow, const std::vector<std::uint64_t> &lags) {
  boost::adjacency_list<> needs(flow.actors.size());
  for (edge_index index = 0; index < flow.edges.size(); ++index)
    if (lags[index] == 0)
      boost::add_edge(flow.edges[index].to, flow.edges[index].from, needs);
  std::vector<task_index> component(flow.actors.size());
  boost::strong_components(needs, component.data());
  return component;
}

void renumber_depth_first(const graph &flow, const std::vector<std::uint64_t> &lags,
                          std::vector<task_index> &task_of) {
  const task_index count = std::ranges::max(task_of) + 1;
  std::vector<std::vector<task_index>> successors(count);
  std::vector<std::size_t> waiting(count);
  for (edge_index index = flow.edges.size(); index-- > 0;)
    if (const task_index from = task_of[flow.edges[index].from], to = task_of[flow.edges[index].to];
        lags[index] == 0 && from != to) {
      successors[from].push_back(to);
      ++waiting[to];
    }
  std::vector<task_index> ready, number(count);
  for (task_index task = count; task-- > 0;)
    if (waiting[task] == 0)
      ready.push_back(task);
  for (task_index next = 0; !ready.empty(); ++next) {
    const task_index task = ready.back();
    ready.pop_back();
    number[task] = next;
    for (const task_index later : successors[task])
      if (--waiting[later] == 0)
        ready.push_back(later);
  }
  for (task_index &task : task_of)
    task = number[task];
}

std::string list_actors(const graph &flow, const std::vector<actor_index> &actors) {
  constexpr std::size_t most_named = 6;
  std::string text;
  for (std::size_t index = 0; index < std::min(actors.size(), most_named); ++index)
    text += (index == 0 ? "" : ", ") + excerpt(flow.actors[actors[index]].name);
  if (actors.size() > most_named)
    text += fmt::format(" and {} more", actors.size() - most_named);
  return text;
}

// Each names the loop's edge that comes nearest to holding a block.
void note_feedback(const application &given, task_graph &result) {
  const auto share = [&](const edge *link) {
    return link == nullptr
               ? -1
               : static_cast<double>(link->delay) /
                     static_cast<double>(tokens_per_iteration(*link, given.repetitions));
  };
  std::vector<const edge *> fullest(result.tasks.size());
  for (const edge &link : given.flow.edges)
    if (const task_index task = result.task_of_actor[link.from];
        !link.is_self_loop() && task == result.task_of_actor[link.to] &&
        link.delay < block_tokens(given, link, result.degree) &&
        share(&link) > share(fullest[task]))
      fullest[task] = &link;
  for (task_index task = 0; task < fullest.size(); ++task)
    if (const edge *link = fullest[task])
      result.notes.push_back(fmt::format(
          "feedback limits grouping: {} take turns on one core, since edge {} has a delay of {} "
          "where a block has {} tokens",
          list_actors(given.flow, result.tasks[task].actors), excerpt(link->name), link->delay,
          block_tokens(given, *link, result.degree)));
}

void note_state(const graph &flow, task_graph &result) {
  std::vector<actor_index> stateful;
  for (actor_index index = 0; index < flow.actors.size(); ++index)
    if (flow.actors[index].is_stateful)
      stateful.push_back(index);
  if (!stateful.empty())
    result.notes.push_back(
        fmt::format("state limits grouping: the firings of {} run in order, so not on a GPU",
                    list_actors(flow, stateful)));
}

} // namespace

task_graph vectorize(const application &given, std::uint64_t degree) {
  const graph &flow = given.flow;
  std::vector<std::uint64_t> lags;
  lags.reserve(flow.edges.size());
  for (const edge &link : flow.edges)
    lags.push_back(link.delay / block_tokens(given, link, degree));

  task_graph result{.degree = degree, .task_of_actor = find_tasks(flow, lags)};
  renumber_depth_first(flow, lags, result.task_of_actor);
  result.tasks.resize(std::ranges::max(result.task_of_actor) + 1);
  for (actor_index index = 0; index < flow.actors.size(); ++index) {
    vectorized_task &task = result.tasks[result.task_of_actor[index]];
    task.actors.push_back(index);
    task.is_data_parallel = task.actors.size() == 1 && !flow.actors[index].is_stateful &&
                            flow.actors[index].phases == 1;
  }
  for (edge_index index = 0; index < flow.edges.size(); ++index)
    if (const task_index from = result.task_of_actor[flow.edges[index].from],
        to = result.task_of_actor[flow.edges[index].to];
        from != to)
      result.edges.push_back({index, from, to, lags[index]});
  note_feedback(given, result);
  note_state(flow, result);
  return result;
}

std::uint64_t degree_for_blocks_of(const application &given, std::uint64_t tokens) {
  std::uint64_t busiest = 1;
  for (const edge &link : given.flow.edges)
    busiest = std::max(busiest, tokens_per_iteration(link, given.repetitions));
  return std::max<std::uint64_t>(std::bit_floor(tokens / busiest), 1);
}

std::string name_of_task(const graph &flow, const vectorized_task &task) {
  const std::string &first = flow.actors[task.actors.front()].name;
  return task.actors.size() == 1 ? first
                                 : fmt::format("{} and {} more", first, task.actors.size() - 1);
}

} // namespace earth::dataflow
