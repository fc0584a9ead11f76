#include "framefeed/table/listing/file_list.h"
#include "framefeed/tests/support/checks.h"

namespace framefeed::test {
namespace {

using internal::ParseFileList;

constexpr char kKinetics[] =
    "label,youtube_id,time_start,time_end,split\n\"air "
    "drumming\",--6bJUbfpnQ,17,27,train\nabseiling,x,0,10.0,train\n";

TEST(PathTemplateTest, TimesInTheNameDoNotCutTheFileAgain) {
  const auto table = Must(ParseFileList(
      kKinetics,
      {.path_template = "{{{split}}}/{youtube_id}_{time_start:06d}_{time_end:06d}.mp4"}));
  EXPECT_EQ(table.paths[0], "{train}/--6bJUbfpnQ_000017_000027.mp4");
  EXPECT_EQ(table.paths[1], "{train}/x_000000_000010.mp4");
  EXPECT_THAT(table.classes, ElementsAre("abseiling", "air drumming"));
  EXPECT_TRUE(table.starts.empty());
  EXPECT_THAT(Must(ParseFileList(kKinetics, {.path_template = "{youtube_id}.mp4"})).starts,
              ElementsAre(17, 0));
}

TEST(PathTemplateTest, ColumnsAreNamedInEitherDirection) {
  for (const auto& naming : {std::pair("label", "kind"), {"kind", "label"}}) {
    const auto table = Must(ParseFileList(
        "id;kind;label\n7;b;x\n8;a;y\n", {.column_names = {naming}, .path_template = "{id}.webm"}));
    EXPECT_EQ(table.paths[1], "8.webm");
    EXPECT_THAT(table.classes, ElementsAre("a", "b"));
  }
}

TEST(PathTemplateTest, CellsAreEncodedWithinAUrl) {
  const auto path = [](const char* pattern) {
    constexpr char kList[] = "id,host,url\n50% a?b#c/d,127.0.0.1:9,http://127.0.0.1/x%20y\n";
    return std::string(Must(ParseFileList(kList, {.path_template = pattern})).paths[0]);
  };
  EXPECT_EQ(path("http://{host}/{id}.mp4"), "http://127.0.0.1:9/50%25%20a%3Fb%23c/d.mp4");
  EXPECT_EQ(path("{url}/{id}.mp4"), "http://127.0.0.1/x%20y/50%25%20a%3Fb%23c/d.mp4");
  EXPECT_EQ(path("s3://bucket/{id}.mp4"), "s3://bucket/50% a?b#c/d.mp4");
}

TEST(PathTemplateTest, Mistakes) {
  const std::pair<const char*, const char*> faults[] = {
      {"{id}.mp4", "needs a column 'id', but there are only label, youtube_id"},
      {"{label:03d}.mp4", "line 2: its label is 'air drumming'"},
      {"{label:>3}", "the format '>3'"},
      {"{label", "without its }"},
      {"a.mp4", "names no column"}};
  for (const auto& [pattern, message] : faults)
    EXPECT_TRUE(Fails(ParseFileList(kKinetics, {.path_template = pattern}), kInvalid, message))
        << pattern;
  EXPECT_TRUE(Fails(ParseFileList(kKinetics, {.column_names = {{"path", "file"}}}), kInvalid,
                    "no column 'file' or 'path'"));
}

}  // namespace
}  // namespace framefeed::test
