#include "fasta_text.h"
#include "stages.h"
#include "text.h"

#include <gmock/gmock.h>

namespace {

using namespace std::string_literals;

// Each record as name=bases.
std::string spelled(const std::string &text) {
  const dna::sequences all = read_text(text);
  const dna::base_tables bases{all.packed, all.unknown};
  std::string result;
  for (size_t index = 0; index < all.records.size(); ++index) {
    const uint32_t end = index + 1 < all.records.size()
                             ? all.records[index + 1].first - dna::record_gap
                             : all.size() - dna::back_margin * dna::bases_in_byte;
    result += all.records[index].name + "=";
    for (uint32_t position = all.records[index].first; position < end; ++position)
      result += "ACGTN"[bases[position]];
    result += ";";
  }
  return result;
}

TEST(fasta, reads_files_as_people_save_them) {
  for (const char *text : {
           ">one\nACGTNNAC\n>none\n>two\nTTG\n",
           ">one\nacgtnNaC\n>none\n>two\nuUg",
           ">one a > b\r\nACG\r\nTRY\r\nAC\r\n>none\r\n\r\n>two\tx\r\nTTG\r\n",
           ">one\rACGTN\rNAC\r>none\r>two\rTTG\r",
           "\xef\xbb\xbf>one\nACGTNNAC\n>none\n\xef\xbb\xbf>two\nTTG\n",
           "\n; A comment\n > one \nACGT NNAC \t\n\n>none\n;more\n>two\n TTG\n\n",
       })
    EXPECT_EQ(spelled(text), "one=ACGTNNAC;none=;two=TTG;") << text;
}

TEST(fasta, an_empty_file_has_no_records) {
  for (const char *text : {"", "\r\n", "\xef\xbb\xbf"})
    EXPECT_EQ(spelled(text), "");
}

TEST(fasta, names_the_line_and_cause_of_a_mistake) {
  const std::pair<std::string, const char *> cases[] = {
      {"\nACGT\n", "in.fa:2: expected a line that starts with '>'"},
      {"@read\nACGT\n+\nIIII\n", "in.fa:1: expected a line that starts with '>'"},
      {">a\r\nAC\r\n\r\nA-C\r\n", "in.fa:4: '-' is not a nucleotide code"},
      {">a\nAC>b\n", "in.fa:2: '>' must start a line"},
      {">a\nAC\x1b\n", "in.fa:2: the byte 27 is not"},
      {">\nAC\n", "in.fa:1: the record has no name"},
      {">" + std::string(1001, 'x'), "in.fa:1: a record's name may have at most 1000"},
      {"\xff\xfe>\0a\0"s, "UTF-16"},
      {">\0a\0"s, "UTF-16"},
      {"\x1f\x8b\x08", "gunzip"},
      {">a\nACGTACGTAC\nA\n", "in.fa:3: the file has more than the limit of 10 bases"},
  };
  for (const auto &each : cases)
    EXPECT_THAT([&] { read_text(each.first, 10); },
                testing::ThrowsMessage<std::invalid_argument>(testing::HasSubstr(each.second)));
  EXPECT_NO_THROW(read_text(">a\nACGTACGTAC\n", 10));
}

TEST(text, stays_text) {
  EXPECT_EQ(dna::for_terminal("a\\\"\x1b\xc2\x9b é𝄞"), "a\\\"\\u001b\\u009b é𝄞");
  EXPECT_EQ(dna::for_json("\\\"é\xe9x\xc3"), R"("\u005c\u0022é\u00e9x\u00c3")");
  EXPECT_EQ(dna::for_json("\xed\xa0\x80"), R"("\u00ed\u00a0\u0080")");
}

} // namespace
