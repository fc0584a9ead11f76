#include "framefeed/decode/file_header.h"

#include "framefeed/tests/support/checks.h"
#include "framefeed/tests/support/ffmpeg_command.h"

namespace framefeed::test {
namespace {

TEST(FileHeaderTest, TellsWhatWasWritten) {
  const std::string path = ScratchPath("both.mp4");
  Ffmpeg("-f lavfi -i sine=r=8000:d=1 -f lavfi -i testsrc2=s=64x48:r=25:d=1", "",
         "-map 0 -map 1 -c:v mpeg4 -c:a aac", path);
  const auto header = Must(internal::FileHeader::Read(Must(OpenFile(path))));
  ASSERT_EQ(header.streams.size(), 2);
  EXPECT_EQ(std::get<int64_t>(header.container.at("video_stream")), 1);
  EXPECT_EQ(std::get<int64_t>(header.streams[0].at("sample_rate")), 8000);
  const Fields& video = header.streams[1];
  EXPECT_EQ(std::get<std::string>(video.at("pixel_format")), "yuv420p");
  EXPECT_EQ(std::get<int64_t>(video.at("frames")), 25);
  EXPECT_FALSE(video.contains("rotation"));
}

}  // namespace
}  // namespace framefeed::test
