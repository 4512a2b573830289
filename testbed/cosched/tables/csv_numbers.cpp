#include "testbed/cosched/tables/csv_numbers.h"

#include "graph/input_error.h"

#include <algorithm>
#include <charconv>
#include <cmath>
#include <fmt/core.h>

namespace earth {
namespace {

// Whether the digits are such as 1,234,567 or have no mark at all.
bool has_sound_groups(std::string_view whole, char mark) {
  const std::size_t first = whole.find(mark);
  if (first == std::string_view::npos)
    return true;
  if (first == 0 || first > 3 || whole.front() == '0' || (whole.size() - first) % 4 != 0)
    return false;
  for (std::size_t at = first; at < whole.size(); ++at)
    if ((whole[at] == mark) != ((at - first) % 4 == 0))
      return false;
  return true;
}

std::optional<double> read_number(std::string_view text, char decimal) {
  const char thousands = decimal == '.' ? ',' : '.';
  const bool is_negative = text.starts_with('-');
  text.remove_prefix(is_negative || text.starts_with('+') ? 1 : 0);
  const std::size_t whole =
      std::min(text.find_first_of(std::string{decimal, 'e', 'E'}), text.size());
  const bool is_grouped = text.find(thousands) != std::string_view::npos;
  if (text.starts_with('-') || text.find(thousands, whole) != std::string_view::npos ||
      !has_sound_groups(text.substr(0, whole), thousands) ||
      (is_grouped && text.find_first_of("eE") != std::string_view::npos))
    return std::nullopt;

  std::string plain(text);
  std::erase(plain, thousands);
  std::ranges::replace(plain, decimal, '.');
  double value = 0;
  const char *const end = plain.data() + plain.size();
  const auto [stop, error] = std::from_chars(plain.data(), end, value);
  if (error != std::errc() || stop != end || !std::isfinite(value))
    return std::nullopt;
  return is_negative && value != 0 ? -value : value;
}

} // namespace

csv_numbers::csv_numbers(const csv_table &table, const std::vector<std::size_t> &columns,
                         decimal_mark given)
    : table_(table), given_(given) {
  for (const csv_row &row : table.rows)
    for (const std::size_t column : columns) {
      const std::string_view text = row.at(column);
      const bool suits_point = read_number(text, '.').has_value();
      if (suits_point == read_number(text, ',').has_value())
        continue;
      if (text.find('.') != std::string_view::npos)
        (suits_point ? point_.before_decimals : point_.between_thousands) = true;
      if (text.find(',') != std::string_view::npos)
        (suits_point ? comma_.between_thousands : comma_.before_decimals) = true;
    }
}

std::optional<bool> csv_numbers::is_decimal(char mark) const {
  const uses &seen = mark == '.' ? point_ : comma_;
  if (seen.before_decimals != seen.between_thousands)
    return seen.before_decimals;
  // Second, as the option holds for all the tables, and they may differ.
  if (given_ != decimal_mark::as_table_shows)
    return (given_ == decimal_mark::point) == (mark == '.');
  if (mark == '.' && table_.separator == ',' && !seen.between_thousands && !comma_.before_decimals)
    return true;
  return std::nullopt;
}

double csv_numbers::at(const csv_row &row, std::size_t column, std::string_view what,
                       double most) const {
  const std::string_view text = row.at(column);
  if (text.empty())
    table_.refuse(row, column, fmt::format("the {} is missing", what));
  const auto by_point = read_number(text, '.');
  const auto by_comma = read_number(text, ',');
  std::optional<double> value = by_point ? by_point : by_comma;
  if (!value)
    table_.refuse(row, column,
                  fmt::format("expected the {} as a number such as 12 or 0.5, found {}", what,
                              excerpt(text)));
  if (*value < 0)
    table_.refuse(row, column, fmt::format("the {} {} is negative", what, excerpt(text)));
  if (by_point && by_comma && *by_point != *by_comma) {
    const char mark = text[text.find_first_of(".,")];
    const std::optional<bool> decimal = is_decimal(mark);
    if (!decimal)
      table_.refuse(row, column,
                    fmt::format("{} is ambiguous: it is {} with --decimal-mark point, and {} with "
                                "--decimal-mark comma",
                                excerpt(text), *by_point, *by_comma));
    value = *decimal == (mark == '.') ? *by_point : *by_comma;
  }
  if (*value > most)
    table_.refuse(row, column,
                  fmt::format("the {} {} is above the limit of {}", what, excerpt(text), most));
  return *value;
}

} // namespace earth
