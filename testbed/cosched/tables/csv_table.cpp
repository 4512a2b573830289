#include "testbed/cosched/tables/csv_table.h"

#include "graph/input_error.h"
#include "graph/reading.h"

#include <algorithm>
#include <boost/locale/encoding_utf.hpp>
#include <csv.h>
#include <fmt/core.h>
#include <optional>

namespace earth {
namespace {

constexpr std::size_t most_title_rows = 20;
// A row with more might be a task that sorting has moved above the header.
constexpr std::ptrdiff_t most_title_cells = 2;

std::string place_of(std::size_t row, std::size_t column) {
  return fmt::format("row {}, column {}", row, column + 1);
}

std::string_view trimmed(std::string_view text) {
  constexpr std::string_view blanks = " \t\r\n";
  take_prefix(text, text.find_first_not_of(blanks));
  return text.substr(0, text.find_last_not_of(blanks) + 1);
}

// Collects the rows that are not empty. libcsv's callbacks must not throw, so a fault is kept.
class row_splitter {
public:
  row_splitter(std::string_view text, char separator, std::size_t enough_rows) {
    constexpr std::size_t chunk_bytes = 4096;
    csv_parser parser{};
    csv_init(&parser, CSV_STRICT | CSV_STRICT_FINI | CSV_REPALL_NL);
    csv_set_delim(&parser, separator);
    csv_set_blk_size(&parser, std::size_t{1} << 20);
    while (!text.empty() && !fault && rows.size() < enough_rows) {
      const std::string_view chunk = take_prefix(text, chunk_bytes);
      if (csv_parse(&parser, chunk.data(), chunk.size(), add_cell, end_row, this) < chunk.size())
        fail("a stray quotation mark; put the whole cell in quotes, and double those inside it");
      else if (cell_count_ > max_csv_cells)
        fail(fmt::format("the table is above the limit of {} cells", max_csv_cells));
    }
    if (text.empty() && !fault && csv_fini(&parser, add_cell, end_row, this) != 0)
      fail("the quotation mark that opens this cell is never closed");
    csv_free(&parser);
  }

  std::vector<csv_row> rows;
  // With its place.
  std::optional<std::string> fault;

private:
  void fail(std::string_view cause) {
    fault = fmt::format("{}: {}", place_of(row_.number, column_), cause);
  }

  static void add_cell(void *bytes, std::size_t size, void *self) {
    auto &splitter = *static_cast<row_splitter *>(self);
    const std::string_view text = trimmed({static_cast<const char *>(bytes), size});
    // Empty cells are stored only once a filled one follows: a sheet can end in millions.
    if (!text.empty()) {
      splitter.cell_count_ += splitter.column_ + 1 - splitter.row_.cells.size();
      if (splitter.cell_count_ > max_csv_cells)
        return;
      splitter.row_.cells.resize(splitter.column_);
      splitter.row_.cells.emplace_back(text);
    }
    ++splitter.column_;
  }

  static void end_row(int ending, void *self) {
    auto &splitter = *static_cast<row_splitter *>(self);
    const bool completes_crlf =
        splitter.last_ending_ == '\r' && ending == '\n' && splitter.column_ == 0;
    const std::size_t next = splitter.row_.number + (completes_crlf ? 0 : 1);
    if (!splitter.row_.cells.empty())
      splitter.rows.push_back(std::move(splitter.row_));
    splitter.row_ = {.number = next};
    splitter.column_ = 0;
    splitter.last_ending_ = ending;
  }

  csv_row row_{.number = 1};
  std::size_t column_ = 0;
  std::size_t cell_count_ = 0;
  int last_ending_ = 0;
};

struct layout {
  char separator = ',';
  // Among the rows that are not empty.
  std::size_t header = 0;
};

// Row by row, since a row of decimal commas that is split at commas may pass for a header.
layout find_layout(std::string_view text, const header_test &is_header) {
  std::vector<std::pair<char, std::vector<csv_row>>> readings;
  for (const char separator : {',', ';', '\t'}) {
    readings.emplace_back(separator, row_splitter(text, separator, most_title_rows + 2).rows);
    readings.back().second.resize(most_title_rows + 2);
  }
  layout guess;
  std::ptrdiff_t widest = 0;
  for (std::size_t index = 0; index <= most_title_rows && widest <= most_title_cells; ++index)
    for (const auto &[separator, rows] : readings) {
      if (is_header(rows[index], rows[index + 1]))
        return {separator, index};
      const auto filled =
          std::ranges::count_if(rows[index].cells, [](const auto &cell) { return !cell.empty(); });
      if (filled > widest) {
        guess = {separator, index};
        widest = filled;
      }
    }
  return guess;
}

void refuse_long_rows(const csv_table &table) {
  const std::size_t width = table.header.cells.size();
  for (const csv_row &row : table.rows)
    if (row.cells.size() > width)
      table.refuse(row, row.cells.size() - 1,
                   fmt::format("the row has {} cells and the header has {}{}", row.cells.size(),
                               width,
                               table.separator == ',' ? "; a cell with a comma needs quotes" : ""));
}

} // namespace

std::size_t csv_row::first_filled() const {
  return std::ranges::find_if_not(cells, &std::string::empty) - cells.begin();
}

void csv_table::refuse(const csv_row &row, std::size_t column, std::string_view cause) const {
  throw input_error(source, place_of(row.number, column), cause);
}

const std::string &csv_table::name_at(const csv_row &row, std::size_t column,
                                      std::string_view what) const {
  namespace conv = boost::locale::conv;
  if (row.at(column).empty())
    refuse(row, column, fmt::format("the name of {} is missing", what));
  const std::string &name = row.cells[column];
  if (conv::utf_to_utf<char>(name, conv::skip) != name)
    refuse(row, column, "the name is not UTF-8 text; save the file as CSV UTF-8");
  return name;
}

csv_table read_csv_table(const input_file &file, const header_test &is_header) {
  const std::string_view text = content_of(file);
  if (text.size() > max_csv_bytes)
    throw input_error(file.name,
                      fmt::format("the file is above the limit of {} MiB", max_csv_bytes >> 20));
  if (text.find('\0') != std::string_view::npos)
    throw input_error(file.name, "not UTF-8 text: it has zero bytes, as UTF-16 and .xlsx files do; "
                                 "save it as CSV UTF-8");
  const auto [separator, header] = find_layout(text, is_header);
  row_splitter split(text, separator, SIZE_MAX);
  if (split.fault)
    throw input_error(file.name, *split.fault);
  if (split.rows.empty())
    throw input_error(file.name, place_of(1, 0), "the file is empty");

  csv_table table{file.name, separator, std::move(split.rows[header])};
  table.rows = std::move(split.rows);
  table.rows.erase(table.rows.begin(), table.rows.begin() + std::ptrdiff_t(header) + 1);
  refuse_long_rows(table);
  return table;
}

} // namespace earth
