#include "testbed/cosched/tables/input_tables.h"

#include "graph/input_error.h"
#include "graph/input_limits.h"

#include <algorithm>
#include <fmt/format.h>
#include <map>
#include <numeric>

namespace earth {
namespace {

std::string lower_case(std::string text) {
  for (char &letter : text)
    letter = static_cast<char>(std::tolower(static_cast<unsigned char>(letter)));
  return text;
}

std::optional<cosched::kind_index> find_kind(const named_speeds &speeds, const std::string &name) {
  const auto found = std::ranges::lower_bound(speeds.kinds, name);
  if (found == speeds.kinds.end() || *found != name)
    return std::nullopt;
  return static_cast<cosched::kind_index>(found - speeds.kinds.begin());
}

// `where` is what lacks an unknown kind.
cosched::kind_index kind_at(const csv_table &table, const csv_row &row, std::size_t column,
                            const named_speeds &speeds, std::string_view where) {
  const std::string &name = table.name_at(row, column, "a kind");
  if (const auto kind = find_kind(speeds, name))
    return *kind;
  const auto alike = std::ranges::find(speeds.kinds, lower_case(name), lower_case);
  const bool is_ascii = std::ranges::all_of(name, [](unsigned char byte) { return byte < 0x80; });
  table.refuse(
      row, column,
      fmt::format("unknown kind {}: {} has {}{}", excerpt(name), where,
                  alike == speeds.kinds.end() ? "none of that name" : excerpt(*alike),
                  is_ascii ? "" : " (letters that look alike may be encoded differently)"));
}

// Refuses a name that an earlier row had.
class unique_names {
public:
  void add(const csv_table &table, const csv_row &row, std::size_t column, std::string_view what) {
    const auto [earlier, is_new] = rows_.emplace(row.at(column), row.number);
    if (!is_new)
      table.refuse(row, column,
                   fmt::format("the {} {} is also in row {}", what, excerpt(row.at(column)),
                               earlier->second));
  }

private:
  std::map<std::string_view, std::size_t> rows_;
};

bool names_the_next_row(const csv_row &row, const csv_row &next) {
  const std::size_t corner = next.first_filled();
  for (std::size_t column = corner + 1; column < row.cells.size(); ++column)
    if (!next.cells.empty() && row.cells[column] == next.cells[corner])
      return true;
  return false;
}

std::vector<std::string> read_kinds(const csv_table &table, std::size_t corner) {
  const csv_row &header = table.header;
  if (header.cells.size() <= corner + 1)
    table.refuse(header, corner + 1,
                 "expected the names of the kinds, with commas, semicolons or tabs between them");
  std::map<std::string, std::size_t> columns;
  for (std::size_t column = corner + 1; column < header.cells.size(); ++column) {
    if (columns.size() == max_kinds)
      table.refuse(header, column, fmt::format("more than the limit of {} kinds", max_kinds));
    const auto [earlier, is_new] = columns.emplace(table.name_at(header, column, "a kind"), column);
    if (!is_new)
      table.refuse(header, column,
                   fmt::format("the kind {} is also in column {}", excerpt(earlier->first),
                               earlier->second + 1));
  }
  std::vector<std::string> kinds;
  kinds.reserve(columns.size());
  for (const auto &[name, column] : columns)
    kinds.push_back(name);
  return kinds;
}

void refuse_short_row(const csv_table &table, const csv_row &row) {
  if (row.cells.size() < table.header.cells.size())
    table.refuse(row, row.cells.size(),
                 fmt::format("the row has {} cells and the header has {}; write 0 for a pair that "
                             "cannot share",
                             row.cells.size(), table.header.cells.size()));
}

std::optional<std::size_t> find_column(const csv_table &table, std::string_view name) {
  std::optional<std::size_t> found;
  for (std::size_t column = 0; column < table.header.cells.size(); ++column) {
    if (lower_case(table.header.cells[column]) != name)
      continue;
    if (found)
      table.refuse(table.header, column, fmt::format("a second column \"{}\"", name));
    found = column;
  }
  return found;
}

std::size_t required_column(const csv_table &table, std::string_view name) {
  if (const auto column = find_column(table, name))
    return *column;
  throw input_error(table.source, fmt::format("row {}", table.header.number),
                    fmt::format("no column is named \"{}\"; the header is {}", name,
                                excerpt(fmt::to_string(fmt::join(
                                    table.header.cells, std::string_view(&table.separator, 1))))));
}

// Other columns are ignored, but to ignore "arrival_time" would be to misread the table.
std::optional<std::size_t> find_arrival_column(const csv_table &table) {
  if (const auto column = find_column(table, "arrival"))
    return column;
  for (std::size_t column = 0; column < table.header.cells.size(); ++column)
    if (lower_case(table.header.cells[column]).starts_with("arriv"))
      table.refuse(table.header, column,
                   fmt::format("rename {} to \"arrival\", or to something else to have it ignored",
                               excerpt(table.header.cells[column])));
  return std::nullopt;
}

// One known name is enough, so that a message can say which other is missing.
bool names_columns(const csv_row &row, const csv_row & /*next*/) {
  return row.cells.size() > 1 && std::ranges::any_of(row.cells, [](const std::string &cell) {
           return lower_case(cell) == "kind";
         });
}

} // namespace

named_speeds read_speeds(const input_file &file, decimal_mark mark) {
  const csv_table table = read_csv_table(file, names_the_next_row);
  std::size_t corner = table.header.first_filled();
  for (const csv_row &row : table.rows)
    corner = std::min(corner, row.first_filled());
  named_speeds speeds{file.name, read_kinds(table, corner)};
  const std::size_t count = speeds.kinds.size();
  speeds.table = {static_cast<cosched::kind_index>(count), std::vector<double>(count * count)};

  std::vector<std::size_t> columns(count);
  std::iota(columns.begin(), columns.end(), corner + 1);
  std::vector<cosched::kind_index> column_kinds(count);
  for (std::size_t place = 0; place < count; ++place)
    column_kinds[place] = kind_at(table, table.header, columns[place], speeds, "the header");
  const csv_numbers numbers(table, columns, mark);
  unique_names seen;
  std::vector<bool> has_row(count);
  for (const csv_row &row : table.rows) {
    const cosched::kind_index kind = kind_at(table, row, corner, speeds, "the header");
    seen.add(table, row, corner, "kind");
    refuse_short_row(table, row);
    has_row[kind] = true;
    for (std::size_t place = 0; place < count; ++place)
      speeds.table.cells[kind * count + column_kinds[place]] =
          numbers.at(row, columns[place], "speed", max_speed);
  }
  for (std::size_t place = 0; place < count; ++place)
    if (!has_row[column_kinds[place]])
      table.refuse(table.header, columns[place],
                   fmt::format("the table is not square: the kind {} has no row",
                               excerpt(speeds.kinds[column_kinds[place]])));
  return speeds;
}

named_tasks read_times(const input_file &file, const named_speeds &speeds, decimal_mark mark) {
  const csv_table table = read_csv_table(file, names_columns);
  const std::size_t name = required_column(table, "task");
  const std::size_t kind = required_column(table, "kind");
  const std::size_t time = required_column(table, "time");
  const std::optional<std::size_t> arrival = find_arrival_column(table);
  const csv_numbers numbers(table, {time, arrival.value_or(time)}, mark);
  named_tasks read;
  unique_names seen;
  for (const csv_row &row : table.rows) {
    read.names.push_back(table.name_at(row, name, "a task"));
    seen.add(table, row, name, "task");
    cosched::task task{kind_at(table, row, kind, speeds, speeds.source),
                       numbers.at(row, time, "time", max_cost)};
    if (arrival && !row.at(*arrival).empty())
      task.arrival = numbers.at(row, *arrival, "arrival", max_cost);
    read.tasks.push_back(task);
  }
  return read;
}

std::vector<double> read_durations(const input_file &file, const named_speeds &speeds,
                                   decimal_mark mark) {
  const csv_table table = read_csv_table(file, names_columns);
  const std::size_t kind = required_column(table, "kind");
  const std::size_t time = required_column(table, "time");
  const csv_numbers numbers(table, {time}, mark);
  std::vector<double> durations(speeds.kinds.size());
  unique_names seen;
  for (const csv_row &row : table.rows) {
    double &duration = durations[kind_at(table, row, kind, speeds, speeds.source)];
    seen.add(table, row, kind, "kind");
    duration = numbers.at(row, time, "time", max_cost);
    if (duration < 1 / max_cost)
      table.refuse(row, time, fmt::format("a kind's time must be at least {}", 1 / max_cost));
  }
  if (const auto absent = std::ranges::find(durations, 0); absent != durations.end())
    throw input_error(file.name, fmt::format("no row gives the time of the kind {}",
                                             excerpt(speeds.kinds[absent - durations.begin()])));
  return durations;
}

} // namespace earth
