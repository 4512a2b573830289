#include "dataflow/graph/sdf3_file.h"

#include "dataflow/graph/assembly.h"
#include "graph/input_error.h"
#include "graph/reading.h"

#include <algorithm>
#include <cctype>
#include <fmt/core.h>
#include <map>
#include <pugixml.hpp>
#include <set>
#include <utility>

namespace earth::dataflow {
namespace {

using pugi::xml_node;

// Writers mix the two families of names, whatever the graph's model.
xml_node sdf_or_csdf_child(xml_node parent, const std::string &suffix) {
  const xml_node plain = parent.child(("sdf" + suffix).c_str());
  return plain ? plain : parent.child(("csdf" + suffix).c_str());
}

std::vector<std::string> split_at_commas(std::string_view text) {
  std::vector<std::string> words = {std::string(take_prefix(text, text.find(',')))};
  while (!take_prefix(text, 1).empty())
    words.emplace_back(take_prefix(text, text.find(',')));
  return words;
}

bool is_gpu(xml_node processor) {
  std::string type = processor.attribute("type").value();
  std::ranges::transform(type, type.begin(), [](unsigned char c) { return std::tolower(c); });
  return type.find("gpu") != std::string::npos;
}

// The first that is marked as a default, or else the first.
xml_node processor_for(xml_node properties, bool gpu) {
  xml_node first;
  for (const xml_node processor : properties.children("processor")) {
    if (is_gpu(processor) != gpu || !processor.child("executionTime"))
      continue;
    if (processor.attribute("default").as_bool())
      return processor;
    if (!first)
      first = processor;
  }
  return first;
}

class sdf3_reader {
public:
  explicit sdf3_reader(const input_file &file) : file_(file), flow_{file.name, ""} {}

  graph read(const pugi::xml_document &document, const std::string &wanted) && {
    const xml_node root = document.document_element();
    if (std::string_view(root.name()) != "sdf3")
      at(root).refuse("expected the element <sdf3>, found " + excerpt(root.name()));
    const xml_node application = root.child("applicationGraph");
    const xml_node structure = sdf_or_csdf_child(application, "");
    if (!structure)
      at(application ? application : root)
          .refuse("expected <applicationGraph> with <sdf> or <csdf> inside");
    flow_.name = structure.attribute("name").as_string(application.attribute("name").value());
    check_encoding(at(structure), flow_.name);
    if (!wanted.empty() && wanted != flow_.name && wanted != application.attribute("name").value())
      throw input_error(file_.name, fmt::format("no graph is called {}; the file has {}",
                                                excerpt(wanted), excerpt(flow_.name)));
    for (const xml_node element : structure.children("actor"))
      add_actor(element);
    for (const xml_node element : structure.children("channel"))
      add_channel(element);
    for (const xml_node element :
         sdf_or_csdf_child(application, "Properties").children("actorProperties"))
      add_times(element);
    return std::move(flow_);
  }

private:
  struct port {
    bool is_input;
    std::uint32_t rank;
    std::vector<std::uint64_t> rates;
    bool is_connected = false;
  };

  // pugixml gives the offset of the name, after the bracket.
  [[nodiscard]] file_place at(xml_node element) const {
    return {file_, static_cast<std::size_t>(element.offset_debug() - 1)};
  }

  std::string required(xml_node element, const char *key) const {
    const pugi::xml_attribute found = element.attribute(key);
    if (!found)
      at(element).refuse(fmt::format("<{}> lacks the attribute {}", element.name(), key));
    return found.value();
  }

  [[nodiscard]] std::string name_of(xml_node element) const {
    std::string name = required(element, "name");
    check_name(at(element), name);
    return name;
  }

  [[noreturn]] void refuse_duplicate(xml_node element) const {
    at(element).refuse(
        fmt::format("the {} {} is declared twice", element.name(), excerpt(name_of(element))));
  }

  actor_index actor_in(xml_node element, const char *key) const {
    const std::string name = required(element, key);
    const auto found = actors_.find(name);
    if (found == actors_.end())
      at(element).refuse("no actor is called " + excerpt(name));
    return found->second;
  }

  void add_actor(xml_node element) {
    const actor_index who = flow_.actors.size();
    flow_.actors.push_back({name_of(element), element.attribute("type").value()});
    check_encoding(at(element), flow_.actors[who].computation);
    size_guard::check(at(element), flow_);
    if (!actors_.emplace(flow_.actors[who].name, who).second)
      refuse_duplicate(element);
    std::uint32_t rank = 0;
    for (const xml_node child : element.children("port")) {
      const std::string type = required(child, "type");
      if (type != "in" && type != "out")
        at(child).refuse("expected the port type in or out, found " + excerpt(type));
      port added{type == "in", rank++,
                 parse_rates(at(child), split_at_commas(required(child, "rate")))};
      guard_.count_values(at(child), added.rates.size());
      if (!ports_.emplace(std::pair(who, name_of(child)), std::move(added)).second)
        refuse_duplicate(child);
    }
  }

  const port &connect(xml_node channel, actor_index who, bool is_input) {
    const std::string name = required(channel, is_input ? "dstPort" : "srcPort");
    const auto found = ports_.find({who, name});
    if (found == ports_.end() || found->second.is_input != is_input)
      at(channel).refuse(fmt::format("the actor {} has no {} port {}",
                                     excerpt(flow_.actors[who].name), is_input ? "input" : "output",
                                     excerpt(name)));
    if (std::exchange(found->second.is_connected, true)) {
      if (is_input)
        at(channel).refuse(fmt::format("another channel ends at the port {} of {}", excerpt(name),
                                       excerpt(flow_.actors[who].name)));
      guard_.count_values(at(channel), found->second.rates.size());
    }
    return found->second;
  }

  void add_channel(xml_node element) {
    const std::string name = name_of(element);
    if (!channels_.insert(name).second)
      refuse_duplicate(element);
    const actor_index from = actor_in(element, "srcActor");
    const actor_index to = actor_in(element, "dstActor");
    const port &output = connect(element, from, false);
    const port &input = connect(element, to, true);
    const std::uint64_t delay =
        parse_count(at(element), element.attribute("initialTokens").as_string("0"));
    flow_.edges.push_back(
        {name, from, to, output.rates, input.rates, delay, output.rank, input.rank});
    size_guard::check(at(element), flow_);
  }

  void add_times(xml_node properties) {
    actor &who = flow_.actors[actor_in(properties, "actor")];
    for (const bool gpu : {false, true}) {
      const xml_node element = processor_for(properties, gpu).child("executionTime");
      if (!element)
        continue;
      std::vector<double> &times = gpu ? who.gpu_time : who.cpu_time;
      times = parse_times(at(element), split_at_commas(required(element, "time")));
      guard_.count_values(at(element), times.size());
    }
  }

  const input_file &file_;
  graph flow_;
  size_guard guard_;
  std::map<std::string, actor_index> actors_;
  std::map<std::pair<actor_index, std::string>, port> ports_;
  std::set<std::string> channels_;
};

} // namespace

graph parse_sdf3(const input_file &file, const std::string &name) {
  pugi::xml_document document;
  // After a conversion from another encoding, offsets would not be those of the file.
  const pugi::xml_parse_result result = document.load_buffer(
      file.text.data(), file.text.size(), pugi::parse_default, pugi::encoding_utf8);
  if (!result)
    refuse_at(file, static_cast<std::size_t>(result.offset),
              fmt::format("not well-formed XML: {}", result.description()));
  return sdf3_reader(file).read(document, name);
}

} // namespace earth::dataflow
