// Recursive descent over the grammar in docs/dataflow-graphs.md.
#include "dataflow/graph/dif_scanner.h"
#include "graph/input_error.h"

#include <fmt/core.h>
#include <set>
#include <tuple>

namespace earth::dataflow::dif {
namespace {

class graph_parser {
public:
  graph_parser(const input_file &file, scanner &input) : file_(file), input_(input) {}

  definition parse() && {
    const std::size_t size_before = input_.size_read();
    const name model = input_.read_name("a graph, such as sdf NAME { ... }");
    // Its lists would be misread as phases.
    if (model.text == "mdsdf")
      refuse(model, "multidimensional dataflow is not supported");
    graph_.id = input_.read_name("the graph's name");
    input_.expect('{');
    while (!input_.accept('}'))
      parse_block(input_.read_name(R"(a block or "}")"));
    input_.accept(';');
    graph_.size = input_.size_read() - size_before;
    return std::move(graph_);
  }

private:
  [[noreturn]] void refuse(const name &culprit, std::string_view cause) const {
    file_place{file_, culprit.offset}.refuse(cause);
  }

  // `what` is such as "the node" or "the delay of".
  void claim(const std::string &what, const name &subject, const std::string &owner = {}) {
    if (!claimed_.emplace(what, subject.text, owner).second)
      refuse(subject, fmt::format("{} {}{} is given twice", what, excerpt(subject.text),
                                  owner.empty() ? "" : " of " + excerpt(owner)));
  }

  template <class Statement> void parse_statements(Statement parse_statement) {
    input_.expect('{');
    while (!input_.accept('}')) {
      parse_statement();
      input_.expect(';');
    }
    input_.accept(';');
  }

  template <class Item> void parse_items(Item parse_item) {
    input_.expect('=');
    if (input_.is_at(';'))
      return;
    do
      parse_item();
    while (input_.accept(','));
  }

  void parse_block(const name &keyword) {
    const std::string &word = keyword.text;
    if (word == "topology")
      parse_statements([&] { parse_topology(); });
    else if (word == "production")
      parse_rates(word, graph_.production);
    else if (word == "consumption")
      parse_rates(word, graph_.consumption);
    else if (word == "delay")
      parse_rates(word, graph_.delay);
    else if (word == "actor")
      parse_actor();
    else if (word == "attribute")
      parse_attribute(input_.read_name("the attribute's name"));
    else if (word == "parameter")
      parse_statements([&] { parse_parameter(); });
    else if (word == "interface")
      parse_statements([&] { parse_interface(); });
    else if (word == "refinement")
      parse_refinement();
    else if (word == "basedon")
      parse_statements([&] { parse_base(); });
    else
      refuse(keyword, "expected topology, production, consumption, delay, actor, attribute, "
                      "parameter, interface, refinement or basedon, found " +
                          excerpt(word));
  }

  // Whether it is the first.
  bool read_one_of(const char *first, const char *second) {
    const std::string expected = fmt::format("{} or {}", first, second);
    const name keyword = input_.read_name(expected);
    if (keyword.text != first && keyword.text != second)
      refuse(keyword, fmt::format("expected {}, found {}", expected, excerpt(keyword.text)));
    return keyword.text == first;
  }

  void parse_topology() {
    if (read_one_of("nodes", "edges"))
      parse_items([&] {
        graph_.nodes.push_back(input_.read_name("a node's name"));
        claim("the node", graph_.nodes.back());
      });
    else
      parse_items([&] { parse_edge(); });
  }

  void parse_edge() {
    edge_declaration &link = graph_.edges.emplace_back();
    link.id = input_.read_name("an edge's name");
    claim("the edge", link.id);
    input_.expect('(');
    link.from = input_.read_name("a node's name");
    input_.expect(',');
    link.to = input_.read_name("a node's name");
    input_.expect(')');
  }

  void parse_interface() {
    const bool is_input = read_one_of("inputs", "outputs");
    parse_items([&] {
      port_declaration port{input_.read_name("a port's name"), is_input};
      claim("the port", port.id);
      if (input_.accept(':'))
        port.node = input_.read_name("a node's name");
      graph_.ports.push_back(std::move(port));
    });
  }

  // From the equals sign on. Values with commas between them are a list.
  assignment parse_assignment(name key) {
    input_.expect('=');
    const std::size_t offset = input_.offset();
    std::vector<value> items;
    do
      items.push_back(input_.read_value());
    while (input_.accept(','));
    return {std::move(key),
            items.size() == 1 ? std::move(items[0])
                              : value{value::kind::list, "", std::move(items)},
            offset};
  }

  void parse_rates(const std::string &block, std::vector<assignment> &rates) {
    parse_statements([&] {
      rates.push_back(parse_assignment(input_.read_name(R"(an edge's name or "}")")));
      claim("the " + block + " of", rates.back().key);
    });
  }

  void parse_actor() {
    const name node = input_.read_name("the actor's name");
    graph_.actor_blocks.push_back(node);
    parse_statements([&] {
      const name key = input_.read_name(R"(an attribute's name or "}")");
      claim("the attribute", key, node.text);
      if (input_.accept(':'))
        input_.skip_type();
      graph_.attributes.push_back({node, parse_assignment(key)});
    });
  }

  void parse_attribute(const name &key) {
    parse_statements([&] {
      // With no element, it describes the graph.
      if (input_.is_at('=')) {
        parse_assignment(key);
        return;
      }
      const name element = input_.read_name(R"(an element's name or "}")");
      claim("the attribute", {key.text, element.offset}, element.text);
      graph_.attributes.push_back({element, parse_assignment(key)});
    });
  }

  void parse_parameter() {
    const name key = input_.read_name(R"(a parameter's name or "}")");
    claim("the parameter", key);
    if (input_.accept(':'))
      input_.skip_type();
    graph_.parameters.push_back(input_.is_at('=') ? parse_assignment(key) : assignment{key});
  }

  void parse_refinement() {
    std::optional<refinement> read;
    parse_statements([&] {
      const name left = input_.read_name(read ? "a port or a parameter" : "the subgraph's name");
      if (!read) {
        input_.expect('=');
        read = {left, input_.read_name("a node's name")};
        claim("the refinement of", read->supernode);
      } else if (input_.accept(':')) {
        read->connections.push_back({left, input_.read_name("an edge or a port")});
      } else {
        claim("the parameter", left, read->supernode.text);
        read->arguments.push_back(parse_assignment(left));
      }
    });
    if (read)
      graph_.refinements.push_back(std::move(*read));
  }

  void parse_base() {
    const name base = input_.read_name("a graph's name");
    if (graph_.base)
      refuse(base, "a graph can be based on only one other");
    graph_.base = base;
  }

  const input_file &file_;
  scanner &input_;
  definition graph_;
  std::set<std::tuple<std::string, std::string, std::string>> claimed_;
};

} // namespace

std::vector<definition> parse(const input_file &file) {
  scanner input(file);
  std::vector<definition> definitions;
  do
    definitions.push_back(graph_parser(file, input).parse());
  while (!input.is_at_end());
  return definitions;
}

} // namespace earth::dataflow::dif
