// The words, values and punctuation of DIF. The parser says what it expects, since `01` may be a
// name and a colon may be part of an address.
#pragma once

#include "dataflow/graph/assembly.h"
#include "dataflow/graph/dif_syntax.h"

namespace earth::dataflow::dif {

class scanner {
public:
  explicit scanner(const input_file &file);

  [[nodiscard]] bool is_at_end() const { return rest_.empty(); }
  [[nodiscard]] bool is_at(char mark) const { return rest_.starts_with(mark); }
  // Of what comes next.
  [[nodiscard]] std::size_t offset() const { return file_.text.size() - rest_.size(); }
  // Names and values so far. A long one counts as several.
  [[nodiscard]] std::size_t size_read() const { return size_read_; }

  bool accept(char mark);
  void expect(char mark);
  // `expected` is for the message, such as "a node's name".
  name read_name(std::string_view expected);
  value read_value(std::size_t depth = 0);
  // Passes over a parameter's or an attribute's type, or a range such as (0, 1] + {2}.
  void skip_type();

  [[noreturn]] void refuse_next(std::string_view expected) const;

private:
  [[nodiscard]] file_place here() const { return {file_, offset()}; }
  [[nodiscard]] std::string_view next_word(bool is_value) const;
  void advance(std::size_t length);
  void count(std::size_t bytes);
  std::string read_quoted();
  value read_list(char closer, std::size_t depth);

  const input_file &file_;
  // It never starts with a blank or a comment.
  std::string_view rest_;
  std::size_t size_read_ = 0;
  size_guard guard_;
};

} // namespace earth::dataflow::dif
