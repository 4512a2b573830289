// A user's text as pieces of C++. Whatever it holds, each piece is of the kind that is asked for.
#pragma once

#include "dataflow/graph/graph.h"

#include <functional>
#include <string_view>

namespace earth::dataflow {

// Other characters become underscores. What starts with a digit or is a keyword gets one too.
std::string identifier_for(std::string_view name);

// Identifiers joined by `::`, or the keyword of an arithmetic type.
std::string type_name_for(std::string_view name);

// On one line, so it may also stand in a comment.
std::string string_literal(std::string_view text);

// `spell_word` is given each unquoted word and the number of lists around it.
std::string literal_for(const value &given,
                        const std::function<std::string(const std::string &, int)> &spell_word);

} // namespace earth::dataflow
