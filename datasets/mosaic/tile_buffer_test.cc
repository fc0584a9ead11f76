#include "framefeed/datasets/mosaic/tile_buffer.h"

#include "framefeed/tests/support/checks.h"

namespace framefeed::test {
namespace {

// Its one pixel tells how often it has been decoded.
class Counter final : public PixelSource {
 public:
  PixelFormat format() const override { return {.size = {1, 1}, .channels = 1}; }
  absl::Status Decode(Targets targets, internal::RenderPass&) const override {
    *targets[0].buffer.data = static_cast<std::byte>(++decodes_);
    return targets[0].Filled();
  }

 private:
  mutable int decodes_ = 0;
};

Picture NewImage() { return Picture::Images(std::make_shared<Counter>()); }

int Decodes(const internal::TileBuffer& buffer, const Picture& image, int64_t epoch = 0) {
  return Must(buffer.Render(image, /*row=*/0, epoch)).values<uint8_t>()[0];
}

TEST(TileBufferTest, GivesOnlyTheSameSourceRecipeAndEpoch) {
  const internal::TileBuffer buffer(8, {1, 1});
  Picture image = NewImage();
  EXPECT_EQ(Decodes(buffer, image), 1);
  EXPECT_EQ(Decodes(buffer, image, /*epoch=*/1), 2);
  EXPECT_EQ(Decodes(buffer, image), 1);
  image.Flip();
  EXPECT_EQ(Decodes(buffer, image), 3);
}

TEST(TileBufferTest, KeepsItsCountAndAtMostAGibibyte) {
  // A gibibyte holds 21 images of the larger size.
  for (const auto& [side, kept] : {std::pair(640, 30), std::pair(4096, 21)}) {
    const internal::TileBuffer buffer(30, {side, side});
    const Picture first = NewImage();
    Decodes(buffer, first);
    for (int i = 1; i < kept; ++i) Decodes(buffer, NewImage());
    EXPECT_EQ(Decodes(buffer, first), 1);
    Decodes(buffer, NewImage());
    EXPECT_EQ(Decodes(buffer, first), 2);
  }
}

}  // namespace
}  // namespace framefeed::test
