// Numbers with a decimal point or a decimal comma, and perhaps with their thousands marked.
#pragma once

#include "testbed/cosched/tables/csv_table.h"

#include <cstdint>
#include <optional>

namespace earth {

enum class decimal_mark : std::uint8_t { as_table_shows, point, comma };

class csv_numbers {
public:
  // Learns from all the numbers in the columns what a point and a comma mean in this table.
  csv_numbers(const csv_table &table, const std::vector<std::size_t> &columns, decimal_mark given);

  // From 0 to `most`, or else it throws input_error. `what` is such as "time".
  [[nodiscard]] double at(const csv_row &row, std::size_t column, std::string_view what,
                          double most) const;

private:
  // Of a point or of a comma, in cells that can be read in one way only.
  struct uses {
    bool before_decimals = false;
    bool between_thousands = false;
  };

  // For a cell such as 1,234: whether its mark is the decimal one, if the table tells.
  [[nodiscard]] std::optional<bool> is_decimal(char mark) const;

  const csv_table &table_;
  decimal_mark given_;
  uses point_;
  uses comma_;
};

} // namespace earth
