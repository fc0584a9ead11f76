#include "framefeed/tools/command/pack/pack_video.h"

#include <fcntl.h>
#include <sys/stat.h>

#include "framefeed/decode/audio_reader.h"
#include "framefeed/decode/video_reader.h"
#include "framefeed/tests/support/checks.h"
#include "framefeed/tests/support/ffmpeg_command.h"

namespace framefeed::test {
namespace {

using command::PackCodec;
using command::PackVideo;

void ExpectSameFramesTimesAndColours(PackCodec codec) {
  const std::string plain = MakeClip("plain.mp4", 40);
  // Those with full-size chroma are blurred, so that subsampling it loses little.
  const std::string sources[] = {
      plain,
      Remux(plain, "turned.mp4", "-display_rotation 90 -display_hflip"),
      MakeClip(
          "uneven.mkv", 40,
          "-vf select=mod(n\\,7) -fps_mode vfr -c:v libx264 -colorspace bt709 -color_range pc"),
      MakeClip("deep.mp4", 20, "-vf gblur=sigma=3 -c:v libx264 -pix_fmt yuv444p10le"),
      MakeClip("old.avi", 20, "-c:v mjpeg"),
      MakeClip("rgb.mov", 5, "-vf gblur=sigma=3 -c:v png -pix_fmt rgb24"),
      MakeClip("single.mp4", 1)};
  for (const std::string& source : sources) {
    SCOPED_TRACE(source);
    const std::string target = source + ".packed/a:b%d.mp4";
    EXPECT_GT(Must(PackVideo(source, target, {.gop = 8, .crf = 10, .codec = codec})).psnr, 40);
    const auto before = Must(VideoReader::Open(source));
    const auto after = Must(VideoReader::Open(target));
    ASSERT_EQ(after->size(), before->size());
    EXPECT_EQ(std::ssize(after->KeyFrames()), (after->size() + 7) / 8);
    EXPECT_NEAR(after->duration(), before->duration(), 1e-9);
    for (int64_t i = 0; i < before->size(); ++i) {
      EXPECT_NEAR(after->Timestamp(i)->start, before->Timestamp(i)->start, 1e-9);
    }
    EXPECT_LT(Compare(OracleRgb(target), OracleRgb(source)).mean, 3);
  }
}

TEST(PackVideoTest, H264KeepsFramesTimesAndColours) {
  ExpectSameFramesTimesAndColours(PackCodec::kH264);
}

TEST(PackVideoTest, Mpeg4KeepsFramesTimesAndColours) {
  ExpectSameFramesTimesAndColours(PackCodec::kMpeg4);
}

TEST(PackVideoTest, SoundStaysInStep) {
  const std::string source =
      MakeClip("sound.mkv", 240, "-f lavfi -i sine=f=50:d=8:r=44100 -c:v mpeg4 -c:a flac", "32x32");
  Must(PackVideo(source, ScratchPath("with.mp4"), {}));
  const Tensor before = Must(Must(AudioReader::Open(source)).Read(0.1, 7.9));
  const Tensor after = Must(Must(AudioReader::Open(ScratchPath("with.mp4"))).Read(0.1, 7.9));
  ASSERT_EQ(after.shape(), before.shape());
  for (int64_t i = 0; i < after.size(); ++i)
    ASSERT_NEAR(after.values<float>()[i], before.values<float>()[i], 0.03) << i;
  Must(PackVideo(source, ScratchPath("without.mp4"), {.audio = false}));
  EXPECT_TRUE(IsNoAudio(AudioReader::Open(ScratchPath("without.mp4")).status()));
}

// The source has only the size and the date that the sample's comment records, so it cannot be
// packed again.
TEST(PackVideoTest, WhatAnyVersionPackedIsNotPackedAgain) {
  const std::string source = WriteScratch("junk.mp4", std::string(1968, 'x'));
  const timespec times[] = {{0, UTIME_OMIT}, {1798217875, 131620364}};
  ASSERT_EQ(utimensat(AT_FDCWD, source.c_str(), times, 0), 0);
  for (const std::string name : {"packed_v1.mp4", "packed_v2.mp4"}) {
    SCOPED_TRACE(name);
    const std::string target = WriteScratch(name, Contents("tests/formats/" + name));
    EXPECT_EQ(Must(Must(VideoReader::Open(target))->Get(2)).shape(), (Shape{32, 32, 3}));
    EXPECT_TRUE(Must(PackVideo(source, target, {.audio = false})).existed);
    EXPECT_FALSE(PackVideo(source, target, {.gop = 8, .audio = false}).ok());
    EXPECT_FALSE(PackVideo(source, target, {.audio = false, .codec = PackCodec::kMpeg4}).ok());
  }
}

TEST(PackVideoTest, AnotherBuildsCodecIsKeptUnlessOneIsNamed) {
  const std::string source = MakeClip("either.mp4", 5);
  const std::string target = ScratchPath("either_packed.mp4");
  Must(PackVideo(source, target, {.codec = PackCodec::kMpeg4}));
  EXPECT_TRUE(Must(PackVideo(source, target, {})).existed);
  EXPECT_EQ(Must(VideoReader::Open(target))->info().codec, "mpeg4");
  EXPECT_FALSE(Must(PackVideo(source, target, {.codec = PackCodec::kH264})).existed);
  EXPECT_EQ(Must(VideoReader::Open(target))->info().codec, "h264");
}

TEST(PackVideoTest, ReplacesOnlyItsOwnStaleFiles) {
  const std::string source = MakeClip("source.mp4", 5);
  const std::string target = WriteScratch("target.mp4", Contents("tests/formats/packed_v1.mp4"));
  EXPECT_EQ(Must(VideoReader::Open(target))->size(), 3);
  EXPECT_FALSE(Must(PackVideo(source, target, {})).existed);
  EXPECT_TRUE(Must(PackVideo(source, target, {})).existed);
  EXPECT_FALSE(Must(PackVideo(source, target, {.short_side = 32})).existed);
  EXPECT_EQ(Must(VideoReader::Open(target))->frame_size(), (Size{32, 48}));
  EXPECT_TRUE(Fails(PackVideo(target, source, {}), absl::StatusCode::kFailedPrecondition,
                    "is not a packed copy"));
  EXPECT_TRUE(Fails(PackVideo(target, target, {}), absl::StatusCode::kFailedPrecondition,
                    "is not a packed copy"));
}

}  // namespace
}  // namespace framefeed::test
