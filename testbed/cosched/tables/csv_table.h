// A table as a spreadsheet saves it. Every refusal is an input_error.
#pragma once

#include "graph/files.h"

#include <functional>
#include <vector>

namespace earth {

inline constexpr std::size_t max_csv_bytes = std::size_t{64} << 20;
inline constexpr std::size_t max_csv_cells = 5'000'000;

struct csv_row {
  // As a spreadsheet counts: from 1, and with the empty rows.
  std::size_t number = 0;
  // Without blanks at their ends. The last is not empty.
  std::vector<std::string> cells = {};

  [[nodiscard]] std::string_view at(std::size_t column) const {
    return column < cells.size() ? cells[column] : std::string_view();
  }
  [[nodiscard]] std::size_t first_filled() const;
};

// Columns count from 0 here, and from 1 in messages.
struct csv_table {
  std::string source;
  char separator = ',';
  csv_row header = {};
  // None is empty, or longer than the header.
  std::vector<csv_row> rows = {};

  [[noreturn]] void refuse(const csv_row &row, std::size_t column, std::string_view cause) const;
  // Refuses an empty cell, and one that is not UTF-8. `what` is such as "a task".
  [[nodiscard]] const std::string &name_at(const csv_row &row, std::size_t column,
                                           std::string_view what) const;
};

// `next` has no cells at the end of the file.
using header_test = std::function<bool(const csv_row &row, const csv_row &next)>;

// The separator is the one of comma, semicolon and tab by which a row passes the test; a title
// above that row is dropped. If none passes, the header is a guess, for the caller to refuse.
csv_table read_csv_table(const input_file &file, const header_test &is_header);

} // namespace earth
