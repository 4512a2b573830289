// Random nests are run here one instance at a time, with no isl, to find the true graph of tiles.
#include "nests.h"

#include <boost/graph/adjacency_list.hpp>
#include <boost/graph/strong_components.hpp>

#include <map>
#include <random>

namespace earth::tiling {
namespace {

constexpr long extent = 9;
constexpr int nest_count = 400;

struct element {
  char array;
  long by_i, by_j, offset;

  std::pair<char, long> at(long i, long j) const { return {array, by_i * i + by_j * j + offset}; }
  std::string text() const {
    return array + ("[" + std::to_string(by_i)) + "i + " + std::to_string(by_j) + "j + " +
           std::to_string(offset) + "]";
  }
};

struct random_statement {
  size_t guard;
  element write;
  std::vector<element> reads;
};

const std::array<std::string, 5> guards{"true", "true", "i = j", "i < j", "i > j"};

bool runs(const random_statement &which, long i, long j) {
  return std::array{true, true, i == j, i<j, i> j}[which.guard];
}

std::vector<random_statement> draw_nest(std::mt19937 &random) {
  const auto draw = [&](long least, long most) {
    return least + static_cast<long>(random() % static_cast<unsigned long>(most - least + 1));
  };
  const auto draw_element = [&] {
    const long kind = draw(0, 5);
    return element{static_cast<char>('A' + draw(0, 1)),
                   kind < 2   ? 0
                   : kind < 5 ? 1
                              : -1,
                   kind == 2 || kind == 3 ? 0 : 1, draw(-1, 1)};
  };
  std::vector<random_statement> statements(static_cast<size_t>(draw(1, 2)));
  for (random_statement &each : statements)
    each = {static_cast<size_t>(draw(0, 4)), draw_element(), {draw_element(), draw_element()}};
  return statements;
}

// `tile_of` numbers the tile of a statement's instance. Every two touches of an element, of which
// one is a write, are a dependence.
bool has_cycle(const std::vector<random_statement> &statements,
               const std::function<size_t(size_t, long, long)> &tile_of) {
  boost::adjacency_list<boost::setS> graph(1);
  std::map<std::pair<char, long>, std::vector<std::pair<size_t, bool>>> history;
  const auto touch = [&](std::pair<char, long> touched, size_t tile, bool writes) {
    for (const auto &[earlier, wrote] : history[touched])
      if ((writes || wrote) && earlier != tile)
        boost::add_edge(earlier, tile, graph);
    history[touched].emplace_back(tile, writes);
  };
  for (long i = 0; i < extent; ++i)
    for (long j = 0; j < extent; ++j)
      for (size_t index = 0; index < statements.size(); ++index) {
        if (!runs(statements[index], i, j))
          continue;
        const size_t tile = tile_of(index, i, j);
        for (const element &read : statements[index].reads)
          touch(read.at(i, j), tile, false);
        touch(statements[index].write.at(i, j), tile, true);
      }
  std::vector<size_t> component(boost::num_vertices(graph));
  return boost::strong_components(graph, component.data()) < component.size();
}

class random_nests : public nest_test {
protected:
  nest model(const std::vector<random_statement> &statements) const {
    std::vector<statement_text> texts;
    for (const random_statement &each : statements) {
      const int place = static_cast<int>(texts.size());
      texts.push_back({"S" + std::to_string(place) + "[i, j]",
                       "0 <= i, j < " + std::to_string(extent) + " and " + guards[each.guard],
                       {0, 0, place},
                       each.write.text(),
                       {each.reads[0].text(), each.reads[1].text()}});
    }
    return make_nest(texts);
  }

  static bool has_cycle_in(const tiling &tiles, const nest &code,
                           const std::vector<random_statement> &statements) {
    std::map<std::vector<long>, size_t> numbers;
    std::map<std::tuple<size_t, long, long>, size_t> tile_by_instance;
    const isl::union_map tile_of = tiles.tile_of(code).project_out_all_params();
    for (size_t index = 0; index < statements.size(); ++index)
      tile_of.intersect_domain(code.instances({index}).as_set().project_out_all_params())
          .as_map()
          .wrap()
          .foreach_point([&](const isl::point &pair) {
            const std::vector<long> both = coordinates_of(pair);
            tile_by_instance[{index, both[0], both[1]}] =
                numbers.try_emplace({both.begin() + 2, both.end()}, numbers.size()).first->second;
          });
    return has_cycle(statements, [&](size_t index, long i, long j) {
      return tile_by_instance.at({index, i, j});
    });
  }
};

TEST_F(random_nests, no_tiling_with_a_cycle_is_accepted) {
  std::mt19937 random(1);
  int cyclic = 0;
  int beyond_classic = 0;
  int repaired = 0;
  for (int number = 0; number < nest_count; ++number) {
    const std::vector<random_statement> statements = draw_nest(random);
    const nest code = model(statements);
    const isl::union_map order = find_dependences(code).all;
    const long outer = 2 + static_cast<long>(random() % 3);
    const long inner = 2 + static_cast<long>(random() % 3);
    tiling tiles;
    add_level(tiles, code, order, code.loop(0), outer, 1);
    add_level(tiles, code, order, code.loop(1), inner, 1);
    ASSERT_FALSE(has_cycle_in(tiles, code, statements)) << "nest " << number << ": " << order;

    const tiling plain{{cut_along(code.loop(0), outer), cut_along(code.loop(1), inner)}};
    const bool is_cyclic = has_cycle_in(plain, code, statements);
    const bool is_classic = falling_pairs(order, as_function(code.loop(1))).is_empty();
    cyclic += is_cyclic ? 1 : 0;
    repaired += is_cyclic && tiles.cuts() == 2 ? 1 : 0;
    beyond_classic += !is_cyclic && !is_classic && tiles.cuts() == 2 ? 1 : 0;
  }
  // Or the property would hold for want of cases.
  EXPECT_GE(cyclic, 50);
  EXPECT_GE(beyond_classic, 8);
  EXPECT_GE(repaired, 5);
}

} // namespace
} // namespace earth::tiling
