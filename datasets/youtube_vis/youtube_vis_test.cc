#include <algorithm>

#include "framefeed/core/config/registry.h"
#include "framefeed/datasets/dataset.h"
#include "framefeed/decode/label_png.h"
#include "framefeed/tests/support/checks.h"

namespace framefeed::test {
namespace {

using Box = BoxFormat::Box;

// The cat has no box, and shows only in the last frame. The second video has no track.
constexpr char kFile[] = R"({
"categories": [{"id": 3, "name": "dog"}, {"id": 7, "name": "cat"}],
"videos": [{"id": 5, "file_names": ["a/0.png", "a/1.png", "a/2.png"]},
           {"id": 6, "file_names": ["a/0.png"], "height": 5, "width": 7}],
"annotations": [
  {"id": 11, "video_id": 5, "category_id": 3, "bboxes": [[1, 1, 3, 2], null, null],
   "segmentations": [{"size": [5, 6], "counts": "6230009"}, null, null]},
  {"id": 12, "video_id": 5, "category_id": 7,
   "segmentations": [null, null, {"size": [5, 6], "counts": [9, 2, 19]}]},
  {"id": 13, "video_id": 5, "category_id": 7, "iscrowd": 1, "bboxes": [null, [0, 0, 6, 5], null]}]})";

std::shared_ptr<const Dataset> Open(std::string_view options) {
  const Tensor pixels = Must(Tensor::Allocate(DType::kUint8, {5, 6}));
  std::ranges::fill(pixels.values<uint8_t>(), 9);
  for (int frame = 0; frame < 3; ++frame)
    Must(WritePng(ScratchPath(absl::StrCat("vis/JPEGImages/a/", frame, ".png")), pixels));
  return Must(Registry<Dataset>::Parse(absl::StrCat(
      "{name: YouTubeVis, annotations: ", WriteScratch("vis/a.json", kFile), ", ", options, "}")));
}

std::vector<int64_t> RowsOf(const Sample& sample, const std::string& key) {
  return ValuesOf<int64_t>(*TensorIn(sample.fields.at(key)));
}

TEST(YouTubeVisTest, AWholeVideoHasAllItsTracks) {
  const auto dataset = Open("first_label: 1");
  EXPECT_EQ(dataset->table().size(), 1);
  EXPECT_THAT(dataset->table().classes(), ElementsAre("background", "dog", "cat"));
  EXPECT_THAT(dataset->table().category_ids(), ElementsAre("", "3", "7"));
  EXPECT_EQ(Must(dataset->table().ShapeOf(0)).frames, 3);
  const Sample sample = Must(dataset->Load({.index = 0}));
  EXPECT_THAT(RowsOf(sample, "labels"), ElementsAre(1, 2));
  EXPECT_THAT(RowsOf(sample, "track_ids"), ElementsAre(11, 12));
  // The cat's run goes from the bottom of one column to the top of the next.
  EXPECT_THAT(std::get<Boxes>(sample.fields.at("boxes")).corners,
              ElementsAre(Box{1, 1, 4, 3}, Box{}, Box{}, Box{}, Box{}, Box{1, 0, 3, 5}));
  EXPECT_THAT(std::get<Boxes>(sample.fields.at("crowd_boxes")).corners,
              ElementsAre(Box{}, Box{0, 0, 6, 5}, Box{}));
  const Tensor masks = Must(std::get<Masks>(sample.fields.at("masks")).pixels.Render());
  std::vector<int64_t> areas;
  for (int64_t i = 0; i < masks.shape()[0]; ++i)
    areas.push_back(std::ranges::count(masks.Row(i).values<uint8_t>(), 1));
  EXPECT_THAT(areas, ElementsAre(6, 0, 0, 0, 0, 2));
}

TEST(YouTubeVisTest, AClipHasOnlyTheTracksThatItShows) {
  const auto dataset = Open("sampler: {name: Strided, num_frames: 2, stride: 1}, first_label: 0");
  for (int seed = 0; seed < 8; ++seed) {
    const Sample sample = Must(dataset->Load({.index = 0, .random = Random(seed)}));
    const int64_t first = RowsOf(sample, "frame_indices")[0];
    EXPECT_THAT(RowsOf(sample, "track_ids"), ElementsAre(11 + first));
    EXPECT_THAT(RowsOf(sample, "labels"), ElementsAre(first));
  }
}

TEST(YouTubeVisTest, FramesMustHaveTheStatedSize) {
  const auto dataset = Open("test_mode: true");
  EXPECT_FALSE(Must(dataset->Load({.index = 0})).fields.contains("boxes"));
  EXPECT_TRUE(
      Fails(dataset->Load({.index = 1}), kDataLoss, "a/0.png: it is 6x5, but videos[1] (id 6) of"));
  Findings findings;
  Must(dataset->Inspect(1, findings));
  ASSERT_EQ(findings.size(), 1);
  EXPECT_EQ(findings[0].kind, Finding::Kind::kSizeMismatch);
}

}  // namespace
}  // namespace framefeed::test
