#include <cstdlib>
#include <fstream>
#include <numeric>

#include "framefeed/decode/video_reader.h"
#include "framefeed/tests/support/checks.h"
#include "framefeed/tests/support/ffmpeg_command.h"
#include "framefeed/tests/support/plane_check.h"

namespace framefeed::test {
namespace {

struct Video {
  std::string file;
  int64_t frames = 0;
  Size size;
};

// FRAMEFEED_TEST_DATA names a folder whose video/frames.tsv lists files with their frames and size.
class RealVideosTest : public ::testing::Test {
 protected:
  void SetUp() override {
    const char* data = std::getenv("FRAMEFEED_TEST_DATA");
    ASSERT_NE(data, nullptr) << "set FRAMEFEED_TEST_DATA";
    folder_ = absl::StrCat(data, "/video/");
    std::ifstream table(folder_ + "frames.tsv");
    table.ignore(1000, '\n');
    for (Video video;
         table >> video.file >> video.frames >> video.size.width >> video.size.height;) {
      videos_.push_back(video);
    }
    ASSERT_FALSE(videos_.empty());
  }

  std::shared_ptr<VideoReader> Open(const std::string& file,
                                    const VideoReaderOptions& options = {}) {
    return Must(VideoReader::Open(folder_ + file, options));
  }

  std::string folder_;
  std::vector<Video> videos_;
};

TEST_F(RealVideosTest, LengthsSizesAndTimes) {
  for (const Video& video : videos_) {
    SCOPED_TRACE(video.file);
    const auto reader = Open(video.file);
    EXPECT_EQ(reader->size(), video.frames);
    EXPECT_EQ(reader->frame_size(), video.size);
    EXPECT_EQ(Must(reader->Timestamp(0)).start, 0);
    for (int64_t i = 0; i < reader->size(); ++i) {
      ASSERT_EQ(Must(reader->IndexAt(Must(reader->Timestamp(i)).start)), i);
    }
  }
}

TEST_F(RealVideosTest, RandomRequestsEqualASequentialDecode) {
  for (const Video& video : videos_) {
    const bool large = video.size.height * video.size.width > 500'000;
    const auto method =
        CheckRandomAccess(folder_ + video.file, Random(video.frames), large ? 4 : 24);
    EXPECT_TRUE(method.ok()) << video.file << ": " << method.status();
  }
}

TEST_F(RealVideosTest, ColoursAreWithinSixTenthsOfALevelOfSwscale) {
  for (const Video& video : videos_) {
    // The bound is for natural footage, not for saturated test patterns.
    if (!video.file.starts_with("real/")) continue;
    const std::string expected = OracleRgb(folder_ + video.file, "-frames:v 3");
    const auto reader = Open(video.file);
    for (size_t i = 0, bytes = expected.size() / 3; i < 3; ++i) {
      EXPECT_LT(Compare(BytesOf(Must(reader->Get(i))), expected.substr(i * bytes, bytes)).mean, 0.6)
          << video.file;
    }
  }
}

TEST_F(RealVideosTest, TheTaggedMatrixIsUsed) {
  const auto pixel = ValuesOf<uint8_t>(Must(Open("edge/bt709.mp4")->Get(0)).Row(20).Row(20));
  EXPECT_NEAR(pixel[0], 40, 1);
  EXPECT_NEAR(pixel[1], 200, 1);
  EXPECT_NEAR(pixel[2], 60, 1);
}

TEST_F(RealVideosTest, DamagedCopiesGiveTheUndamagedFrameOrAnError) {
  const auto whole = Open("edge/base.mp4");
  for (const std::string file : {"damaged/corrupt.mp4", "damaged/trunc.mp4"}) {
    SCOPED_TRACE(file);
    const auto reader = Open(file);
    std::vector<int64_t> lost;
    for (int64_t i = 0; i < reader->size(); ++i) {
      const absl::StatusOr<Tensor> frame = reader->Get(i);
      if (frame.ok()) {
        EXPECT_EQ(Compare(BytesOf(*frame), BytesOf(Must(whole->Get(i)))).max, 0) << i;
      } else {
        EXPECT_TRUE(Fails(frame, kDataLoss, file));
        lost.push_back(i);
      }
    }
    ASSERT_FALSE(lost.empty());
    EXPECT_GE(lost.front(), 30);
    EXPECT_LT(lost.back(), 60);
  }
  EXPECT_EQ(Open("damaged/corrupt.mp4")->size(), 90);
  EXPECT_TRUE(Fails(VideoReader::Open(folder_ + "damaged/nomoov.mp4"), kDataLoss, "moov"));
}

}  // namespace
}  // namespace framefeed::test
