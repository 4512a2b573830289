#include "dataflow/graph/assembly.h"

#include "dataflow/graph/limits.h"
#include "graph/input_error.h"
#include "graph/json_text.h"
#include "graph/reading.h"

#include <algorithm>
#include <charconv>
#include <cmath>
#include <fmt/core.h>
#include <map>
#include <unordered_set>

namespace earth::dataflow {
namespace {

std::string_view trimmed(std::string_view word) {
  take_prefix(word, word.find_first_not_of(" \t\r\n"));
  return word.substr(0, word.find_last_not_of(" \t\r\n") + 1);
}

// std::from_chars takes no plus sign.
std::string_view digits_of(std::string_view word) {
  word = trimmed(word);
  return word.substr(word.starts_with('+') ? 1 : 0);
}

double parse_time(file_place place, std::string_view word) {
  const std::string_view digits = digits_of(word);
  double time = 0;
  const auto [stop, error] = std::from_chars(digits.begin(), digits.end(), time);
  if (error != std::errc() || stop != digits.end() || std::isnan(time))
    place.refuse("expected a time such as 12 or 0.5, found " + excerpt(word));
  if (const auto fault = fault_of_cost(time, digits.substr(0, 30)))
    place.refuse(*fault);
  return time;
}

template <class T>
std::vector<T> parse_phases(file_place place, const std::vector<std::string> &words,
                            T (*parse)(file_place, std::string_view)) {
  std::vector<T> phases;
  for (std::string_view word : words) {
    std::uint64_t count = 1;
    if (const std::size_t star = word.find('*'); star != std::string_view::npos) {
      count = parse_count(place, word.substr(0, star));
      word.remove_prefix(star + 1);
    }
    if (count > max_phases - phases.size())
      place.refuse(fmt::format("more phases than the limit of {}", max_phases));
    phases.insert(phases.end(), count, parse(place, word));
  }
  if (phases.empty())
    place.refuse("the list of phases is empty");
  return phases;
}

bool adds_up_within_limit(const std::vector<std::uint64_t> &rates) {
  return std::accumulate(rates.begin(), rates.end(), __uint128_t{0}) <= max_count;
}

// Calls `visit` with each list of rates or times, and its actor.
template <class Visit> void for_each_list(graph &flow, Visit visit) {
  for (actor &who : flow.actors)
    for (std::vector<double> *times : {&who.cpu_time, &who.gpu_time})
      if (!times->empty())
        visit(who, *times);
  for (edge &link : flow.edges) {
    visit(flow.actors[link.from], link.production);
    visit(flow.actors[link.to], link.consumption);
  }
}

void align_phases(graph &flow) {
  for_each_list(flow, [&](actor &who, const auto &list) {
    const std::size_t phases = std::lcm<std::size_t>(who.phases, list.size());
    if (phases > max_phases)
      throw input_error(flow.source, "actor " + excerpt(who.name),
                        fmt::format("its lists repeat only after {} phases, and the limit is {}",
                                    phases, max_phases));
    who.phases = phases;
  });
  std::size_t values = 0;
  for_each_list(flow, [&](const actor &who, auto &list) {
    values += who.phases;
    if (values > max_values)
      throw input_error(flow.source, "actor " + excerpt(who.name),
                        fmt::format("more rates and times than the limit of {}", max_values));
    const std::size_t period = list.size();
    list.resize(who.phases);
    for (std::size_t phase = period; phase < list.size(); ++phase)
      list[phase] = list[phase - period];
  });
  for (const edge &link : flow.edges)
    if (!adds_up_within_limit(link.production) || !adds_up_within_limit(link.consumption))
      throw input_error(flow.source, "edge " + excerpt(link.name),
                        fmt::format("its rates overflow: they add up to more than {}", max_count));
}

void number_ports(graph &flow, actor_index edge::*end, std::uint32_t edge::*port) {
  std::map<std::pair<actor_index, std::uint32_t>, std::vector<edge *>> edges_at;
  for (edge &link : flow.edges) {
    if (!link.is_self_loop())
      edges_at[{link.*end, link.*port}].push_back(&link);
    link.*port = 0;
  }
  std::vector<std::uint32_t> ports(flow.actors.size());
  for (const auto &[place, sharing] : edges_at) {
    for (edge *link : sharing) {
      link->*port = ports[place.first];
      if (link->production != sharing[0]->production)
        throw input_error(flow.source, "edge " + excerpt(link->name),
                          fmt::format("it shares a port with {}, but not its production",
                                      excerpt(sharing[0]->name)));
    }
    ++ports[place.first];
  }
}

// The readers check the names that a file spells; those of subgraphs are made up.
template <class Element>
void check_unique(const graph &flow, const std::vector<Element> &elements, const char *kind) {
  std::unordered_set<std::string_view> names;
  for (const Element &element : elements)
    if (!names.insert(element.name).second)
      throw input_error(flow.source, kind + (" " + excerpt(element.name)),
                        "two have this name once the subgraphs are flattened");
}

} // namespace

void file_place::refuse(std::string_view cause) const { refuse_at(file, offset, cause); }

void check_encoding(file_place place, std::string_view text) {
  const auto is_ascii = [](unsigned char byte) { return byte < 0x80; };
  if (!std::ranges::all_of(text, is_ascii) && !is_utf8(text))
    place.refuse("not UTF-8 text: save the file as UTF-8");
}

void check_name(file_place place, std::string_view name) {
  if (name.empty())
    place.refuse("the name is empty");
  if (name.size() > max_name_bytes)
    place.refuse(fmt::format("the name {} is longer than the limit of {} bytes", excerpt(name),
                             max_name_bytes));
  check_encoding(place, name);
}

std::uint64_t parse_count(file_place place, std::string_view word) {
  const std::string_view digits = digits_of(word);
  std::uint64_t count = 0;
  const auto [stop, error] = std::from_chars(digits.begin(), digits.end(), count);
  if (error == std::errc::result_out_of_range || count > max_count)
    place.refuse(fmt::format("the number {} overflows: the limit is {}", excerpt(word), max_count));
  if (error != std::errc() || stop != digits.end())
    place.refuse("expected a whole number, 0 or more, found " + excerpt(word));
  return count;
}

std::vector<std::uint64_t> parse_rates(file_place place, const std::vector<std::string> &words) {
  std::vector<std::uint64_t> rates = parse_phases(place, words, parse_count);
  if (std::ranges::max(rates) == 0)
    place.refuse("the rate is 0 in every phase");
  return rates;
}

std::vector<double> parse_times(file_place place, const std::vector<std::string> &words) {
  return parse_phases(place, words, parse_time);
}

void size_guard::count_values(file_place place, std::size_t count) {
  values_ += count;
  if (values_ > max_values)
    place.refuse(fmt::format("more names and values than the limit of {}", max_values));
}

void size_guard::check(file_place place, const graph &flow) {
  if (flow.actors.size() > max_actors)
    place.refuse(fmt::format("more actors than the limit of {}", max_actors));
  if (flow.edges.size() > max_edges)
    place.refuse(fmt::format("more edges than the limit of {}", max_edges));
}

void complete_graph(graph &flow) {
  if (flow.actors.empty())
    throw input_error(flow.source, "graph " + excerpt(flow.name), "it has no actors");
  check_unique(flow, flow.actors, "actor");
  check_unique(flow, flow.edges, "edge");
  check_unique(flow, flow.parameters, "parameter");
  align_phases(flow);
  number_ports(flow, &edge::from, &edge::from_port);
  number_ports(flow, &edge::to, &edge::to_port);
  for (const edge &link : flow.edges)
    if (link.is_self_loop())
      flow.actors[link.from].is_stateful = true;
}

} // namespace earth::dataflow
