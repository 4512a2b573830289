// Keeps users' text as text. Control characters become \uXXXX, and so does a byte that is not
// UTF-8, which is taken for Latin-1.
#pragma once

#include <string>

namespace dna {

std::string for_terminal(std::string_view text);
// With its quotes.
std::string for_json(std::string_view text);

} // namespace dna
