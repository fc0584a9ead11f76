#include "framefeed/decode/internal/cache/packed_frame.h"

#include "framefeed/core/random.h"
#include "framefeed/decode/internal/frames/frame_renderer.h"
#include "framefeed/decode/internal/frames/frame_shrinker.h"
#include "framefeed/tests/support/checks.h"
#include "framefeed/tests/support/scratch.h"

namespace framefeed::test {
namespace {

using internal::DecodedFrame;

int Between(int low, int high, Random& random) {
  return static_cast<int>(random.Integer(low, high));
}

DecodedFrame RandomFrame(Random& random) {
  const auto coin = [&] { return random.Real() < 0.5; };
  DecodedFrame frame = {
      {.size = {Between(1, 150, random), Between(1, 90, random)},
       .type = coin() ? kernels::SampleType::kUint8 : kernels::SampleType::kUint16,
       .packed = random.Real() < 0.3,
       .orientation = {coin(), coin(), coin()}}};
  kernels::ImageFormat& format = frame.format;
  frame.bits = format.type == kernels::SampleType::kUint8 ? 8 : 16;
  format.color = kernels::ColorMatrix::FromYuv(0.299, 0.114, frame.bits, coin());
  if (!format.packed && coin()) format.chroma_x = format.chroma_y = {1, 0.5};
  const int64_t stride = int64_t{format.size.width} * frame.pixel_bytes();
  frame.memory = Must(Tensor::Allocate(DType::kUint8, {3, format.size.height, stride}));
  for (uint8_t& byte : frame.memory.values<uint8_t>()) byte = random.Bits();
  for (int p = 0; p < 3; ++p) frame.planes[p] = {frame.memory.Row(p).data(), stride};
  return frame;
}

Rect RandomPart(Size size, Random& random) {
  const int top = Between(0, size.height - 1, random);
  const int left = Between(0, size.width - 1, random);
  return {top, left, Between(1, size.height - top, random), Between(1, size.width - left, random)};
}

TEST(PackedFrameTest, TheBandsThatARecipeReadsRenderAsTheWholeFrame) {
  for (int seed = 0; seed < 400; ++seed) {
    SCOPED_TRACE(seed);
    Random random(seed);
    const DecodedFrame frame = Must(
        internal::FrameShrinker(seed % 2 * Between(1, 60, random)).Shrink(RandomFrame(random)));
    const Size upright = frame.format.orientation.Apply(frame.format.full_size());
    PixelRecipe recipe = {.source = RandomPart(upright, random),
                          .filter = static_cast<Filter>(Between(0, 6, random))};
    recipe.resized =
        seed % 3 == 0 ? recipe.source.size() : Size{Between(1, 80, random), Between(1, 80, random)};
    recipe.window = RandomPart(recipe.resized, random);
    recipe.canvas = recipe.window.size();
    std::vector<std::byte> pixels(size_t{3} * recipe.canvas.height * recipe.canvas.width);
    const FrameTarget target = {.recipe = &recipe, .buffer = {pixels.data()}};
    Must(internal::FrameRenderer().Render(frame, {&target, 1}));
    const std::vector<std::byte> expected = pixels;

    const std::string packed(Must(internal::FramePacker().Pack(frame)));
    const std::optional<DecodedFrame> unpacked =
        Must(internal::UnpackFrame(packed, {upright, {&target, 1}}));
    ASSERT_TRUE(unpacked);
    EXPECT_EQ(unpacked->format, frame.format);
    Must(internal::FrameRenderer().Render(*unpacked, {&target, 1}));
    ASSERT_EQ(pixels, expected);
    EXPECT_FALSE(Must(internal::UnpackFrame(packed, {Size{upright.height + 1, upright.width}})));
    EXPECT_FALSE(Must(
        internal::UnpackFrame(packed.substr(0, random.Integer(0, std::ssize(packed) - 1)), {})));
  }
}

// It holds an image of 3 by 5 pixels, whose bytes count up in steps of 5.
TEST(PackedFrameTest, ACacheOfVersion1IsRead) {
  const std::string log = WriteScratch("log", Contents("tests/formats/cache_v1.log"));
  internal::CacheLog records(Must(internal::PrivateFile::OpenOrCreate(log)));
  ASSERT_TRUE(records.CatchUp());
  ASSERT_EQ(records.table().entries(), 1);
  const std::string data = Contents("tests/formats/cache_v1.data");
  const std::optional<internal::EntryHeader> header = internal::EntryHeader::Parse(data);
  ASSERT_TRUE(header);
  EXPECT_EQ(records.table().Find(header->key.place_hash())->size, data.size());
  const std::string packed = data.substr(data.size() - header->parts.back().size);
  EXPECT_EQ(internal::ChecksumOf(internal::BytesOfText(packed)), header->parts.back().checksum);
  const std::optional<DecodedFrame> frame = Must(internal::UnpackFrame(packed, {Size{3, 5}}));
  ASSERT_TRUE(frame);
  for (int i = 0; i < 45; ++i) EXPECT_EQ(frame->planes[0].Row<uint8_t>(i / 15)[i % 15], 5 * i);
}

}  // namespace
}  // namespace framefeed::test
