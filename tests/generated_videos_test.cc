#include <map>
#include <string>

#include "framefeed/decode/video_reader.h"
#include "framefeed/tests/support/checks.h"
#include "framefeed/tests/support/ffmpeg_command.h"
#include "framefeed/tests/support/plane_check.h"
#include "framefeed/tests/support/random_video.h"
#include "framefeed/tests/support/reader_check.h"

namespace framefeed::test {
namespace {

// Gives the index's method, if the planes can be compared too.
absl::StatusOr<std::string> CheckAll(const RandomVideo& video, Random random) {
  FF_RETURN_IF_ERROR(CheckPictures(video.path, random));
  FF_RETURN_IF_ERROR(CheckTimes(video.path));
  if (video.keeps_its_tags) return CheckRandomAccess(video.path, random, 16);
  return "retagged";
}

bool LosesFrames(const std::string& path) {
  const auto reader = VideoReader::Open(path);
  for (int64_t frame = 0; reader.ok() && frame < (*reader)->size(); ++frame) {
    if (absl::IsDataLoss((*reader)->Get(frame).status())) return true;
  }
  return false;
}

TEST(GeneratedVideosTest, FramesAndTimesEqualASequentialDecode) {
  std::map<std::string, int> cases;
  const int first = SettingOr("FRAMEFEED_FIRST_SEED", 0);
  const int seeds = SettingOr("FRAMEFEED_SEEDS", 50);
  for (int seed = first; seed < first + seeds; ++seed) {
    Random random(seed);
    try {
      const RandomVideo video = RandomVideo::Draw(random);
      const absl::StatusOr<std::string> method = CheckAll(video, random);
      // Splicing can break a stream. Frames may be lost only if ffmpeg finds errors too.
      if (!method.ok() && LosesFrames(video.path))
        Ffmpeg("-xerror -err_detect explode -threads 1", video.path, "-f null");
      EXPECT_TRUE(method.ok()) << "seed " << seed << ": " << video.history << method.status();
      ++cases[method.value_or("failed")];
    } catch (const std::runtime_error&) {
      ++cases["beyond ffmpeg"];  // It cannot write this combination, or cannot read it back.
    }
  }
  std::cout << ::testing::PrintToString(cases) << "\n";
  EXPECT_LE(cases["beyond ffmpeg"], seeds / 10);
}

}  // namespace
}  // namespace framefeed::test
