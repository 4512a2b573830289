// It shares no code or constant with the search, but for the type of a hit.
#include "naive_scan.h"

#include <set>

namespace {

std::string upper_case(std::string letters) {
  for (char &letter : letters)
    letter = static_cast<char>(std::toupper(letter));
  return letters;
}

struct pairing {
  const std::string &query, &target;

  [[nodiscard]] bool holds(int q, int t) const {
    return q >= 0 && t >= 0 && q < std::ssize(query) && t < std::ssize(target);
  }

  [[nodiscard]] bool matches(int q, int t) const {
    return holds(q, t) && query[q] == target[t] && query[q] != 'N';
  }

  // Its length and score.
  [[nodiscard]] std::pair<int, int> extension(int q, int t, int step) const {
    int best = 0, best_length = 0, score = 0;
    for (int length = 1; holds(q, t) && score >= best - 10; ++length, q += step, t += step) {
      score += matches(q, t) ? 1 : -3;
      if (score > best) {
        best = score;
        best_length = length;
      }
    }
    return {best_length, best};
  }

  void scan(dna::hit found, int min_score, std::set<dna::hit> &hits) const {
    for (int q = 0; q < std::ssize(query); ++q)
      for (int t = 0; t < std::ssize(target); ++t) {
        int run = 0;
        while (!matches(q - 1, t - 1) && matches(q + run, t + run))
          ++run;
        if (run < 11)
          continue;
        const auto [left, left_score] = extension(q - 1, t - 1, -1);
        const auto [right, right_score] = extension(q + run, t + run, 1);
        found.length = left + run + right;
        found.score = left_score + run + right_score;
        found.database_start = t - left + 1;
        found.query_start =
            found.strand == '+' ? q - left + 1 : query.size() - (q + run + right) + 1;
        if (found.score >= min_score)
          hits.insert(found);
      }
  }
};

} // namespace

std::string reverse_complement(const std::string &letters) {
  std::string result = upper_case({letters.rbegin(), letters.rend()});
  for (char &letter : result)
    letter = "TGCAN"[std::string_view("ACGTN").find(letter)];
  return result;
}

std::vector<dna::hit> naive_scan(const records &queries, const records &database, int min_score) {
  std::set<dna::hit> hits;
  for (uint32_t query = 0; query < queries.size(); ++query)
    for (uint32_t target = 0; target < database.size(); ++target)
      for (const char strand : {'+', '-'})
        pairing{strand == '+' ? upper_case(queries[query]) : reverse_complement(queries[query]),
                upper_case(database[target])}
            .scan({query, target, 0, 0, strand, 0, 0}, min_score, hits);
  return {hits.begin(), hits.end()};
}
