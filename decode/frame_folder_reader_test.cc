#include "framefeed/decode/frame_folder_reader.h"

#include <algorithm>
#include <filesystem>

#include "framefeed/decode/label_png.h"
#include "framefeed/tests/support/checks.h"

namespace framefeed::test {
namespace {

void WriteGrey(const std::string& name, uint8_t level, int side = 20) {
  const Tensor pixels = Must(Tensor::Allocate(DType::kUint8, {side, side}));
  std::ranges::fill(pixels.values<uint8_t>(), level);
  Must(WritePng(ScratchPath(name), pixels));
}

int LevelOf(FrameSource& frames, int64_t index) {
  return Must(frames.Get(index)).values<uint8_t>()[0];
}

TEST(FrameFolderReaderTest, NaturalOrderAndTime) {
  uint8_t level = 0;
  for (const char* name : {"f1.png", "F2.PNG", "f010.png", "f11.jpg", "g0.png"})
    WriteGrey(absl::StrCat("order/", name), level++);
  for (const char* name : {"order/._f1.png", "order/Thumbs.db", "order/sub.png/f0.png"})
    WriteScratch(name, "junk");
  const auto frames = Must(FrameFolderReader::Open(ScratchPath("order"), {.fps = 30000.0 / 1001}));
  ASSERT_EQ(frames->size(), 5);
  for (int i = 0; i < 5; ++i) EXPECT_EQ(LevelOf(*frames, i), i);
  EXPECT_EQ(frames->frame_rate().denominator, 1001);
  EXPECT_EQ(Must(frames->IndexAt(0.1001)), 3);
  EXPECT_TRUE(Fails(frames->Get(5), kOutOfRange, "no frame 5"));
}

TEST(FrameFolderReaderTest, TheCacheHoldsOnlyWhatFits) {
  for (int i = 0; i < 3; ++i) WriteGrey(absl::StrCat("cache/", i, ".png"), 7);
  const auto frames = Must(
      FrameFolderReader::Open(ScratchPath("cache"), {.cache_bytes = int64_t{2} * 20 * 20 * 3}));
  Must(frames->GetBatch(std::vector<int64_t>{0, 1, 2}));
  std::filesystem::remove_all(ScratchPath("cache"));
  EXPECT_EQ(LevelOf(*frames, 1), 7);
  EXPECT_TRUE(Fails(frames->Get(0), kNotFound, "0.png"));
}

TEST(FrameFolderReaderTest, FramesMustShareASize) {
  WriteGrey("sizes/0.png", 0);
  WriteGrey("sizes/1.png", 0, 21);
  EXPECT_TRUE(Fails(Must(FrameFolderReader::Open(ScratchPath("sizes")))->Get(1), kDataLoss,
                    "1.png: it is 21x21"));
}

}  // namespace
}  // namespace framefeed::test
