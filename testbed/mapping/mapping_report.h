// What `earth map` prints.
#pragma once

#include "graph/ddg.h"
#include "schedule/mapping/mapping.h"

namespace earth {

struct mapped_graph {
  std::string file;
  std::string_view scheduler;
  // Its nodes are the problem's tasks.
  const ddg &graph;
  const mapping::problem &given;
  const mapping::schedule &result;
};

std::string format_mapping_for_people(const mapped_graph &subject);
std::string format_mapping_json(const mapped_graph &subject);
std::string format_mapping_page(const mapped_graph &subject);

} // namespace earth
