#include "framefeed/table/listing/file_list.h"
#include "framefeed/tests/support/checks.h"

namespace framefeed::test {
namespace {

using internal::CellKind;
using internal::FileTable;
using internal::ParseFileList;

TEST(JsonRowsTest, LinesAndArraysGiveTheSameTable) {
  const std::string first =
      R"({"video": "a \"1\".mp4", "label": "dog", "score": 1, "note": "}]\u00e9"})";
  const std::string second =
      R"({"label": "cat", "video": "b.mp4", "score": 0.5, "start": 2, "tags": [1, {"a": 2}], "note": null})";
  for (const std::string& text :
       {first + "\n" + second, "\xEF\xBB\xBF" + first + "\r\n\r\n" + second + "\r\n",
        " [\n" + first + ",\n " + second + "\n]\n"}) {
    const FileTable table = Must(ParseFileList(text, {}));
    EXPECT_EQ(table.paths[0], "a \"1\".mp4");
    EXPECT_THAT(table.labels, ElementsAre(1, 0));
    EXPECT_THAT(table.starts, ElementsAre(0, 2));
    ASSERT_EQ(table.extras.size(), 3);
    EXPECT_EQ(table.extras[0].kind, CellKind::kReal);
    EXPECT_EQ(table.extras[1].values[0], "}]é");
    EXPECT_EQ(table.extras[1].values[1], "");
    EXPECT_EQ(table.extras[2].values[1], R"([1, {"a": 2}])");
  }
}

TEST(JsonRowsTest, RowsMayBeArraysOrPaths) {
  EXPECT_THAT(Must(ParseFileList(R"([["a.mp4", 3], ["b.mp4", 1]])", {})).labels, ElementsAre(3, 1));
  EXPECT_THAT(Must(ParseFileList("[\"a.mp4\", 3]\n[\"b.mp4\", 1]\n", {})).labels,
              ElementsAre(3, 1));
  EXPECT_EQ(Must(ParseFileList(R"(["a.mp4", "b.mp4"])", {})).paths[1], "b.mp4");
}

TEST(JsonRowsTest, RowsMayLieAcrossThePiecesThatAreRead) {
  std::string text = "[";
  for (int row = 0; row < 3000; ++row)
    absl::StrAppend(&text, row > 0 ? ",\n" : "", R"({"path": ")", row, R"(.mp4", "note": ")",
                    std::string(row % 997, '}'), R"(\\"})", std::string(row % 601, ' '));
  const FileTable table = Must(ParseFileList(text + "]", {}));
  ASSERT_EQ(table.paths.size(), 3000);
  for (int row = 0; row < 3000; ++row)
    ASSERT_EQ(table.extras[0].values[row], std::string(row % 997, '}') + "\\");
  EXPECT_TRUE(
      Fails(ParseFileList(text + "]\n[]", {}), kInvalid, "line 3001: text follows the end"));
}

TEST(JsonRowsTest, AnObjectMayBeKeyedByVideo) {
  constexpr char kKinetics[] = R"({
      "x": {"duration": 10.0, "annotations": {"label": "rowing", "segment": [17.0, 27.0]}},
      "y": {"duration": 10.0, "annotations": {"segment": [0, 10], "label": "baking"}}})";
  const FileTable whole = Must(ParseFileList(kKinetics, {.path_template = "{key}.mp4"}));
  EXPECT_EQ(whole.paths[1], "y.mp4");
  EXPECT_THAT(whole.labels, ElementsAre(1, 0));
  EXPECT_THAT(whole.ends, ElementsAre(27, 10));
  const FileTable cut = Must(ParseFileList(kKinetics, {.path_template = "{key}_{start:03d}.mp4"}));
  EXPECT_EQ(cut.paths[0], "x_017.mp4");
  EXPECT_TRUE(cut.starts.empty() && cut.ends.empty());

  const FileTable events = Must(ParseFileList(
      R"({"version": "1.3", "database": {"x": {"annotations": [
          {"segment": [1, 2], "label": "b"}, {"segment": [3, 4], "label": "a"}]}}})",
      {.path_template = "v_{key}.mp4"}));
  EXPECT_THAT(events.starts, ElementsAre(1, 3));
  EXPECT_THAT(events.labels, ElementsAre(1, 0));
  EXPECT_THAT(Must(ParseFileList(R"({"a.mp4": 3, "b.mp4": [1]})", {})).labels, ElementsAre(3, 1));
  EXPECT_EQ(Must(ParseFileList(R"({"info": {"a": 1}, "path": "a.mp4"})", {})).paths[0], "a.mp4");
}

TEST(JsonRowsTest, AnyTypoInAKeyedListGivesRowsOrAnError) {
  const std::string list = R"({"a.mp4": {"n": [1], "annotations": [{"segment": [1, 2]}]}, )"
                           R"("b.mp4": ["x", "y"]})";
  for (size_t at = 1; at < list.size(); ++at) {
    for (const char* typo : {"", ",", ":", "\"", "{", "}", "[", "]", "\\"}) {
      const std::string text = std::string(list).replace(at, 1, typo);
      const absl::Status status = ParseFileList(text, {.multi_label = true}).status();
      EXPECT_TRUE(status.ok() || absl::IsInvalidArgument(status)) << text;
    }
  }
}

TEST(JsonRowsTest, ErrorsGiveTheLineOrTheRecord) {
  const std::pair<const char*, const char*> faults[] = {
      {R"({"a.mp4": {"label": 1},})", "not a row of valid JSON"},
      {R"([{"path": "a.mp4"}, {"path": "b.mp4"}, {"label": 1}])", "record 3: the path is missing"},
      {R"([{"path": "a.mp4"}, {"path": b}])", "record 2: it is not a row of valid JSON"},
      {R"({"a.mp4": {"start": 1}, "b.mp4": {"start": "x"}})", "record 'b.mp4': 'x' is not a time"},
      {"{\"path\": \"a.mp4\"}\n{\"path\": \"b.mp", "line 2: the JSON does not end"},
      {"[\n{\"path\": \"a.mp4\"},\n{\"path\": \"b.mp4\"}", "does not end"},
      {"{\"path\": \"a.mp4\"}\n\n{\"path\": b}", "line 3: it is not a row of valid JSON"},
      {"{\"path\": \"a.mp4\"}\n{\"label\": 1}", "line 2: the path is missing"},
      {"{\"path\": \"a.mp4\"}\n[\"b.mp4\"]", "line 2: some rows name their cells"},
      {"{\"path\": \"caf\xE9.mp4\"}", "UTF-8"},
      {"{\"clip\": \"a.mp4\"}", "no column called path, only clip"},
      {"[]", "it lists no video"}};
  for (const auto& [text, message] : faults)
    EXPECT_TRUE(Fails(ParseFileList(text, {}), kInvalid, message)) << text;
}

}  // namespace
}  // namespace framefeed::test
