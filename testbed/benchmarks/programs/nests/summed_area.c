// The summed-area table of each frame of a film: three additions for a pixel, and nothing reused.
#include "nest.h"

enum { FRAMES = 24 };

static void integrate(int height, int width, const unsigned char *pixels, unsigned *sums) {
  const int row = width + 1;
  for (int y = 0; y < height; ++y)
    for (int x = 0; x < width; ++x)
      sums[(y + 1) * row + x + 1] = pixels[y * width + x] + sums[y * row + x + 1] +
                                    sums[(y + 1) * row + x] - sums[y * row + x];
}

int main(void) {
  const int height = opaque(2160), width = opaque(3840);
  const size_t size = sizeof(unsigned) * (height + 1) * (width + 1);
  unsigned char *film = malloc((size_t)(height + FRAMES) * width);
  unsigned *sums = malloc(size);
  for (int i = 0; i < (height + FRAMES) * width; ++i)
    film[i] = mix(i);
  memset(sums, (int)opaque(0), size);
  bench_start();
  for (int frame = 0; frame < FRAMES; ++frame) {
    integrate(height, width, film + frame * width, sums);
    film[(height + frame) * width] = opaque(sums[height * (width + 1) + width]);
  }
  bench_stop_with(sums, size);
  free(sums);
  free(film);
}
