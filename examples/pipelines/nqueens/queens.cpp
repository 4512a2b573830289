#include "queens.h"

namespace {

constexpr const char *queens_ptx =
#include "queens_kernel.ptx.inc"
    ;

} // namespace

queens_start first_rows(uint32_t n, size_t boards) {
  queens_start start{0, {board{}}};
  for (; start.row < n / 2 && start.boards.size() < boards; ++start.row) {
    std::vector<board> next;
    for (const board given : start.boards)
      for (uint32_t open = row_body(n, start.row).open_in(given); open != 0; open &= open - 1)
        next.push_back(place_queen::with_queen(given, open & -open));
    start.boards = std::move(next);
  }
  return start;
}

queens_count count_queens(uint32_t n, const queens_start &start, uint32_t width,
                          const earth::pipelines::run_options &options) {
  queens_pipeline search({queens_ptx, "queens_entry"});
  auto boards = search.input();
  for (uint32_t row = start.row; row < n; ++row)
    boards = search
                 .add(boards, row_body(n, row),
                      {.name = "row " + std::to_string(row), .width = width, .gain = n - row})
                 .out();
  earth::pipelines::outcome run = search.run(start.boards, options);
  return {run.count(boards), std::move(run)};
}
