#include "framefeed/decode/internal/index/mp4_table.h"

#include "framefeed/decode/internal/index/video_file.h"
#include "framefeed/tests/support/checks.h"
#include "framefeed/tests/support/ffmpeg_command.h"
#include "framefeed/tests/support/mp4_edits.h"

namespace framefeed::test {
namespace {

// Whether the short cut takes the file. If so, it must give what FFmpeg's packets do.
bool IsReadAtOnce(const std::string& path) {
  const auto demuxer = Must(internal::OpenVideoStream(Must(OpenFile(path)), -1));
  const auto quick = Must(ReadMp4TableAtOnce(*demuxer));
  if (!quick) return false;
  const internal::PacketLog slow = Must(ReadMp4TableByPackets(*demuxer));
  EXPECT_TRUE(quick->packets == slow.packets) << path;
  EXPECT_TRUE(std::ranges::equal(quick->rows, slow.rows, [](const auto& a, const auto& b) {
    return a.pts == b.pts && a.duration == b.duration && a.is_entry == b.is_entry &&
           a.shown == b.shown;
  })) << path;
  return true;
}

TEST(Mp4TableTest, TheShortCutAgreesWithFfmpeg) {
  const std::string plain = MakeClip("plain.mp4", 600);
  const std::string files[] = {
      plain,
      Remux(plain, "negative.mp4", "", "-movflags negative_cts_offsets+faststart"),
      Remux(plain, "no_edits.mov", "", "-use_editlist 0"),
      Remux(plain, "trimmed.mp4", "-ss 1.1"),
      Remux(plain, "late.mp4", "-itsoffset 3"),
      MakeClip("in_order.mp4", 600, "-c:v libx264 -bf 0 -g 1000"),
      MakeClip("uneven.mp4", 600,
               "-vf setpts=PTS+floor(N/7)*3 -fps_mode passthrough -c:v libx264 -g 50"),
      MakeClip("sound.mp4", 600,
               "-f lavfi -i sine=d=20 -map 1 -map 0 -c:v libx264 -g 30 -x264-params open-gop=1"),
      MakeClip("hevc.mp4", 600,
               "-c:v libx265 -preset ultrafast -x265-params keyint=40:log-level=none")};
  for (const std::string& path : files) EXPECT_TRUE(IsReadAtOnce(path)) << path;
}

TEST(Mp4TableTest, FragmentsAndJumpingEditsAreLeftToFfmpeg) {
  const std::string plain = MakeClip("source.mp4", 600);
  EXPECT_FALSE(IsReadAtOnce(Remux(plain, "fragments.mp4", "", "-movflags frag_keyframe")));
  EXPECT_FALSE(IsReadAtOnce(WithEdits(plain, "cut.mp4", {{0, 5000}, {9000, 11000}})));
  EXPECT_FALSE(IsReadAtOnce(WithEdits(plain, "swapped.mp4", {{10000, 10000}, {0, 10000}})));
}

}  // namespace
}  // namespace framefeed::test
