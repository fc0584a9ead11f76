#include "framefeed/render/render.h"

#include <algorithm>
#include <atomic>

#include "framefeed/render/shared_frames.h"
#include "framefeed/render/stage.h"
#include "framefeed/tests/support/checks.h"

namespace framefeed::test {
namespace {

// Frame i is 2x2 at level i. It fills only whole, packed frames.
class Levels final : public PixelSource {
 public:
  PixelFormat format() const override { return {.size = {2, 2}}; }
  absl::Status Decode(Targets targets, internal::RenderPass&) const override {
    ++passes;
    for (const FrameTarget& target : targets) {
      std::fill_n(target.buffer.data, 12, static_cast<std::byte>(target.frame));
      FF_RETURN_IF_ERROR(target.Filled());
      last = target;
    }
    return absl::OkStatus();
  }

  mutable std::atomic<int> passes = 0;
  mutable FrameTarget last;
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
  Must(internal::Render(jobs, {}));
  EXPECT_EQ(source->passes, 1);
  EXPECT_THAT(ValuesOf<uint8_t>(outputs[0].Row(1)), ::testing::Each(7));
  EXPECT_THAT(ValuesOf<uint8_t>(outputs[1].Row(1)), ::testing::Each(27));
  EXPECT_THAT(ValuesOf<uint8_t>(outputs[2]), ElementsAre(15, 15, 15, 27, 27, 27));
}

TEST(RenderTest, APictureAloneAlsoPassesOnceOverASourceAtSeveralDepths) {
  const auto source = std::make_shared<Levels>();
  std::vector<Picture> views = {Picture::Clip(source, {1}), Picture::Clip(source, {2}),
                                Picture::Clip(source, {3})};
  const auto double_levels = [](const Tensor& pixels, int64_t) {
    for (uint8_t& level : pixels.values<uint8_t>()) level *= 2;
    return absl::OkStatus();
  };
  for (const int view : {1, 2, 2}) internal::Restage(views[view], double_levels);
  const Tensor pixels = Must(Picture::Stack(views).Render());
  EXPECT_EQ(source->passes, 1);
  for (int view = 0; const int level : {1, 4, 12})
    EXPECT_THAT(ValuesOf<uint8_t>(pixels.Row(view++)), ::testing::Each(level));
}

TEST(RenderTest, ACacheReachesTheSourceFromEitherSideOfAStage) {
  for (const bool shared_first : {false, true}) {
    const auto source = std::make_shared<Levels>();
    const auto cache = std::make_shared<FrameCache>();
    Picture picture = Picture::Clip(source, {0});
    if (shared_first) picture.ShareFrames(cache);
    internal::Restage(picture);
    picture.ShareFrames(cache);
    picture.Crop({0, 0, 1, 1});
    Must(picture.Render(nullptr, KeepFrames::kYes));
    EXPECT_EQ(source->last.cache, cache.get());
    EXPECT_TRUE(source->last.keeps_frame);
    Must(picture.Render());
    EXPECT_FALSE(source->last.keeps_frame);
  }
}

TEST(RenderTest, ASamplesPicturesShareOneCache) {
  const Picture picture = Picture::Clip(std::make_shared<Levels>(), {0});
  Sample sample;
  sample.fields["b"] = picture;
  internal::ShareFrames(sample);
  sample.fields["a"] = picture;
  internal::ShareFrames(sample);
  const auto cache = std::get<Picture>(sample.fields["a"]).frame_cache();
  ASSERT_EQ(cache, std::get<Picture>(sample.fields["b"]).frame_cache());
  EXPECT_FALSE(internal::HoldsFrames(sample));
  cache->Insert({"source", 0}, std::make_shared<int>(), 4);
  EXPECT_TRUE(internal::HoldsFrames(sample));
}

TEST(FrameCacheTest, AFullCacheDeclinesNewFramesButCorrectsItsOwn) {
  FrameCache cache(10);
  const auto corrected = std::make_shared<int>(2);
  cache.Insert({"a", 0}, std::make_shared<int>(1), 6);
  cache.Insert({"b", 0}, std::make_shared<int>(3), 6);
  cache.Insert({"a", 0}, corrected, 6);
  EXPECT_EQ(cache.Find({"a", 0}).get(), corrected.get());
  EXPECT_EQ(cache.Find({"b", 0}), nullptr);
  EXPECT_TRUE(cache.HasRoomFor(4));
  EXPECT_FALSE(cache.HasRoomFor(5));
}

}  // namespace
}  // namespace framefeed::test
