#include "framefeed/tests/support/pictures.h"

namespace framefeed::test {
namespace {

std::string Text(const Fields& fields) {
  std::string text;
  for (const auto& [key, value] : fields) text += key + std::get<std::string>(value);
  return text;
}

TEST(RenameTest, Collisions) {
  const Sample sample = {.fields = {{"a", "1"}, {"b", "2"}}, .meta = {{"a", "3"}, {"c", "4"}}};
  const std::pair<const char*, const char*> cases[] = {
      {"Rename, input_key: [a, b], output_key: [b, a]", "a2b1 a3c4"},
      {"Rename, input_key: a, output_key: b", "b2 a3c4"},
      {"RenameMeta, input_key: a, output_key: c", "a1b2 c4"},
      {"RenameMeta, input_key: a, output_key: c, force: true", "a1b2 c3"},
      {"RenameMeta, input_key: [a, c], output_key: [a, d], move: true", "a1b2d4 a3c4"},
      {"RenameMeta, input_key: a, output_key: a, move: true, force: true", "a3b2 a3c4"}};
  for (const auto& [options, expected] : cases) {
    const Sample renamed = Must(Transformed(absl::StrCat("{name: ", options, "}"), sample));
    EXPECT_EQ(Text(renamed.fields) + " " + Text(renamed.meta), expected) << options;
  }
  EXPECT_TRUE(Fails(Transformed("{name: Rename, input_key: z, output_key: y}", sample), kInvalid,
                    "no 'z'"));
}

TEST(RenameTest, BoxesFollowTheirPictureAndRows) {
  Sample sample = CoordinateImage(4, 4);
  sample.fields.insert(
      {{"boxes", Boxes{"image", {}, "objects"}}, {"labels", Rows{ObjectsOf("image"), Tensor()}}});
  sample =
      Must(Transformed("{name: Rename, input_key: [image, labels], output_key: [x, y]}", sample));
  EXPECT_EQ(std::get<Boxes>(sample.fields.at("boxes")).picture_key, "x");
  EXPECT_EQ(std::get<Rows>(sample.fields.at("y")).picture_key, "x");
}

}  // namespace
}  // namespace framefeed::test
