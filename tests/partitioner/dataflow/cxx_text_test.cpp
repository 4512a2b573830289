#include "dataflow/codegen/cxx_text.h"

#include <gtest/gtest.h>

namespace earth::dataflow {
namespace {

TEST(cxx_text, makes_an_identifier_of_any_name) {
  for (const auto &[name, expected] : {std::pair{"fir_2", "fir_2"},
                                       {"01", "x_01"},
                                       {"", "x_"},
                                       {"int", "int_"},
                                       {"_Pragma", "x_Pragma"},
                                       {"a(); exit(1)//", "a_exit_1_"}})
    EXPECT_EQ(identifier_for(name), expected);
}

TEST(cxx_text, keeps_only_the_scopes_of_a_type) {
  EXPECT_EQ(type_name_for("double"), "double");
  EXPECT_EQ(type_name_for("::std::int16_t"), "::std::int16_t");
  EXPECT_EQ(type_name_for("my::a>(); b"), "::my::a_b");
}

TEST(cxx_text, keeps_a_text_inside_its_quotes) {
  EXPECT_EQ(string_literal("\"\\\n1?\xff"), R"("\"\\\0121\?\377")");
}

TEST(cxx_text, spells_numbers_in_decimal) {
  using kind = value::kind;
  const value list{
      kind::list,
      "",
      {{kind::integer, "-010"}, {kind::integer, "0"}, {kind::real, "2.50"}, {kind::word, "w"}}};
  EXPECT_EQ(literal_for(list, [](const std::string &word,
                                 int depth) { return word + std::to_string(depth); }),
            "{-10, 0, 2.5, w1}");
}

} // namespace
} // namespace earth::dataflow
