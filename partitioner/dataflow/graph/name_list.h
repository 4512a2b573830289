// Several actors or edges in a message.
#pragma once

#include "graph/input_error.h"

#include <cstdint>
#include <vector>

namespace earth::dataflow {

// The names of the chosen elements. A long list loses its middle.
template <class Element>
std::string list_names(const std::vector<Element> &elements,
                       const std::vector<std::uint32_t> &chosen, std::string_view separator) {
  constexpr std::size_t most_shown = 12;
  std::string text;
  for (std::size_t i = 0; i < chosen.size(); ++i) {
    if (i > 0)
      text += separator;
    if (i + 2 == most_shown && chosen.size() > most_shown) {
      text += "(" + std::to_string(chosen.size() - i - 1) + " more)";
      i = chosen.size() - 2;
    } else {
      text += excerpt(elements[chosen[i]].name);
    }
  }
  return text;
}

} // namespace earth::dataflow
