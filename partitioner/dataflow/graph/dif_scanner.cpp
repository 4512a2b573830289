#include "dataflow/graph/dif_scanner.h"

#include "graph/input_error.h"
#include "graph/input_limits.h"
#include "graph/reading.h"

#include <algorithm>
#include <charconv>
#include <fmt/core.h>

namespace earth::dataflow::dif {
namespace {

constexpr std::string_view no_break_space = "\u00a0";

bool starts_with_curly_quote(std::string_view text) {
  return text.starts_with("\u201c") || text.starts_with("\u201d");
}

value::kind kind_of(std::string_view word) {
  if (word == "true" || word == "false")
    return value::kind::truth;
  word.remove_prefix(word.starts_with('-') || word.starts_with('+') ? 1 : 0);
  // std::from_chars would also take "inf" and "nan".
  if (word.find_first_of("0123456789.") != 0)
    return value::kind::word;
  if (word.find_first_not_of("0123456789") == std::string_view::npos)
    return value::kind::integer;
  double number = 0;
  return std::from_chars(word.begin(), word.end(), number).ptr == word.end() ? value::kind::real
                                                                             : value::kind::word;
}

// Any other backslash is kept, as in a Windows path.
std::optional<char> escaped_by(std::string_view text) {
  constexpr std::string_view letters = "\"\\nrt";
  constexpr std::string_view meanings = "\"\\\n\r\t";
  if (text.size() < 2 || text[0] != '\\' || letters.find(text[1]) == std::string_view::npos)
    return std::nullopt;
  return meanings[letters.find(text[1])];
}

} // namespace

scanner::scanner(const input_file &file) : file_(file), rest_(content_of(file)) { advance(0); }

void scanner::advance(std::size_t length) {
  rest_.remove_prefix(length);
  for (;;) {
    take_prefix(rest_, rest_.find_first_not_of(" \t\r\n\f\v"));
    if (rest_.starts_with(no_break_space)) {
      rest_.remove_prefix(no_break_space.size());
    } else if (rest_.starts_with("//")) {
      take_prefix(rest_, rest_.find_first_of("\r\n"));
    } else if (rest_.starts_with("/*")) {
      const std::size_t end = rest_.find("*/", 2);
      if (end == std::string_view::npos)
        here().refuse("this comment is never closed");
      rest_.remove_prefix(end + 2);
    } else {
      return;
    }
  }
}

void scanner::count(std::size_t bytes) {
  const std::size_t size = 1 + bytes / sizeof(value);
  size_read_ += size;
  guard_.count_values(here(), size);
}

std::string_view scanner::next_word(bool is_value) const {
  const std::string_view marks = is_value ? "{}[](),;=\"" : "{}[](),;=\":";
  std::size_t length = 0;
  for (; length < rest_.size(); ++length) {
    const std::string_view tail = rest_.substr(length);
    if (length > 0 && is_value && tail.starts_with("://")) {
      length += 2;
      continue;
    }
    if (static_cast<unsigned char>(tail[0]) <= ' ' || marks.find(tail[0]) != marks.npos ||
        tail.starts_with("//") || tail.starts_with("/*") || tail.starts_with(no_break_space) ||
        starts_with_curly_quote(tail))
      break;
  }
  return rest_.substr(0, length);
}

void scanner::refuse_next(std::string_view expected) const {
  const std::string_view word = next_word(false);
  std::string found = excerpt(word.empty() ? rest_.substr(0, 1) : word);
  if (is_at_end())
    found = "the end of the file";
  else if (is_at('"'))
    found = "a string";
  else if (starts_with_curly_quote(rest_))
    found = "a curly quotation mark";
  here().refuse(fmt::format("expected {}, found {}", expected, found));
}

bool scanner::accept(char mark) {
  if (!is_at(mark))
    return false;
  advance(1);
  return true;
}

void scanner::expect(char mark) {
  if (!accept(mark))
    refuse_next(fmt::format("\"{}\"", mark));
}

std::string scanner::read_quoted() {
  std::string text;
  std::size_t at = 1;
  for (; !rest_.substr(at).starts_with('"'); ++at) {
    if (at == rest_.size() || rest_[at] == '\n' || rest_[at] == '\r' || rest_[at] == '\0')
      here().refuse("this string is not closed on its line");
    const std::optional<char> meaning = escaped_by(rest_.substr(at));
    text += meaning.value_or(rest_[at]);
    at += meaning ? 1 : 0;
  }
  check_encoding(here(), text);
  advance(at + 1);
  return text;
}

name scanner::read_name(std::string_view expected) {
  name read{std::string(next_word(false)), offset()};
  if (is_at('"'))
    read.text = read_quoted();
  else if (read.text.empty())
    refuse_next(expected);
  else
    advance(read.text.size());
  check_name({file_, read.offset}, read.text);
  count(read.text.size());
  return read;
}

value scanner::read_list(char closer, std::size_t depth) {
  if (depth == max_nesting)
    here().refuse(fmt::format("lists are nested deeper than the limit of {}", max_nesting));
  count(0);
  advance(1);
  std::vector<value> rows = {{value::kind::list}};
  while (!accept(closer)) {
    rows.back().items.push_back(read_value(depth + 1));
    if (closer == ']' && accept(';')) {
      if (!is_at(closer))
        rows.push_back({value::kind::list});
    } else if (!accept(',') && !is_at(closer)) {
      refuse_next(fmt::format(R"("," or "{}")", closer));
    }
  }
  return rows.size() == 1 ? std::move(rows[0]) : value{value::kind::list, "", std::move(rows)};
}

value scanner::read_value(std::size_t depth) {
  for (const std::string_view brackets : {"[]", "{}", "()"})
    if (is_at(brackets[0]))
      return read_list(brackets[1], depth);
  value read{value::kind::text};
  if (is_at('"')) {
    read.spelling = read_quoted();
    while (accept('+')) {
      if (!is_at('"'))
        refuse_next("a string");
      read.spelling += read_quoted();
    }
  } else {
    const std::string_view word = next_word(true);
    if (word.empty())
      refuse_next("a value");
    check_encoding(here(), word);
    read = {kind_of(word), std::string(word)};
    advance(word.size());
  }
  count(read.spelling.size());
  return read;
}

void scanner::skip_type() {
  do {
    if (!accept('(') && !accept('[') && !accept('{')) {
      read_name("a type or a range");
      continue;
    }
    do
      read_name("a number");
    while (accept(','));
    if (!accept(')') && !accept(']') && !accept('}'))
      refuse_next("the end of the range");
  } while (accept('+'));
}

} // namespace earth::dataflow::dif
