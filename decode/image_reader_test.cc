#include "framefeed/decode/image_reader.h"

#include "framefeed/core/random.h"
#include "framefeed/tests/support/checks.h"
#include "framefeed/tests/support/ffmpeg_command.h"
#include "opencv2/imgcodecs.hpp"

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

// OpenCV leaves the coefficients to libjpeg, so this checks JpegScan against it.
TEST(JpegScanTest, CleanAndDamagedFilesGiveWhatLibjpegAloneGives) {
  for (int seed = 0; seed < 4 * SettingOr("FRAMEFEED_SEEDS", 100); ++seed) {
    Random random(seed);
    const auto draw = [&](int low, int high) {
      return static_cast<int>(random.Integer(low, high));
    };
    cv::Mat noise(draw(1, 70), draw(1, 70), seed % 5 == 0 ? CV_8UC1 : CV_8UC3);
    cv::RNG(seed).fill(noise, cv::RNG::UNIFORM, 0, 1 << draw(1, 8));
    std::vector<uint8_t> file;
    cv::imencode(".jpg", noise, file,
                 {cv::IMWRITE_JPEG_QUALITY, draw(5, 100), cv::IMWRITE_JPEG_OPTIMIZE, draw(0, 1),
                  cv::IMWRITE_JPEG_RST_INTERVAL, draw(0, 3), cv::IMWRITE_JPEG_SAMPLING_FACTOR,
                  std::array{0x111111, 0x211111, 0x221111, 0x411111}[draw(0, 3)]});
    std::string bytes(file.begin(), file.end());
    const int scan = static_cast<int>(bytes.find("\xFF\xDA")) + 14;
    if (seed % 2 == 1 && scan + 3 <= std::ssize(bytes))
      bytes[draw(scan, static_cast<int>(bytes.size()) - 3)] = static_cast<char>(draw(0, 254));
    const cv::Mat expected = cv::imread(WriteScratch("noise.jpg", bytes), cv::IMREAD_COLOR_RGB);
    const absl::StatusOr<Tensor> pixels =
        ReadImage(ScratchPath("noise.jpg"), {.allow_truncated = seed % 2 == 1});
    if (expected.empty()) continue;
    ASSERT_TRUE(std::ranges::equal(Must(pixels).values<uint8_t>(),
                                   std::span(expected.data, 3 * expected.total())))
        << seed;
  }
}

TEST(ImageLimitsTest, AHugeImageIsRefusedByItsHeader) {
  std::string png = Contents(MakeClip("small.png", 1, ""));
  png.replace(16, 8, std::string("\0\0\x80\0\0\0\x80\0", 8));
  EXPECT_TRUE(
      Fails(OpenImage(MemorySource("huge.png", png)), kLimit, "huge.png: a 32768x32768 picture"));
}

}  // namespace
}  // namespace framefeed::test
