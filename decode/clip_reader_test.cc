#include "framefeed/decode/clip_reader.h"

#include "framefeed/tests/support/checks.h"
#include "framefeed/tests/support/ffmpeg_command.h"

namespace framefeed::test {
namespace {

TEST(ClipReaderTest, EachClipShowsItsOwnStretchOfTheVideo) {
  const auto video = Must(VideoReader::Open(MakeClip("ten.mp4", 300)));
  const ClipReader clips = Must(ClipReader::Create(video, 8, "2", "0.5"));
  ASSERT_EQ(clips.size(), 6);
  const ClipReader::Clip last = Must(clips.Get(5));
  EXPECT_EQ(last.time.start, 7.5);
  EXPECT_EQ(last.time.end, 9.5);
  EXPECT_THAT(last.indices, ElementsAre(225, 233, 241, 250, 258, 267, 275, 284));
  EXPECT_TRUE(BytesOf(last.frames.Row(3)) == BytesOf(Must(video->Get(250))));
  EXPECT_TRUE(Fails(clips.Get(6), kOutOfRange, "no clip 6"));
  EXPECT_TRUE(Fails(ClipReader::Create(video, 8, "soon"), kInvalid, "clip_duration: 'soon'"));
}

TEST(ClipReaderTest, ClipsThatOverlapAreDecodedOnce) {
  const std::string path = MakeClip("long_groups.mp4", 120, "-c:v libx264 -g 100 -sc_threshold 0");
  const auto video = Must(VideoReader::Open(path, {.threads = 1}));
  const auto alone = Must(VideoReader::Open(path));
  const ClipReader clips = Must(ClipReader::Create(video, 15, "0.5", "0.4"));
  for (int64_t number = 0; number < clips.size(); ++number) {
    const ClipReader::Clip clip = Must(clips.Get(number));
    ASSERT_TRUE(BytesOf(clip.frames) == BytesOf(Must(alone->GetBatch(clip.indices))));
  }
  EXPECT_EQ(video->PacketsDecoded(), 120);
}

}  // namespace
}  // namespace framefeed::test
