// A DIF file as it is written, before any name is looked up. Private to parse_graph.
#pragma once

#include "dataflow/graph/graph.h"
#include "graph/files.h"

namespace earth::dataflow::dif {

struct name {
  std::string text;
  std::size_t offset = 0;
};

struct assignment {
  name key;
  // Only a parameter may lack it.
  std::optional<value> assigned = std::nullopt;
  std::size_t value_offset = 0;
};

struct edge_declaration {
  name id;
  name from;
  name to;
};

struct port_declaration {
  name id;
  bool is_input = false;
  std::optional<name> node = std::nullopt;
};

// From `actor ELEMENT { KEY = value; }` or `attribute KEY { ELEMENT = value; }`.
struct element_attribute {
  name element;
  assignment setting;
};

struct connection {
  name inner_port;
  // An edge or a port.
  name outer;
};

struct refinement {
  name subgraph;
  name supernode;
  std::vector<connection> connections = {};
  std::vector<assignment> arguments = {};
};

struct definition {
  name id;
  std::optional<name> base = std::nullopt;
  std::vector<name> nodes = {};
  std::vector<edge_declaration> edges = {};
  std::vector<port_declaration> ports = {};
  std::vector<assignment> parameters = {};
  std::vector<refinement> refinements = {};
  std::vector<assignment> production = {};
  std::vector<assignment> consumption = {};
  std::vector<assignment> delay = {};
  std::vector<name> actor_blocks = {};
  std::vector<element_attribute> attributes = {};
  // A measure of the memory that a copy takes, in names and values.
  std::size_t size = 0;
};

// At least one graph. Within each, nothing is declared or assigned twice.
std::vector<definition> parse(const input_file &file);

// The graph that is called `wanted`, or if that is empty the last that no other uses, with its
// subgraphs in place. The result still needs complete_graph.
graph flatten(const input_file &file, const std::vector<definition> &definitions,
              const std::string &wanted);

} // namespace earth::dataflow::dif
