#include "framefeed/decode/image_reader.h"

#include "framefeed/core/random.h"
#include "framefeed/tests/support/checks.h"
#include "framefeed/tests/support/ffmpeg_command.h"

namespace framefeed::test {
namespace {

struct Format {
  const char* name;
  const char* options;
  double tolerance;  // On average, against FFmpeg's own decoder.
};

class ImageReaderTest : public ::testing::TestWithParam<Format> {
 protected:
  const std::string path_ = MakeClip(GetParam().name, 1, GetParam().options);
};

TEST_P(ImageReaderTest, AgreesWithFfmpegWholeAndInPart) {
  const Tensor whole = Must(ReadImage(path_));
  ASSERT_THAT(whole.shape(), ElementsAre(64, 96, 3));
  EXPECT_LE(Compare(BytesOf(whole), OracleRgb(path_)).mean, GetParam().tolerance);
  Random random(0);
  for (int round = 0; round < 30; ++round) {
    const auto draw = [&](int low, int high) {
      return static_cast<int>(random.Integer(low, high));
    };
    Rect crop = {draw(0, 63), draw(0, 95)};
    crop.height = draw(1, 64 - crop.top);
    crop.width = draw(1, 96 - crop.left);
    Picture picture = Picture::Images(Must(OpenImage(path_)));
    picture.Crop(crop);
    const Tensor part = Must(picture.Render());
    for (int y = 0; y < crop.height; ++y)
      ASSERT_EQ(BytesOf(part.Row(y)), BytesOf(whole.Row(crop.top + y).Rows(crop.left, crop.width)));
  }
}

TEST_P(ImageReaderTest, DamageGivesPixelsOrAnErrorThatNamesTheFile) {
  const std::string clean = Contents(path_);
  int errors = 0;
  for (int seed = 0; seed < SettingOr("FRAMEFEED_SEEDS", 100); ++seed) {
    Random random(seed);
    std::string bytes =
        clean.substr(0, seed % 3 == 0 ? random.Integer(1, std::ssize(clean)) : clean.size());
    // Headers are small, so half of the changes aim there.
    const int64_t reach =
        seed % 2 == 0 ? std::ssize(bytes) : std::min<int64_t>(std::ssize(bytes), 300);
    for (int i = 0; i < seed % 3 * 2; ++i)
      bytes[random.Integer(0, reach - 1)] = static_cast<char>(random.Bits());
    const auto image =
        OpenImage(MemorySource("damaged", bytes), {.allow_truncated = seed % 5 == 0});
    if (image.ok() && (*image)->frame_size().height * (*image)->frame_size().width > 1 << 20)
      continue;
    const absl::Status status =
        image.ok() ? Picture::Images(*image).Render().status() : image.status();
    errors += !status.ok();
    EXPECT_TRUE(status.ok() || Fails(status, kDataLoss, "damaged: ") ||
                Fails(status, kLimit, "damaged: "))
        << status;
  }
  EXPECT_GT(errors, 10);
}

INSTANTIATE_TEST_SUITE_P(
    EveryFormat, ImageReaderTest,
    ::testing::Values(Format{"a.jpg", "-pix_fmt yuvj420p", 1}, Format{"a.png", "-pix_fmt rgb24", 0},
                      Format{"b.png", "-pix_fmt pal8 -flags +ildct", 0},
                      Format{"a.bmp", "-pix_fmt bgr24", 0}, Format{"a.tif", "-pix_fmt rgb24", 0},
                      Format{"a.gif", "-pix_fmt rgb8", 0},
                      Format{"a.webp", "-lossless 1 -pix_fmt bgra", 0},
                      Format{"a.avif", "-c:v libaom-av1 -cpu-used 8 -pix_fmt yuv444p10le", 1}));

TEST(ImageLimitsTest, AHugeImageIsRefusedByItsHeader) {
  std::string png = Contents(MakeClip("small.png", 1, ""));
  png.replace(16, 8, std::string("\0\0\x80\0\0\0\x80\0", 8));
  EXPECT_TRUE(
      Fails(OpenImage(MemorySource("huge.png", png)), kLimit, "huge.png: a 32768x32768 picture"));
}

}  // namespace
}  // namespace framefeed::test
