#include "dataflow/codegen/cxx_text.h"

#include <algorithm>
#include <cmath>
#include <fmt/format.h>

namespace earth::dataflow {
namespace {

constexpr std::string_view arithmetic_types = " bool char double float int long short unsigned ";

// With the macros in lower case that compilers and the C library define.
constexpr std::string_view other_reserved_words =
    " alignas alignof and and_eq asm assert auto bitand bitor break case catch char16_t char32_t"
    " char8_t class co_await co_return co_yield compl concept const const_cast consteval constexpr"
    " constinit continue decltype default delete do dynamic_cast earth else enum errno explicit"
    " export extern false for friend goto if inline linux mutable namespace new noexcept not not_eq"
    " nullptr operator or or_eq private protected public register reinterpret_cast requires return"
    " signed sizeof static static_assert static_cast std stderr stdin stdout struct switch template"
    " this thread_local throw true try typedef typeid typename typeof union unix using virtual void"
    " volatile wchar_t while xor xor_eq ";

bool is_among(std::string_view words, std::string_view word) {
  return word.find(' ') == word.npos && words.find(fmt::format(" {} ", word)) != words.npos;
}

bool is_digit(char letter) { return letter >= '0' && letter <= '9'; }

std::string number_literal(const value &given) {
  std::string_view digits = given.spelling;
  const bool is_negative = digits.starts_with('-');
  if (is_negative || digits.starts_with('+'))
    digits.remove_prefix(1);
  if (given.is == value::kind::integer && std::ranges::all_of(digits, is_digit)) {
    // A leading zero would make it octal.
    digits.remove_prefix(std::min(digits.find_first_not_of('0'), digits.size() - 1));
    return fmt::format("{}{}", is_negative ? "-" : "", digits);
  }
  const double number = std::strtod(given.spelling.c_str(), nullptr);
  return std::isfinite(number) ? fmt::format("{:#}", number) : string_literal(given.spelling);
}

std::string spell(const value &given, int depth,
                  const std::function<std::string(const std::string &, int)> &spell_word) {
  switch (given.is) {
  case value::kind::integer:
  case value::kind::real:
    return number_literal(given);
  case value::kind::truth:
    return given.spelling.starts_with('t') || given.spelling.starts_with('T') ? "true" : "false";
  case value::kind::text:
    return string_literal(given.spelling);
  case value::kind::word:
    return spell_word(given.spelling, depth);
  case value::kind::list:
    break;
  }
  std::vector<std::string> items;
  items.reserve(given.items.size());
  for (const value &item : given.items)
    items.push_back(spell(item, depth + 1, spell_word));
  return fmt::format("{{{}}}", fmt::join(items, ", "));
}

} // namespace

std::string identifier_for(std::string_view name) {
  std::string result;
  for (const char letter : name) {
    const bool is_plain =
        is_digit(letter) || (letter >= 'a' && letter <= 'z') || (letter >= 'A' && letter <= 'Z');
    // Names with two underscores in a row, or one in front, are the compiler's.
    if (is_plain || !result.ends_with('_'))
      result += is_plain ? letter : '_';
  }
  if (result.empty() || is_digit(result.front()) || result.front() == '_')
    result.insert(0, result.starts_with('_') ? "x" : "x_");
  if (is_among(arithmetic_types, result) || is_among(other_reserved_words, result))
    result += '_';
  return result;
}

std::string type_name_for(std::string_view name) {
  if (is_among(arithmetic_types, name))
    return std::string(name);
  if (name.starts_with("::"))
    name.remove_prefix(2);
  std::string result;
  for (std::size_t end = 0; (end = name.find("::")) != name.npos; name.remove_prefix(end + 2)) {
    const std::string_view scope = name.substr(0, end);
    result +=
        "::" + (scope == "std" || scope == "earth" ? std::string(scope) : identifier_for(scope));
  }
  return result + "::" + identifier_for(name);
}

std::string string_literal(std::string_view text) {
  std::string result = "\"";
  for (const unsigned char letter : text)
    if (letter == '"' || letter == '\\' || letter == '?')
      result += {'\\', static_cast<char>(letter)};
    else if (letter < ' ' || letter > '~')
      result += fmt::format("\\{:03o}", letter);
    else
      result += static_cast<char>(letter);
  return result + '"';
}

std::string literal_for(const value &given,
                        const std::function<std::string(const std::string &, int)> &spell_word) {
  return spell(given, 0, spell_word);
}

} // namespace earth::dataflow
