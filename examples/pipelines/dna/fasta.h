#pragma once

#include "sequences.h"

#include <cstdio>

namespace dna {

inline constexpr size_t most_name_bytes = 1000;

// The gaps between records count toward `most_bases`. A mistake in the file throws
// std::invalid_argument, with `path`, the line and the cause.
sequences read_fasta(std::FILE *file, const std::string &path, uint32_t most_bases);
// The path - is standard input.
sequences read_fasta(const std::string &path, uint32_t most_bases);

} // namespace dna
