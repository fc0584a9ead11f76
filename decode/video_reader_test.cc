#include "framefeed/decode/video_reader.h"

#include <sys/wait.h>
#include <unistd.h>

#include <cmath>
#include <numeric>
#include <thread>

#include "framefeed/core/threads/interrupt.h"
#include "framefeed/kernels/tone_map.h"
#include "framefeed/tests/support/checks.h"
#include "framefeed/tests/support/counting_source.h"
#include "framefeed/tests/support/ffmpeg_command.h"

namespace framefeed::test {
namespace {

using Indices = std::vector<int64_t>;

constexpr char kSteady[] = "-c:v libx264 -x264-params keyint=20:scenecut=0:b-adapt=0";
// Smooth, as natural footage is; the test pattern's saturated edges clip.
constexpr char kSoft[] = "-vf gblur=sigma=2,hue=s=0.5 ";

const std::string& Clip() {
  static const auto& path = *new std::string(MakeClip("clip.mp4", 60, kSteady));
  return path;
}

Tensor All(const std::string& path, const VideoReaderOptions& options = {}) {
  const auto reader = Must(VideoReader::Open(path, options));
  Indices all(reader->size());
  std::iota(all.begin(), all.end(), 0);
  return Must(reader->GetBatch(all));
}

bool Same(const Tensor& a, const Tensor& b) { return BytesOf(a) == BytesOf(b); }

TEST(VideoReaderTest, BatchesComeInTheOrderAsked) {
  const Tensor all = All(Clip());
  const auto reader = Must(VideoReader::Open(Clip()));
  const Tensor batch = Must(reader->GetBatch(Indices{45, 3, 3, -1}));
  EXPECT_THAT(batch.shape(), ElementsAre(4, 64, 96, 3));
  int row = 0;
  for (const int frame : {45, 3, 3, 59}) EXPECT_TRUE(Same(batch.Row(row++), all.Row(frame)));
  EXPECT_THAT(Must(reader->GetBatch({})).shape(), ElementsAre(0, 64, 96, 3));
  EXPECT_TRUE(Fails(reader->Get(60), kOutOfRange, "clip.mp4: there is no frame 60"));
  EXPECT_TRUE(Fails(reader->Get(-61), kOutOfRange, "-61"));
}

TEST(VideoReaderTest, PixelFormatsAndColourTagsMatchSwscale) {
  for (const char* options :
       {"-c:v libx264", "-c:v libx264 -colorspace bt709", "-c:v libx264 -color_range pc",
        "-c:v libx264 -pix_fmt yuv420p10le -colorspace bt2020nc", "-c:v libx264 -pix_fmt yuv422p",
        "-c:v libx264 -pix_fmt yuv444p", "-c:v libx264rgb", "-c:v mjpeg", "-c:v png -pix_fmt pal8",
        "-c:v ffv1 -pix_fmt gray", "-c:v ffv1 -pix_fmt gbrp12le", "-c:v rawvideo -pix_fmt nv12"}) {
    const std::string path = MakeClip("format.mkv", 3, absl::StrCat(kSoft, options));
    EXPECT_LT(Compare(BytesOf(All(path)), OracleRgb(path)).mean, 0.6) << options;
  }
}

TEST(VideoReaderTest, RotationsAndMirrorsComeOutUpright) {
  const std::string source = MakeClip("soft.mp4", 2, absl::StrCat(kSoft, "-pix_fmt yuv444p"));
  for (const int angle : {0, 90, 180, 270}) {
    for (const char* mirror : {"", " -display_hflip"}) {
      const std::string path =
          Remux(source, "turned.mp4", absl::StrCat("-display_rotation ", angle, mirror));
      const Tensor frames = All(path);
      EXPECT_EQ(frames.shape()[1], angle % 180 == 0 ? 64 : 96);
      EXPECT_LE(Compare(BytesOf(frames), OracleRgb(path)).max, 1) << angle << mirror;
    }
  }
  const std::string tagged = Remux(source, "tagged.mkv", "", "-metadata:s:v rotate=90");
  EXPECT_LE(Compare(BytesOf(All(tagged)), OracleRgb(source, "-vf transpose=clock")).max, 1);
  EXPECT_TRUE(Same(All(Remux(source, "askew.mp4", "-display_rotation 30")), All(source)));
}

TEST(VideoReaderTest, AnSeiMessageMayStateTheOrientation) {
  const std::string source =
      MakeClip("soft.mp4", 30, absl::StrCat(kSoft, "-g 10 -pix_fmt yuv444p"));
  for (const char* name : {"sei.mp4", "sei.mkv"}) {
    for (const char* turn : {"rotate=90", "rotate=180", "flip=horizontal"}) {
      const std::string path = Remux(
          source, name, "", absl::StrCat("-bsf:v h264_metadata=display_orientation=insert:", turn));
      EXPECT_LE(Compare(BytesOf(All(path)), OracleRgb(path)).max, 1) << name << turn;
    }
  }
}

TEST(VideoReaderTest, AContainersSmallerSizeIsACrop) {
  std::string bytes = Contents(MakeClip("tall.mp4", 30, absl::StrCat(kSoft, "-g 10")));
  bytes[bytes.rfind("avc1") + 31] = 54;  // The low byte of the sample entry's height.
  const std::string path = WriteScratch("cropped.mp4", bytes);
  EXPECT_THAT(All(path).shape(), ElementsAre(30, 54, 96, 3));
  EXPECT_LT(Compare(BytesOf(All(path)), OracleRgb(path)).mean, 0.6);
}

TEST(VideoReaderTest, EveryFrameHasTheFirstSize) {
  const std::string small = MakeClip("small.ts", 4, absl::StrCat(kSoft, "-c:v libx264"));
  const std::string large = MakeClip("large.ts", 4, absl::StrCat(kSoft, "-c:v libx264"), "128x96");
  const Tensor frames = All(WriteScratch("sizes.ts", Contents(small) + Contents(large)));
  EXPECT_LT(Compare(BytesOf(frames), OracleRgb(small) + OracleRgb(large, "-s 96x64")).mean, 0.6);
}

TEST(VideoReaderTest, SizeOptions) {
  EXPECT_EQ(Must(VideoReader::Open(Clip(), {.width = 50}))->frame_size(), (Size{64, 50}));
  const std::string wide = MakeClip("wide.mp4", 2, "-vf setsar=3/2");
  EXPECT_EQ(Must(VideoReader::Open(wide))->frame_size(), (Size{64, 96}));
  EXPECT_THAT(All(wide, {.square_pixels = true}).shape(), ElementsAre(2, 64, 144, 3));
  EXPECT_TRUE(
      Fails(VideoReader::Open(Clip(), {.width = 60000, .height = 60000}), kLimit, "clip.mp4"));
  const auto large = Must(VideoReader::Open(Clip(), {.width = 8000, .height = 8000}));
  EXPECT_TRUE(Fails(large->GetBatch(Indices(100)), kLimit, "16 GiB"));
}

TEST(VideoReaderTest, FloatOutputKeepsTenBits) {
  const std::string path = ScratchPath("ramp.mkv");
  Ffmpeg("-f lavfi -i nullsrc=s=800x16:d=0.04,format=yuv420p10le,geq=lum=64+X:cb=512:cr=512", "",
         "-c:v ffv1", path);
  const std::vector<float> row =
      ValuesOf<float>(All(path, {.dtype = DType::kFloat32}).Row(0).Row(5));
  for (size_t x = 0; x < 800; ++x) ASSERT_NEAR(row[3 * x + 1], x / 876.0, 1e-5);
}

TEST(VideoReaderTest, EveryCodeOfDeepGreyOrRgbComesBack) {
  for (const auto& [format, white] :
       {std::pair("gray10le", 1023), {"gray12le", 4095}, {"gray16le", 65535}, {"gbrp12le", 4095}}) {
    const int step = (white + 1) / 1024;
    const char* const plane = format[1] == 'r' ? "lum" : "g";
    const std::string path = ScratchPath("codes.mkv");
    Ffmpeg(absl::StrCat("-f lavfi -i nullsrc=s=1024x8:d=0.04,format=", format,
                        ",geq=interpolation=nearest:", plane, "=X*", step, "+", step - 1),
           "", "-c:v ffv1", path);
    const std::vector<float> row =
        ValuesOf<float>(All(path, {.dtype = DType::kFloat32}).Row(0).Row(3));
    for (int x = 0; x < 1024; ++x)
      ASSERT_EQ(std::lround(row[3 * x + 1] * white), x * step + step - 1) << format;
  }
}

TEST(VideoReaderTest, ToneMappingIsAnOption) {
  // BT.2408 gives 18% grey as 26 nits: 38% of either signal's range, which is code 397.
  for (const char* transfer : {"arib-std-b67", "smpte2084"}) {
    const std::string hdr = MakeClip(
        "hdr.mkv", 1,
        absl::StrCat(
            "-c:v ffv1 -vf format=yuv420p10le,geq=lum=397:cb=512:cr=512,setparams=color_trc=",
            transfer),
        "94x62");
    EXPECT_THAT(ValuesOf<uint8_t>(All(hdr)), ::testing::Each(97));
    EXPECT_NEAR(ValuesOf<uint8_t>(All(hdr, {.tone_map = true})).back(),
                255 * std::pow(26 / 203.0, 1 / 2.4), 1.5);
  }
  EXPECT_TRUE(Same(All(Clip(), {.tone_map = true}), All(Clip())));
}

TEST(VideoReaderTest, TonesAreMappedBetweenTheResizeAndTheNormalisation) {
  const std::string hdr = MakeClip(
      "hdr.mkv", 1, "-c:v ffv1 -vf format=yuv420p10le,setparams=color_trc=smpte2084", "128x96");
  const auto render = [&](bool tone_map, DType dtype) {
    const auto reader = Must(
        VideoReader::Open(hdr, {.width = 16, .height = 12, .dtype = dtype, .tone_map = tone_map}));
    return Must(reader->Get(0));
  };
  const std::vector<float> coded = ValuesOf<float>(render(false, DType::kFloat32));
  constexpr int kPixels = 16 * 12;
  std::vector<float> expected(coded.size());
  for (int i = 0; i < 3 * kPixels; ++i) expected[i % 3 * kPixels + i / 3] = 255 * coded[i];
  kernels::ToneMap(kernels::HdrTransfer::kPq, /*from_bt2020=*/true, expected.data(), kPixels);
  const std::vector<float> floats = ValuesOf<float>(render(true, DType::kFloat32));
  const std::vector<uint8_t> levels = ValuesOf<uint8_t>(render(true, DType::kUint8));
  for (int i = 0; i < 3 * kPixels; ++i) {
    ASSERT_NEAR(255 * floats[i], expected[i % 3 * kPixels + i / 3], 0.3) << i;
    ASSERT_NEAR(levels[i], 255 * floats[i], 0.51) << i;
  }
}

TEST(VideoReaderTest, StreamChoice) {
  const std::string path =
      MakeClip("two.mkv", 5,
               "-f lavfi -i sine=d=1 -f lavfi -i testsrc=d=1:s=160x120 -map 0 -map 1 -map 2 "
               "-disposition 0 -default_mode passthrough");
  EXPECT_EQ(Must(VideoReader::Open(path))->info().stream, 2);
  EXPECT_EQ(Must(VideoReader::Open(path, {.stream = 0}))->size(), 5);
  EXPECT_TRUE(Fails(VideoReader::Open(path, {.stream = 1}), kInvalid, "choose from 0, 2"));
}

TEST(VideoReaderTest, CoverArtIsNoVideo) {
  const std::string cover =
      "-f lavfi -i color=size=320x240:d=0.04 -c:v:0 png -disposition:v:0 attached_pic";
  EXPECT_EQ(Must(VideoReader::Open(MakeClip("cover.mp4", 5, cover + " -map 1 -map 0")))->size(), 5);
  EXPECT_TRUE(Fails(VideoReader::Open(MakeClip("song.mp4", 5,
                                               "-f lavfi -i sine=d=1 " + cover + " -map 2 -map 1")),
                    kDataLoss, "no video stream"));
}

TEST(VideoReaderTest, TheCursor) {
  const Tensor all = All(Clip());
  const auto reader = Must(VideoReader::Open(Clip()));
  const auto next_is = [&](int64_t frame) { return Same(*Must(reader->Next()), all.Row(frame)); };
  EXPECT_THAT(reader->KeyFrames(), ElementsAre(0, 20, 40));
  EXPECT_TRUE(next_is(0));
  Must(reader->Skip(5));
  EXPECT_TRUE(next_is(6));
  Must(reader->SeekToKeyFrame(39));
  EXPECT_TRUE(next_is(20));
  Must(reader->Seek(13));
  EXPECT_TRUE(next_is(13));
  Must(reader->GetBatch(Indices{30, 2}));
  EXPECT_TRUE(next_is(31));
  Must(reader->Skip(1000));
  EXPECT_EQ(reader->position(), 60);
  EXPECT_FALSE(Must(reader->Next()).has_value());
  EXPECT_TRUE(Fails(reader->Seek(-1), kOutOfRange, "no frame -1"));
}

int64_t PacketsFor(const std::string& path, const Indices& frames, bool skip) {
  const auto reader = Must(VideoReader::Open(path, {.threads = 1, .skip_unwanted = skip}));
  Must(reader->GetBatch(frames));
  return reader->PacketsDecoded();
}

TEST(VideoReaderTest, DecodesNoMoreThanItMust) {
  // Each group of four is sent as P, a reference B and two B-frames that nothing uses.
  EXPECT_EQ(PacketsFor(Clip(), {20}, true), 1);
  EXPECT_EQ(PacketsFor(Clip(), {24, 28, 32}, false), 10);
  EXPECT_EQ(PacketsFor(Clip(), {24, 28, 32}, true), 6);
  const std::string hevc = MakeClip("hevc.mp4", 40, "-c:v libx265 -x265-params b-adapt=0");
  EXPECT_LT(PacketsFor(hevc, {38}, true), PacketsFor(hevc, {38}, false) * 2 / 3);
  const std::string av1 = MakeClip("av1.mp4", 40, "-c:v libsvtav1 -preset 11");
  EXPECT_LT(PacketsFor(av1, {38}, true), PacketsFor(av1, {38}, false) * 7 / 8);

  const auto stepping = Must(VideoReader::Open(Clip(), {.threads = 1}));
  for (int64_t i = 0; i < 60; ++i) Must(stepping->Get(i));
  EXPECT_LE(stepping->PacketsDecoded(), 61);

  const auto reader = Must(VideoReader::Open(Clip(), {.threads = 1}));
  const std::vector<Tensor> clips =
      Must(reader->GetClips(std::vector<Indices>{{24, 28}, {28, 32, 24}}));
  EXPECT_EQ(reader->PacketsDecoded(), 6);
  EXPECT_TRUE(Same(clips[0].Row(0), clips[1].Row(2)));
}

TEST(VideoReaderTest, OneFrameOfATwoHourMp4ReadsLittleOfIt) {
  const std::string part = MakeClip("part.mp4", 60, kSteady);
  const auto source = std::make_shared<CountingSource>(
      Must(OpenFile(Remux(part, "long.mp4", "-stream_loop 3599"))));
  const auto reader = Must(VideoReader::Open(source));
  EXPECT_EQ(reader->size(), 2 * 3600 * 30);
  EXPECT_TRUE(Same(Must(reader->Get(60 * 2000 + 33)), All(part).Row(33)));
  EXPECT_LT(source->bytes_read, source->size() / 20);  // Nearly all of that is the table.
}

TEST(VideoReaderTest, RecoversFromInterruptsAndFailedReads) {
  const Tensor all = All(Clip());
  for (const std::string& path : {Clip(), Remux(Clip(), "clip.mkv")}) {
    const auto source = std::make_shared<CountingSource>(Must(OpenFile(path)));
    const auto reader = Must(VideoReader::Open(source));
    source->failing = true;
    EXPECT_TRUE(Fails(reader->Get(15), absl::StatusCode::kUnavailable, "the disk is away"));
    source->failing = false;
    {
      const InterruptScope scope([polls = 0]() mutable { return ++polls > 9; });
      EXPECT_TRUE(absl::IsCancelled(reader->Get(15).status()));
    }
    EXPECT_TRUE(Same(Must(reader->Get(15)), all.Row(15)));
  }
}

TEST(VideoReaderTest, ServesThreadsAndForkedChildren) {
  const Tensor all = All(Clip());
  const auto reader = Must(VideoReader::Open(Remux(Clip(), "clip.mkv"), {.threads = 2}));
  const auto right = [&](int64_t frame) { return Same(Must(reader->Get(frame)), all.Row(frame)); };
  std::thread other([&] {
    for (int64_t i = 0; i < 60; ++i) EXPECT_TRUE(right(i));
  });
  for (int64_t i = 59; i >= 0; i -= 7) EXPECT_TRUE(right(i));
  other.join();
  const pid_t child = fork();
  if (child == 0) _exit(right(31) && right(5) ? 0 : 1);
  EXPECT_TRUE(right(32));
  int status = -1;
  waitpid(child, &status, 0);
  EXPECT_EQ(status, 0);
}

}  // namespace
}  // namespace framefeed::test
