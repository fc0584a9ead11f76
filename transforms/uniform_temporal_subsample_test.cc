#include "framefeed/tests/support/pictures.h"

namespace framefeed::test {
namespace {

std::vector<int> TimesKept(int count, int length) {
  const Tensor clip =
      PixelsAfter(absl::StrCat("{name: UniformTemporalSubsample, num_samples: ", count, "}"),
                  CoordinateClip(length, 1, 1));
  std::vector<int> times;
  for (int i = 0; i < clip.shape()[0]; ++i) times.push_back(clip.Row(i).values<uint8_t>()[2]);
  return times;
}

TEST(UniformTemporalSubsampleTest, SpreadsFramesFromTheFirstToTheLast) {
  EXPECT_THAT(TimesKept(4, 9), ElementsAre(0, 2, 5, 8));
  EXPECT_THAT(TimesKept(5, 3), ElementsAre(0, 0, 1, 1, 2));
  EXPECT_THAT(TimesKept(1, 9), ElementsAre(0));
}

TEST(UniformTemporalSubsampleTest, RowsFollowAndUnseenTracksGo) {
  Sample sample = CoordinateClip(3, 8, 8);
  sample.fields["times"] = Rows{{.picture_key = "video", .axes = {.frames = 3}},
                                Tensor::Of(std::vector<int64_t>{10, 11, 12}, {3})};
  // Only the middle frame shows the second object.
  Boxes tracks("video", {{0, 0, 1, 1}, {}, {0, 0, 2, 2}, {4, 4, 8, 8}, {0, 0, 3, 3}, {}});
  tracks.axes.frames = 3;
  sample.fields["boxes"] = tracks;
  sample = Must(Transformed("{name: UniformTemporalSubsample, num_samples: 2}", sample));
  EXPECT_THAT(ValuesOf<int64_t>(*TensorIn(sample.fields.at("times"))), ElementsAre(10, 12));
  EXPECT_THAT(BoxesIn(sample), ElementsAre(ElementsAre(0, 0, 1, 1), ElementsAre(0, 0, 3, 3)));
}

TEST(UniformTemporalSubsampleTest, OtherFramesAreNotRendered) {
  Sample sample = CoordinateClip(9, 2, 2);
  std::vector<int64_t> rendered;
  EditFrames(std::get<Picture>(sample.fields.at("video")), [&](const Tensor&, int64_t position) {
    rendered.push_back(position);
    return absl::OkStatus();
  });
  PixelsAfter("{name: UniformTemporalSubsample, num_samples: 3}", sample);
  EXPECT_THAT(rendered, ElementsAre(0, 4, 8));
}

TEST(UniformTemporalSubsampleTest, AnImageIsPassedOverOnlyBesideAClip) {
  constexpr char kYaml[] = "{name: UniformTemporalSubsample, num_samples: 2}";
  Sample sample = CoordinateImage(4, 4);
  EXPECT_TRUE(Fails(Transformed(kYaml, sample), kInvalid, "'image' is an image"));
  sample.fields.merge(CoordinateClip(5, 4, 4).fields);
  sample = Must(Transformed(kYaml, sample));
  EXPECT_THAT(Pixels(sample).shape(), ElementsAre(2, 4, 4, 3));
  EXPECT_THAT(Pixels(sample, "image").shape(), ElementsAre(4, 4, 3));
}

}  // namespace
}  // namespace framefeed::test
