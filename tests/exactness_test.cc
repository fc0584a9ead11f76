#include <bitset>
#include <set>
#include <string>
#include <vector>

#include "absl/strings/str_join.h"
#include "absl/strings/str_split.h"
#include "framefeed/core/random.h"
#include "framefeed/decode/video_reader.h"
#include "framefeed/tests/support/checks.h"
#include "framefeed/tests/support/ffmpeg_command.h"
#include "framefeed/tests/support/mp4_edits.h"
#include "framefeed/tests/support/plane_check.h"
#include "framefeed/tests/support/reader_check.h"

namespace framefeed::test {
namespace {

using absl::StrCat;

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
  EXPECT_EQ(MethodFor(Remux(WriteScratch("ab.h264", a + b + a), "ab.mp4", "-r 30")), "scan");
}

// Leaves out each parameter set that the stream has sent before.
std::string WithHeadersSentOnce(const std::string& stream, bool hevc) {
  const std::string start_code("\0\0\1", 3);
  std::set<std::string> seen;
  std::string result;
  for (std::string unit : std::vector<std::string>(absl::StrSplit(stream, start_code))) {
    unit.erase(unit.find_last_not_of('\0') + 1);
    if (unit.empty()) continue;
    const int type = hevc ? unit[0] >> 1 & 63 : unit[0] & 31;
    const bool is_header = hevc ? type >= 32 && type <= 34 : type == 7 || type == 8;
    if (!is_header || seen.insert(unit).second) result += '\0' + start_code + unit;
  }
  return result;
}

TEST(ExactnessTest, ParameterSetsThatAreSentOnlyOnce) {
  const std::pair<const char*, const char*> kinds[] = {{"h264", "-c:v libx264 -profile:v baseline"},
                                                       {"h264", "-c:v libx264"},
                                                       {"hevc", "-c:v libx265"}};
  for (const auto& [format, encoder] : kinds) {
    const bool hevc = format == std::string_view("hevc");
    std::string stream;
    for (const char* setting : {"-qp 20", hevc ? "-x265-params cbqpoffs=6" : "-qp 32"})
      stream += Contents(
          MakeClip(StrCat("part.", format), 50, StrCat(encoder, " -g 10 -bf 0 ", setting)));
    const std::string bare =
        WriteScratch(StrCat("once.", format), WithHeadersSentOnce(stream, hevc));
    for (const char* name : {"once.mp4", "once.mkv", "once.flv"})
      EXPECT_EQ(CheckRandomAccess(Remux(bare, name, "-r 30"), Random(3), 40).status(),
                absl::OkStatus())
          << encoder << name;
    EXPECT_EQ(CheckRandomAccess(bare, Random(3), 40).status(), absl::OkStatus()) << encoder;
  }
}

TEST(ExactnessTest, ColourTagsDoNotOutliveTheirPart) {
  for (const char* encoder : {"libx264", "libx265", "mpeg2video"}) {
    std::string joined;
    for (const char* tags :
         {"", ",setparams=colorspace=bt709", "", ",setparams=colorspace=bt2020nc"})
      joined += Contents(MakeClip(
          "part.ts", 12, StrCat("-vf gblur=sigma=2,hue=s=0.5", tags, " -g 6 -c:v ", encoder)));
    EXPECT_EQ(CheckPictures(WriteScratch("tags.ts", joined), Random(4)), absl::OkStatus())
        << encoder;
  }
}

TEST(ExactnessTest, SeveralEditsOverOpenGops) {
  for (const char* encoder :
       {kOpenGop, "-c:v libx265 -x265-params keyint=12:b-adapt=0", "-c:v libx264 -g 12"}) {
    const std::string whole = MakeClip("whole.mp4", 90, encoder);
    for (const std::vector<Edit>& edits : {std::vector<Edit>{{300, 500}, {1700, 600}},
                                           {{-1, 400}, {2000, 500}, {100, 700}},
                                           {{400, 400}, {400, 400}, {770, 900}}}) {
      const std::string path = WithEdits(whole, "edited.mp4", edits);
      EXPECT_EQ(CheckRandomAccess(path, Random(5), 40).status(), absl::OkStatus())
          << encoder << " from " << edits[0].start;
    }
  }
}

TEST(ExactnessTest, AnEditThatSendsAKeyPacketTwice) {
  // FFmpeg decodes on to the second key after an edit, which may be where the next edit starts.
  const std::string whole =
      MakeClip("whole.mp4", 90, "-c:v libx265 -x265-params keyint=10:min-keyint=10:scenecut=0");
  for (const int start : {500, 800, 1100, 1500}) {
    const std::string path = WithEdits(whole, "edited.mp4", {{0, 300}, {start, 700}});
    EXPECT_EQ(CheckRandomAccess(path, Random(6), 30).status(), absl::OkStatus()) << start;
  }
}

// Takes the control parameters, which announce B-frames, out of each object layer's header.
std::string WithoutControlParameters(const std::string& stream) {
  const std::string start_code("\0\0\1", 3);
  std::vector<std::string> units = absl::StrSplit(stream, start_code);
  for (std::string& unit : units) {
    if (!unit.starts_with('\x20')) continue;
    std::string bits;
    for (const char byte : unit) bits += std::bitset<8>(static_cast<uint8_t>(byte)).to_string();
    bits.erase(bits.rfind('0'));  // The stuffing is a zero and then ones.
    // Their flag follows the start code's last byte, the type, the version and the aspect ratio.
    bits.replace(8 + 9 + 8 + 4, 5, "0");
    bits += "01111111";
    unit.clear();
    for (size_t at = 0; at + 8 <= bits.size(); at += 8)
      unit += static_cast<char>(std::bitset<8>(bits, at, 8).to_ulong());
  }
  return absl::StrJoin(units, start_code);
}

TEST(ExactnessTest, Mpeg4ThatDoesNotAnnounceItsBFrames) {
  const std::string announced = MakeClip("announced.m4v", 50, "-c:v mpeg4 -bf 2 -g 9 -f m4v");
  const std::string bare =
      WriteScratch("unannounced.m4v", WithoutControlParameters(Contents(announced)));
  ASSERT_EQ(OracleChecksums(bare).size(), 51) << "FFmpeg should show one frame twice";
  EXPECT_EQ(MethodFor(bare), "decode");
  EXPECT_EQ(CheckTimes(bare), absl::OkStatus());
  for (const char* name : {"unannounced.mp4", "unannounced.mkv", "unannounced.avi"})
    EXPECT_EQ(MethodFor(Remux(bare, name)), "decode") << name;
}

TEST(ExactnessTest, AnEditKeepsFramesThatVp9StoredBeforeItsStart) {
  const std::string whole = Remux(MakeVp9WithRepeats("repeats.webm"), "repeats.mp4");
  const auto cut = Must(VideoReader::Open(WithEdits(whole, "cut.mp4", {{290, 1000}})));
  ASSERT_EQ(cut->size(), 30);
  const auto uncut = Must(VideoReader::Open(whole));
  for (int64_t i = 0; i < 30; ++i)
    EXPECT_TRUE(BytesOf(Must(cut->Get(i))) == BytesOf(Must(uncut->Get(9 + i)))) << i;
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
