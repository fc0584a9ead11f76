#include "framefeed/datasets/coco/coco_parser.h"

#include "absl/strings/str_join.h"
#include "framefeed/tests/support/checks.h"

namespace framefeed::test {
namespace {

using internal::CocoFile;

constexpr char kPlain[] =
    R"({"images": [{"id": 1, "file_name": "a/b.jpg", "height": 5, "width": 6}],
"annotations": [{"id": 9, "image_id": 1, "category_id": 0, "bbox": [1, 1, 3, 2], "area": 6, "iscrowd": 0, "segmentation": [[1, 1, 4, 1, 4, 3, 1, 3]]}],
"categories": [{"id": 0, "name": "cat"}]})";

// Everything that the changed file says, as text.
absl::StatusOr<std::string> Read(std::string_view from = "{", std::string_view to = "{",
                                 std::string text = kPlain) {
  text.replace(text.find(from), from.size(), to);
  FF_ASSIGN_OR_RETURN(const CocoFile file, internal::ParseCocoFile(*MemorySource("c.json", text)));
  std::string all = absl::StrCat(file.image_ids[0], " ", file.file_names[0]);
  for (const CocoFile::Annotation& annotation : file.AnnotationsOf(0)) {
    absl::StrAppend(&all, " ", file.categories[annotation.category].name, " ",
                    absl::StrJoin(annotation.box, ","), annotation.crowd ? " crowd" : "",
                    annotation.usable() ? "" : " ignored");
    FF_ASSIGN_OR_RETURN(const kernels::Runs runs, file.MaskOf(annotation, file.images[0].size));
    for (const kernels::Run& run : runs) absl::StrAppend(&all, " ", run.begin, "-", run.end);
  }
  return all;
}

constexpr char kPolygon[] = "[[1, 1, 4, 1, 4, 3, 1, 3]]";

TEST(CocoParserTest, HoweverItIsWrittenItIsTheSameFile) {
  const std::pair<const char*, const char*> changes[] = {
      {"{", "\xEF\xBB\xBF{\"info\": {\"images\": [1]},\r\n"},
      {"\"image_id\": 1", "\"image_id\": \"1\""},
      {"\"id\": 1", "\"id\": 1.0"},
      {"a/b.jpg", "a\\\\b.jpg"},
      {"\"width\": 6", "\"width\": \"6\", \"extra\": NaN"},
      {"\"width\": 6}", R"("width": 6}, {"id": "1", "file_name": "a/b.jpg"})"},
      {"\"area\": 6, \"iscrowd\": 0,", ""},
      {"\"area\": 6, \"iscrowd\": 0", "\"area\": NaN, \"iscrowd\": false, \"ignore\": null"},
      {kPolygon, "[1, 1, 4, 1, 4, 3, 1, 3]"},
      {kPolygon, "[[1, 1], [4, 1], [4, 3], [1, 3]]"},
      {kPolygon, "[[0, 0, 5, 5], [], [1, 1, 4, 1, 4, 3, 1, 3]]"},
      {kPolygon, R"({"counts": "6230009", "size": [5, 6]})"},
      {kPolygon, R"({"size": [5, 6], "counts": [6, 2, 3, 2, 3, 2, 12.0]})"}};
  for (const auto& [from, to] : changes)
    EXPECT_EQ(Must(Read(from, to)), "1 a/b.jpg cat 1,1,3,2 6-8 11-13 16-18") << to;
  for (const char* empty : {"null", "[]", "[[]]", "{}", "\"\""})
    EXPECT_EQ(Must(Read(kPolygon, empty)), "1 a/b.jpg cat 1,1,3,2");
  EXPECT_THAT(Must(Read("\"iscrowd\": 0", "\"iscrowd\": \"1\", \"ignore\": true")),
              HasSubstr("crowd ignored"));
  EXPECT_EQ(Must(Read("{", "{", R"({"categories": [{"name": "x", "id": "k"}], "annotations": [
      {"bbox": [1, 1, 1, 1], "category_id": "k", "image_id": "p", "id": 1}, {"bbox": [2, 2, 2, 2], "category_id": "k", "image_id": "q", "id": 1},
      {"bbox": [3, 3, 3, 3], "category_id": "k", "image_id": "p", "id": 1}], "images": [{"file_name": "f", "id": "p"}, {"file_name": "g", "id": "q"}]})")),
            "p f x 1,1,1,1 x 3,3,3,3");
}

TEST(CocoParserTest, ErrorsNameTheRecordAndTheCause) {
  const std::array<const char*, 3> cases[] = {
      {"\"image_id\": 1", "\"image_id\": 2",
       "annotations[0] (id 9): its image_id 2 is not among the images"},
      {"\"category_id\": 0", "\"category_id\": 4",
       "annotations[0] (id 9): its category_id 4 is not among"},
      {"[1, 1, 3, 2]", "[1, 1, 3]", "annotations[0] (id 9): its bbox has 3 numbers"},
      {"[1, 1, 3, 2]", "[1, \"x\", 3, 2]", "annotations[0] (id 9), bbox: \"x\" is not a number"},
      {"[[1, 1, 4", "[[1e9, 1, 4",
       "annotations[0] (id 9), segmentation: 1e+09 is beyond the limit"},
      {kPolygon, R"({"counts": [6, 2], "size": [5, 6]})",
       "annotations[0] (id 9): its RLE run lengths total 8"},
      {kPolygon, R"({"counts": [30], "size": [6, 5]})",
       "annotations[0] (id 9): its RLE's size is [6, 5]"},
      {"\"width\": 6}", R"("width": 6}, {"id": 1, "file_name": "c.jpg"})",
       "images[1] (id 1): 'a/b.jpg' has the same id"},
      {"\"file_name\"", "\"name\"", "images[0] (id 1): it has no file_name"},
      {"\"area\": 6,", "\"area\": 6", "line 2: annotations[0] (id 9)"},
      {"\"images\"", "\"pictures\"", "it is not a COCO file"},
      {"{", "[{", "it is not a COCO file"},
      {"\"cat\"}]}", "\"cat\"}]} {}", "text follows"}};
  for (const auto& [from, to, message] : cases)
    EXPECT_TRUE(Fails(Read(from, to), kInvalid, absl::StrCat("c.json: ", message)));
  const std::string whole = kPlain;
  for (size_t length = 1; length < whole.size(); ++length)
    EXPECT_TRUE(Fails(Read("{", "{", whole.substr(0, length)), kInvalid, "c.json: "));
}

}  // namespace
}  // namespace framefeed::test
