#pragma once

#include "fasta.h"

#include <memory>

inline dna::sequences read_text(std::string text, uint32_t most_bases = 1'000'000) {
  const std::unique_ptr<std::FILE, int (*)(std::FILE *)> file(
      fmemopen(text.data(), text.size(), "r"), std::fclose);
  return dna::read_fasta(file.get(), "in.fa", most_bases);
}
