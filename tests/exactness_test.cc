#include <map>
#include <string>
#include <vector>

#include "framefeed/core/random.h"
#include "framefeed/tests/support/checks.h"
#include "framefeed/tests/support/ffmpeg_command.h"
#include "framefeed/tests/support/plane_check.h"

namespace framefeed::test {
namespace {

using absl::StrCat;

std::string OneOf(Random& random, std::vector<std::string> choices) {
  return choices[random.Integer(0, std::ssize(choices) - 1)];
}

struct Encoding {
  std::string options;
  std::vector<std::string> containers;
};

Encoding DrawEncoding(Random& random) {
  const auto maybe = [&](int in, const char* text) {
    return random.Integer(1, in) == 1 ? text : "";
  };
  const int64_t gop = random.Integer(1, 24);
  switch (random.Integer(0, 11)) {
    case 0:
    case 1:
    case 2:
    case 3:
      return {
          StrCat("-c:v libx264 -x264-params keyint=", gop, ":bframes=", random.Integer(0, 7),
                 ":b-adapt=", random.Integer(0, 1), ":ref=", random.Integer(1, 6),
                 ":b-pyramid=", OneOf(random, {"none", "strict", "normal"}),
                 maybe(2, ":open-gop=1"), maybe(6, ":intra-refresh=1"), maybe(6, ":tff=1"),
                 maybe(4, ":slices=3"), maybe(4, ":cabac=0"), maybe(6, " -pix_fmt yuv444p10le")),
          {"mp4", "mp4", "mov", "mkv", "ts", "avi", "flv", "h264", "nut"}};
    case 4:
    case 5:
    case 6:
      return {StrCat("-c:v libx265 -x265-params log-level=0:keyint=", gop, ":bframes=",
                     random.Integer(0, 7), ":b-adapt=0:open-gop=", random.Integer(0, 1),
                     maybe(3, ":temporal-layers=1"), maybe(4, ":b-pyramid=0"), maybe(4, ":radl=2"),
                     maybe(4, " -pix_fmt yuv420p10le")),
              {"mp4", "mp4", "mkv", "ts", "hevc"}};
    case 7:
      return {StrCat("-c:v ", OneOf(random, {"libvpx", "libvpx-vp9"}),
                     " -cpu-used 5 -auto-alt-ref 1 -lag-in-frames 16 -g ", gop),
              {"webm", "ivf", "mkv"}};
    case 8:
      return {StrCat(OneOf(random, {"-c:v libsvtav1 -preset 11", "-c:v libaom-av1 -cpu-used 8",
                                    "-c:v libvpx-vp9 -cpu-used 5"}),
                     " -g ", gop + 8),
              {"mp4", "webm", "ivf"}};
    case 9:
      return {StrCat("-c:v mpeg4 -g ", gop, " -bf ", random.Integer(0, 3)),
              {"mp4", "avi", "mkv", "ts", "m4v"}};
    case 10:
      return {StrCat("-c:v ", OneOf(random, {"mpeg1video", "mpeg2video"}), " -g ", gop, " -bf ",
                     random.Integer(0, 3)),
              {"mpg", "ts", "mkv", "mov", "avi"}};
    default:
      return {StrCat("-c:v ",
                     OneOf(random, {"mjpeg", "ffv1", "prores", "png", "wmv2", "flv1", "huffyuv",
                                    "cinepak", "qtrle"}),
                     " -g ", gop),
              {"avi", "mkv", "mov"}};
  }
}

// Any codec in any container, at a steady or varying rate, whole or cut without re-encoding.
TEST(ExactnessTest, GeneratedVideosEqualASequentialDecode) {
  std::map<std::string, int> cases;
  const int first = SettingOr("FRAMEFEED_FIRST_SEED", 0);
  for (int seed = first; seed < first + SettingOr("FRAMEFEED_SEEDS", 60); ++seed) {
    Random random(seed);
    Encoding encoding = DrawEncoding(random);
    const std::string extension = OneOf(random, encoding.containers);
    if (random.Integer(0, 3) == 0)
      encoding.options += " -vf select=mod(n\\,7)*mod(n\\,11) -fps_mode vfr";
    if (extension == "mp4")
      encoding.options +=
          OneOf(random, {"", " -movflags faststart", " -movflags frag_keyframe+empty_moov",
                         " -movflags frag_keyframe+empty_moov+global_sidx+negative_cts_offsets"});
    const int frames = static_cast<int>(random.Integer(45, 80));
    const bool cut = random.Integer(0, 2) == 0 &&
                     (extension == "mp4" || extension == "mov" || extension == "mkv");
    try {
      std::string path = MakeClip(StrCat("clip.", extension), frames, encoding.options);
      if (cut)
        path =
            Remux(path, StrCat("cut.", extension), StrCat("-ss ", random.Real(0.1, 0.8)), "-t 0.7");
      const absl::StatusOr<std::string> method = CheckRandomAccess(path, random, 16);
      EXPECT_TRUE(method.ok()) << "seed " << seed << (cut ? ", cut " : ", ") << extension << ", "
                               << encoding.options << ": " << method.status();
      ++cases[method.value_or("failed")];
    } catch (const std::runtime_error&) {
      ++cases["beyond ffmpeg"];  // It cannot write this combination, or cannot read it back.
    }
  }
  std::cout << ::testing::PrintToString(cases) << "\n";
  EXPECT_LE(cases["beyond ffmpeg"], SettingOr("FRAMEFEED_SEEDS", 60) / 10);
}

std::string MethodFor(const std::string& path) {
  return Must(CheckRandomAccess(path, Random(1), 40));
}

constexpr char kOpenGop[] = "-c:v libx264 -x264-params keyint=12:open-gop=1:b-adapt=0";

TEST(ExactnessTest, TheCheapestTrustworthyIndexIsUsed) {
  EXPECT_EQ(MethodFor(MakeClip("plain.mp4", 60)), "table");
  EXPECT_EQ(MethodFor(MakeClip("open.mp4", 60, kOpenGop)), "table");
  EXPECT_EQ(MethodFor(MakeClip("no_b.mp4", 60, "-c:v libx264 -g 12 -bf 0")), "table");
  EXPECT_EQ(MethodFor(MakeClip("hevc.mp4", 60, "-c:v libx265 -g 12")), "table");
  EXPECT_EQ(MethodFor(MakeClip("av1.mp4", 40, "-c:v libsvtav1 -preset 11 -g 16")), "table");
  EXPECT_EQ(MethodFor(MakeClip("plain.mkv", 60)), "scan");
  EXPECT_EQ(MethodFor(MakeClip("plain.ts", 60, kOpenGop)), "scan");
  EXPECT_EQ(MethodFor(MakeClip("plain.avi", 60)), "decode");
  EXPECT_EQ(MethodFor(MakeClip("refresh.mp4", 60, "-c:v libx264 -g 12 -intra-refresh 1")),
            "decode");
}

TEST(ExactnessTest, Av1StaysExactWithItsUnusedFramesLeftOut) {
  for (const char* encoder :
       {"libsvtav1 -preset 10", "libsvtav1 -preset 10 -svtav1-params scm=1:hierarchical-levels=3",
        "libsvtav1 -preset 10 -svtav1-params film-grain=8:enable-overlays=1 -pix_fmt yuv420p10le",
        "libsvtav1 -preset 10 -svtav1-params pred-struct=1",
        "libaom-av1 -cpu-used 8 -aom-params enable-order-hint=0:timing-info=constant",
        "libaom-av1 -cpu-used 8 -aom-params tune-content=screen"}) {
    const absl::StatusOr<std::string> method =
        CheckRandomAccess(MakeClip("av1.mkv", 70, StrCat("-g 33 -c:v ", encoder)), Random(2), 30);
    EXPECT_TRUE(method.ok()) << encoder << ": " << method.status();
  }
}

TEST(ExactnessTest, AnMp4WhoseTimesIgnoreReordering) {
  const std::string stream = MakeClip("bare.h264", 60);
  EXPECT_EQ(MethodFor(Remux(stream, "bare.mp4", "-r 30", "-bsf:v setts=pts=DTS")), "decode");
}

TEST(ExactnessTest, AnEditListOverSamplesThatFfmpegSplitsAnew) {
  const std::string whole = MakeClip("mpeg1.mov", 60, "-c:v mpeg1video -g 5 -bf 2");
  for (const char* start : {"-ss 0.2", "-ss 0.45", "-ss 0.7"}) {
    EXPECT_EQ(MethodFor(Remux(whole, "cut.mov", start, "-t 0.7")), "decode");
  }
}

TEST(ExactnessTest, ATableThatCallsEveryPacketAKey) {
  std::string bytes = Contents(MakeClip("keys.mp4", 60));
  bytes.replace(bytes.rfind("stss"), 4, "free");
  EXPECT_EQ(MethodFor(WriteScratch("no_keys.mp4", bytes)), "decode");
}

TEST(ExactnessTest, AFalseKeyLateInTheTable) {
  std::string bytes = Contents(MakeClip("keys.mp4", 60, "-c:v libx264 -g 12 -sc_threshold 0"));
  // The low byte of the fourth key packet's number.
  bytes[bytes.rfind("stss") + 12 + 15] += 3;
  EXPECT_EQ(MethodFor(WriteScratch("false_key.mp4", bytes)), "table");
}

TEST(ExactnessTest, TransportStreamsCutAndJoinedAsBytes) {
  const std::string first = Contents(MakeClip("first.ts", 60, kOpenGop));
  const std::string second = Contents(MakeClip("second.ts", 30, "-c:v libx264 -g 7", "64x48"));
  const std::string hevc = Contents(MakeClip("hevc.ts", 60, "-c:v libx265 -g 12"));
  EXPECT_EQ(MethodFor(WriteScratch("joined.ts", first + second + first)), "decode");
  EXPECT_EQ(MethodFor(WriteScratch("late.ts", first.substr(first.size() / 188 / 3 * 188))),
            "decode");
  EXPECT_EQ(MethodFor(WriteScratch("late_hevc.ts", hevc.substr(hevc.size() / 188 / 3 * 188))),
            "decode");
}

TEST(ExactnessTest, ParameterSetsThatChangeInsideAnMp4) {
  const std::string a = Contents(MakeClip("a.h264", 24, "-c:v libx264 -g 12 -bf 0"));
  const std::string b =
      Contents(MakeClip("b.h264", 24, "-c:v libx264 -g 12 -bf 0 -coder vlc", "64x48"));
  EXPECT_EQ(MethodFor(Remux(WriteScratch("ab.h264", a + b + a), "ab.mp4", "-r 30")), "table");
}

TEST(ExactnessTest, Vp9ThatShowsFramesAgain) {
  const std::string path = MakeVp9WithRepeats("repeats.webm");
  EXPECT_EQ(MethodFor(path), "scan");
  // Equal timestamps force an index by decoding, and tell no packet from another.
  EXPECT_EQ(MethodFor(Remux(path, "untimed.webm", "", "-bsf:v setts=ts=floor(N/2)*66")), "decode");
}

TEST(ExactnessTest, HiddenFramesOfTwoPassVp8AndVp9) {
  for (const std::string codec : {"libvpx", "libvpx-vp9"}) {
    const std::string options =
        StrCat("-c:v ", codec, " -g 30 -auto-alt-ref 1 -lag-in-frames 16 -b:v 30k -passlogfile ",
               ScratchPath("passes"), " -pass ");
    MakeClip("hidden.webm", 70, options + "1");
    EXPECT_EQ(MethodFor(MakeClip("hidden.webm", 70, options + "2")), "scan");
  }
}

}  // namespace
}  // namespace framefeed::test
