#include "dataflow/graph/dif_values.h"

#include "graph/input_error.h"

namespace earth::dataflow::dif {

file_place scope::at(const assignment &setting) const { return {file_, setting.value_offset}; }

void scope::declare(const assignment &declared, const std::string &prefix) {
  if (index_of_.emplace(declared.key.text, flat_.size()).second)
    flat_.push_back({prefix + declared.key.text, declared.assigned});
}

void scope::pass(const assignment &argument, const scope &outer, const std::string &prefix) {
  if (outer.parameter_named_by(*argument.assigned) != nullptr)
    index_of_[argument.key.text] = outer.index_of_.at(argument.assigned->spelling);
  else
    declare({argument.key, outer.with_flat_names(at(argument), *argument.assigned)}, prefix);
}

const parameter *scope::parameter_named_by(const value &given) const {
  const auto found = index_of_.find(given.spelling);
  return given.is == value::kind::word && found != index_of_.end() ? &flat_[found->second]
                                                                   : nullptr;
}

const value *scope::preset_of(file_place place, const value &given) const {
  const parameter *named = parameter_named_by(given);
  if (named == nullptr)
    return nullptr;
  if (!named->preset)
    place.refuse("the parameter " + excerpt(given.spelling) + " has no value");
  guard_.count_values(place, named->preset->spelling.size() / sizeof(value));
  return &*named->preset;
}

const std::string &scope::single_word(file_place place, const value &given) const {
  const value *preset = preset_of(place, given);
  const value &meant = preset != nullptr ? *preset : given;
  if (meant.is == value::kind::list)
    place.refuse("expected a single value, found a list");
  return meant.spelling;
}

std::vector<std::string> scope::words(const assignment &setting) const {
  const value *preset = preset_of(at(setting), *setting.assigned);
  const value &meant = preset != nullptr ? *preset : *setting.assigned;
  if (meant.is != value::kind::list)
    return {meant.spelling};
  std::vector<std::string> result;
  for (const value &item : meant.items) {
    result.push_back(single_word(at(setting), item));
    guard_.count_values(at(setting), 1 + item.spelling.size() / sizeof(value));
  }
  return result;
}

std::vector<std::uint64_t> scope::rates(const assignment &setting) const {
  std::vector<std::uint64_t> result = parse_rates(at(setting), words(setting));
  guard_.count_values(at(setting), result.size() - 1);
  return result;
}

std::uint64_t scope::delay(const assignment &setting) const {
  return parse_count(at(setting), single_word(at(setting), *setting.assigned));
}

value scope::with_flat_names(file_place place, value given) const {
  if (const parameter *named = parameter_named_by(given)) {
    guard_.count_values(place, named->name.size() / sizeof(value));
    given.spelling = named->name;
  }
  for (value &item : given.items)
    item = with_flat_names(place, std::move(item));
  return given;
}

void scope::set_attribute(actor &who, const assignment &setting) const {
  const std::string &key = setting.key.text;
  const value &given = *setting.assigned;
  if (key == "computation") {
    if (given.is == value::kind::list)
      at(setting).refuse("expected the name of a computation, found a list");
    who.computation = given.spelling;
  } else if (key == "time" || key == "gpu_time") {
    std::vector<double> &times = key == "time" ? who.cpu_time : who.gpu_time;
    times = parse_times(at(setting), words(setting));
    guard_.count_values(at(setting), times.size());
  } else if (key == "stateful") {
    const std::string &word = single_word(at(setting), given);
    if (word != "true" && word != "false")
      at(setting).refuse("expected true or false, found " + excerpt(word));
    who.is_stateful = word == "true";
  } else {
    who.attributes.push_back({key, with_flat_names(at(setting), given)});
  }
}

} // namespace earth::dataflow::dif
