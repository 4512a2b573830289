#pragma once

#include "search.h"

using records = std::vector<std::string>;

std::string reverse_complement(const std::string &letters);

// Walks every diagonal of every pair of records, letter by letter.
std::vector<dna::hit> naive_scan(const records &queries, const records &database, int min_score);
