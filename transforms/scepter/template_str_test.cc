#include "framefeed/tests/support/pictures.h"

namespace framefeed::test {
namespace {

TEST(TemplateStrTest, FillsOnlyTheFieldsOwnPlaceholder) {
  const Sample sample = Must(
      Transformed("{name: TemplateStr, template_str: '{a} and {b}', meta_template_str: '<{a}>'}",
                  {.fields = {{"a", "{b}"}, {"b", 1.0}, {"c", "plain"}}, .meta = {{"a", "x"}}}));
  EXPECT_EQ(std::get<std::string>(sample.fields.at("a")), "{b} and {b}");
  EXPECT_EQ(std::get<double>(sample.fields.at("b")), 1);
  EXPECT_EQ(std::get<std::string>(sample.fields.at("c")), "plain");
  EXPECT_EQ(std::get<std::string>(sample.meta.at("a")), "<x>");
}

}  // namespace
}  // namespace framefeed::test
