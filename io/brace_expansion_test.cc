#include "framefeed/io/brace_expansion.h"

#include "absl/strings/str_join.h"
#include "framefeed/tests/support/checks.h"

namespace framefeed::test {
namespace {

using internal::ExpandBraces;
using internal::HasBraceSyntax;

// The expected texts are those of braceexpand 0.1.7, which WebDataset calls.
TEST(BraceExpansionTest, AgreesWithWebDataset) {
  const std::pair<const char*, const char*> cases[] = {{"t-{a,b}.tar", "t-a.tar t-b.tar"},
                                                       {"{008..011}", "008 009 010 011"},
                                                       {"{8..11}", "8 9 10 11"},
                                                       {"{00..100..50}", "000 050 100"},
                                                       {"{0..010..5}", "000 005 010"},
                                                       {"{3..1}", "3 2 1"},
                                                       {"{9..0..3}", "9 6 3 0"},
                                                       {"{1..5..-2}", "1 3 5"},
                                                       {"{1..2..0}", "1 2"},
                                                       {"{-2..1}", "-2 -1 0 1"},
                                                       {"{-02..1}", "-02 -01 000 001"},
                                                       {"{7..7}", "7"},
                                                       {"{Y..b}", "Y Z a b"},
                                                       {"{e..a..2}", "e c a"},
                                                       {"{a,b}{1..2}", "a1 a2 b1 b2"},
                                                       {"{a,{1..2}b,}c", "ac 1bc 2bc c"},
                                                       {"{run}/{a,b}", "{run}/a {run}/b"},
                                                       {"{{a,b}}", "{a} {b}"},
                                                       {R"(\{a,b\})", "{a,b}"},
                                                       {R"({a\,b,c})", "a,b c"}};
  for (const auto& [pattern, expected] : cases) {
    EXPECT_EQ(absl::StrJoin(Must(ExpandBraces(pattern)), " "), expected) << pattern;
    EXPECT_TRUE(HasBraceSyntax(pattern)) << pattern;
  }
}

// The last two are as in the shell's quotes, where braceexpand fails or drops the backslash.
TEST(BraceExpansionTest, OtherBracesAreText) {
  for (const char* text :
       {"", "a,b", "{}", "{run}", "{1..a}", "{1...3}", "{+1..2}", "a}", "a\\b"}) {
    EXPECT_THAT(Must(ExpandBraces(text)), ElementsAre(text));
    EXPECT_FALSE(HasBraceSyntax(text)) << text;
  }
}

TEST(BraceExpansionTest, RefusesBeforeItAllocates) {
  EXPECT_TRUE(Fails(ExpandBraces("t-{0..3.tar"), kInvalid, "never closed"));
  EXPECT_FALSE(HasBraceSyntax("t-{0..3.tar"));
  for (const char* pattern : {"{0..1048576}", "{-999999999999999999..999999999999999999}",
                              "{0..9999}{0..9999}", "{{1..600000},{1..600000}}"})
    EXPECT_TRUE(Fails(ExpandBraces(pattern), kLimit, "more than the limit of 1048576")) << pattern;
  EXPECT_TRUE(Fails(ExpandBraces("{0..9999}" + std::string(1 << 20, 'x')), kLimit, "the limit"));
  EXPECT_TRUE(Fails(ExpandBraces(std::string(999, '{') + std::string(999, '}')), kLimit, "nested"));
}

}  // namespace
}  // namespace framefeed::test
