// How a mapping is shown to people.
#pragma once

#include "schedule/mapping/mapping.h"
#include "testbed/experiments/render/gantt_chart.h"

#include <span>

namespace earth {

// A lane for each unit in use, and one for the bus. `names` are the tasks'.
gantt_chart chart_mapping(const mapping::problem &given, const mapping::schedule &result,
                          std::span<const std::string> names);

} // namespace earth
