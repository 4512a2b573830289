// Constructors and destructors run once, and may use global memory. So may the program's own OS threads.
// RUN: %compare --nodes --status 3 %s | FileCheck %s
#include "work.h"

#include <cstring>
#include <iostream>
#include <thread>
#include <vector>

class table {
public:
  explicit table(long size)
      : size_(size),
        cells_(static_cast<word EARTH_GLOBAL *>(earth_global_alloc(size, sizeof(word)))) {
    std::cout << "made\n";
  }
  table(const table &) = delete;
  ~table() {
    std::cout << "last " << cells_[size_ - 1] << '\n';
    earth_global_free(cells_);
  }

  NOINLINE void stir(word seed) {
    // CHECK: :[[@LINE+1]]:{{.*}}spread the loop over the nodes
    earth_forall (long i = 0; i < size_; ++i)
      cells_[i] = mix(cells_[i] + seed + i);
  }

  std::vector<word> copy() const {
    std::vector<word> all(size_);
    std::memcpy(all.data(), cells_, size_ * sizeof(word));
    return all;
  }

  void print_until_multiple_of(word divisor) const {
    earth_forall (long i = 0; i < size_; ++i)
      if (cells_[i] % divisor == 0)
        throw i;
  }

private:
  long size_;
  word EARTH_GLOBAL *cells_;
};

static table first(opaque(5003));
static table second(opaque(3001));

int main() {
  const auto stir_often = [](table *which) {
    for (word seed = 0; seed < 20; ++seed)
      which->stir(seed);
  };
  std::thread beside(stir_often, &second);
  stir_often(&first);
  beside.join();
  print_hash(first.copy().data(), 5003 * sizeof(word));
  try {
    second.print_until_multiple_of(700);
  } catch (long where) {
    std::cout << "thrown at " << where << '\n';
  }
  return 3;
}
