#include "framefeed/core/config/registry.h"
#include "framefeed/tests/support/pictures.h"
#include "framefeed/transforms/resize.pb.h"
#include "framefeed/transforms/transform.h"

namespace framefeed::test {
namespace {

TEST(VideoNamesTest, WorkOnlyOnTheVideo) {
  Sample sample = CoordinateClip(1, 20, 40);
  sample.fields["other"] = Value(sample.fields.at("video"));
  Must(Must(Registry<Transform>::Parse("{name: ResizeVideo, size: 10}"))->Apply(sample, Random(0)));
  EXPECT_EQ(std::get<Picture>(sample.fields.at("video")).size(), (Size{10, 20}));
  EXPECT_EQ(std::get<Picture>(sample.fields.at("other")).size(), (Size{20, 40}));
}

TEST(VideoNamesTest, OptionsWithoutANameMakeTheGeneralTransform) {
  EXPECT_TRUE(Fails(Registry<Transform>::Create(ResizeOptions()), kInvalid, "Resize: give either"));
}

}  // namespace
}  // namespace framefeed::test
