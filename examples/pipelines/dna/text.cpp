#include "text.h"

#include <cstdio>
#include <locale>

namespace dna {
namespace {

// With those that turn the direction of the text.
bool is_control(char32_t character) {
  return character < ' ' || (character >= 0x7f && character <= 0x9f) ||
         (character >= 0x2028 && character <= 0x202e) ||
         (character >= 0x2066 && character <= 0x2069);
}

std::string escaped(std::string_view text, std::string_view also) {
  const auto &utf8 =
      std::use_facet<std::codecvt<char32_t, char8_t, std::mbstate_t>>(std::locale::classic());
  const std::u8string bytes(text.begin(), text.end());
  std::string result;
  for (const char8_t *at = bytes.data(), *end = at + bytes.size(), *next = at; at != end;
       at = next) {
    std::mbstate_t state{};
    char32_t character = uint8_t{*at}, *written = nullptr;
    utf8.in(state, at, end, next, &character, &character + 1, written);
    // The facet lets surrogates through.
    const bool is_utf8 = next != at && (character < 0xd800 || character > 0xdfff);
    if (!is_utf8) {
      character = uint8_t{*at};
      next = at + 1;
    }
    if (is_utf8 && !is_control(character) &&
        also.find(static_cast<char>(*at)) == std::string_view::npos) {
      result.append(at, next);
    } else {
      char escape[16];
      std::snprintf(escape, sizeof escape, "\\u%04x", static_cast<unsigned>(character));
      result += escape;
    }
  }
  return result;
}

} // namespace

std::string for_terminal(std::string_view text) { return escaped(text, ""); }

std::string for_json(std::string_view text) { return '"' + escaped(text, "\"\\") + '"'; }

} // namespace dna
