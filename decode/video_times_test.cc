#include "framefeed/decode/audio_reader.h"
#include "framefeed/decode/stretch.h"
#include "framefeed/decode/video_reader.h"
#include "framefeed/tests/support/checks.h"
#include "framefeed/tests/support/ffmpeg_command.h"
#include "framefeed/tests/support/samplers.h"

namespace framefeed::test {
namespace {

using Indices = std::vector<int64_t>;

std::shared_ptr<VideoReader> Open(const std::string& path) { return Must(VideoReader::Open(path)); }

// Frames 10 to 19 are missing, and the file's clock starts at 5 s.
std::shared_ptr<VideoReader> WithAGap() {
  return Open(MakeClip("gap.mkv", 30,
                       "-vf select=not(between(n\\,10\\,19)) -fps_mode vfr -output_ts_offset 5"));
}

TEST(VideoTimesTest, TimeFollowsTheTimestamps) {
  const auto reader = WithAGap();
  EXPECT_EQ(reader->size(), 20);
  EXPECT_EQ(reader->info().start_time, 5);
  EXPECT_NEAR(Must(reader->Timestamp(10)).start, 20 / 30.0, 0.001);
  EXPECT_NEAR(reader->duration(), 1, 0.001);
  EXPECT_EQ(Must(reader->IndexAt(0.6)), 9);
  EXPECT_THAT(Must(reader->IndicesAtRate(5)), ElementsAre(0, 6, 9, 9, 14));
  EXPECT_THAT(Must(reader->IndicesAtRate(10, 0.1, 0.3)), ElementsAre(3, 6));
  EXPECT_TRUE(Fails(reader->IndexAt(1.5), kOutOfRange, "1.5 s"));
}

TEST(VideoTimesTest, TheNearestFrameWithinATolerance) {
  const auto reader = WithAGap();
  EXPECT_EQ(Must(reader->IndexNearest(0.6)), 10);
  EXPECT_EQ(Must(reader->IndexNearest(0.4)), 9);
  EXPECT_EQ(Must(reader->IndexNearest(-0.01, 0.02)), 0);
  EXPECT_TRUE(Fails(reader->IndexNearest(0.5, 0.05), kOutOfRange, "gap.mkv"));
}

TEST(VideoTimesTest, TheRateIsThatOfTheFrames) {
  const std::string every_fifth = "-vf select=not(mod(n\\,5)) -fps_mode passthrough -c:v ";
  for (const auto& [name, encoder] : {std::pair("a.webm", "libvpx"),
                                      {"a.mkv", "libx264"},
                                      {"a.ts", "libx264"},
                                      {"a.flv", "libx264"},
                                      {"a.avi", "mjpeg"},
                                      {"a.mp4", "libx264"}}) {
    const auto reader = Open(MakeClip(name, 300, every_fifth + encoder));
    EXPECT_NEAR(reader->fps(), 6, 0.1) << name;
    EXPECT_NEAR(reader->duration(), 10, 0.15) << name;
  }
  EXPECT_NEAR(Open(Remux(MakeClip("plain.mp4", 60), "copied.avi"))->fps(), 30, 0.01);
  EXPECT_NEAR(Open(MakeClip("bare.h264", 60, "-vf setpts=PTS/2 -r 60"))->fps(), 60, 0.01);
  // Without any timing, FFmpeg takes 25.
  EXPECT_EQ(Open(MakeClip("bare.hevc", 20, "-c:v libx265 -x265-params vui-timing-info=0"))->fps(),
            25);
}

TEST(VideoTimesTest, ALongBareStreamHasFfmpegsTimes) {
  // The first two state no rate, and FFmpeg probes only their first two seconds.
  for (const auto& [name, encoder] :
       {std::pair("long.h264", "libopenh264"),
        {"long.hevc", "libx265 -preset ultrafast -x265-params vui-timing-info=0"},
        {"long.h263", "h263"},
        {"long.m2v", "mpeg2video -bf 2"}}) {
    const std::string path = MakeClip(name, 200, absl::StrCat("-c:v ", encoder), "128x96");
    const std::vector<double> expected = OracleTimes(path);
    const auto reader = Open(path);
    ASSERT_EQ(reader->size(), 200) << name;
    for (int64_t i = 0; i < 200; ++i)
      ASSERT_NEAR(Must(reader->Timestamp(i)).start, expected[i], 1e-4) << name << " " << i;
    EXPECT_NEAR(reader->fps(), 1 / expected[1], 0.01) << name;
  }
}

TEST(VideoTimesTest, AHeaderThatAgreesKeepsItsExactFraction) {
  for (const char* name : {"ntsc.mkv", "ntsc.mp4", "ntsc.ts"}) {
    const auto reader = Open(MakeClip(name, 50, "-r 30000/1001"));
    EXPECT_EQ(reader->fps(), 30000.0 / 1001) << name;
    EXPECT_TRUE(reader->has_constant_rate()) << name;
  }
}

TEST(VideoTimesTest, ARepairMovesNoLaterFrame) {
  // In milliseconds: 0, 40, 80, then 2000 twice, 2040 and so on.
  const std::string path = Remux(MakeClip("plain.webm", 40, "-c:v libvpx"), "paused.webm", "",
                                 "-bsf:v setts=ts=if(lt(N\\,3)\\,40*N\\,2000+40*max(N-4\\,0))");
  const auto reader = Open(path);
  EXPECT_DOUBLE_EQ(Must(reader->Timestamp(3)).start, 2);
  EXPECT_GT(Must(reader->Timestamp(4)).start, 2);
  for (int64_t i = 5; i < 40; ++i)
    EXPECT_NEAR(Must(reader->Timestamp(i)).start, 2 + 0.04 * static_cast<double>(i - 4), 1e-9);
}

TEST(VideoTimesTest, RoundedTimesFindTheFrameThatWasMeant) {
  for (const char* name : {"long.mkv", "long.mp4"}) {
    const auto reader = Open(MakeClip(name, 2400, "-preset ultrafast", "16x16"));
    const Indices at_own_rate = Must(reader->IndicesAtRate(30));
    ASSERT_EQ(at_own_rate.size(), 2400);
    for (int i = 0; i < 2400; ++i) {
      ASSERT_EQ(at_own_rate[i], i) << name;
      ASSERT_EQ(Must(reader->IndexAt(static_cast<float>(i / 30.0))), i) << name;
      ASSERT_EQ(Must(reader->IndexAt(std::round(i * 1000 / 30.0) / 1000)), i) << name;
      ASSERT_EQ(Must(reader->IndexAt((i + 0.9) / 30)), i) << name;
    }
  }
}

TEST(VideoTimesTest, WindowsInSecondsTakeTheFramesOnScreen) {
  // Frame 29 stays from 0.97 s until 11 s.
  const auto reader =
      Open(MakeClip("idle.mp4", 60, "-vf setpts=(N+300*gte(N\\,30))/30/TB -fps_mode passthrough"));
  const auto whole = Must(internal::Stretch::Of(*reader));
  const auto frames = [&](std::string_view sampler) {
    return Must(Must(Registry<FrameSampler>::Parse(sampler))->Sample(whole.extent(), 0, Random(0)));
  };
  EXPECT_THAT(frames("{name: Uniform, num_frames: 3, start_sec: 2, end_sec: 9}"),
              ElementsAre(29, 29, 29));
  EXPECT_THAT(frames("{name: Uniform, num_frames: 2, start_sec: 11, end_sec: 11.5}"),
              ElementsAre(30, 44));
  EXPECT_THAT(frames("{name: Interval, num_frames: 2, clip_duration: 2, mode: even}"),
              ElementsAre(29, 29));
}

TEST(VideoTimesTest, SoundBesideBFramesInAviIsOnTheVideosClock) {
  const std::string path = MakeClip(
      "beep.avi", 60, "-f lavfi -i aevalsrc=gte(t\\,0.5):s=8000:d=2 -c:v libx264 -c:a pcm_s16le");
  for (const std::optional<double> origin :
       {std::optional<double>(), {Open(path)->info().start_time}}) {
    const auto sound =
        ValuesOf<float>(Must(Must(AudioReader::Open(path, {.origin = origin})).Read(0, 1)));
    EXPECT_EQ(std::ranges::find_if(sound, [](float value) { return value > 0.5; }) - sound.begin(),
              4000);
  }
}

}  // namespace
}  // namespace framefeed::test
