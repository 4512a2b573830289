// Sends one click through echo.dif, and prints the echoes.
#include "echo.h"

#include <cstdio>

int main() {
  std::vector<float> click(20'000), heard;
  click[0] = 1;
  echo graph({.x = click, .y = &heard, .decay = 0.25});
  graph.execute();
  for (size_t n = 0; n < heard.size(); ++n)
    if (heard[n] != 0)
      std::printf("sample %zu: %g\n", n, heard[n]);
}
