#include "framefeed/render/render.h"

#include <algorithm>
#include <atomic>

#include "framefeed/render/stage.h"
#include "framefeed/tests/support/checks.h"

namespace framefeed::test {
namespace {

// Frame i is 2x2 at level i. It fills only whole, packed frames.
class Levels final : public PixelSource {
 public:
  Size frame_size() const override { return {2, 2}; }
  absl::Status Render(std::span<const FrameTarget> targets) const override {
    ++passes;
    for (const FrameTarget& target : targets)
      std::fill_n(target.buffer.data, 12, static_cast<std::byte>(target.frame));
    return absl::OkStatus();
  }

  mutable std::atomic<int> passes = 0;
};

TEST(RenderTest, PicturesAndTheirStagesShareOnePassOverASource) {
  const auto source = std::make_shared<Levels>();
  std::vector<Picture> pictures(3, Picture::Clip(source, {5, 7}));
  internal::Restage(pictures[1], [](const Tensor& pixels, int64_t frame) {
    for (uint8_t& level : pixels.values<uint8_t>()) level += 10 * (frame + 1);
    return absl::OkStatus();
  });
  pictures[2] = pictures[1];
  internal::Restage(pictures[2]);
  pictures[2].Crop({0, 0, 1, 1});

  std::vector<Tensor> outputs;
  std::vector<internal::RenderJob> jobs;
  for (const Picture& picture : pictures)
    jobs.push_back(
        {&picture,
         outputs.emplace_back(Must(Tensor::Allocate(picture.dtype(), picture.shape()))).data()});
  Must(internal::RenderPictures(jobs, {}));
  EXPECT_EQ(source->passes, 1);
  EXPECT_THAT(ValuesOf<uint8_t>(outputs[0].Row(1)), ::testing::Each(7));
  EXPECT_THAT(ValuesOf<uint8_t>(outputs[1].Row(1)), ::testing::Each(27));
  EXPECT_THAT(ValuesOf<uint8_t>(outputs[2]), ElementsAre(15, 15, 15, 27, 27, 27));
}

}  // namespace
}  // namespace framefeed::test
