#include "framefeed/datasets/video_clips/video_inspection.h"

#include <algorithm>
#include <cmath>
#include <numeric>

#include "absl/strings/str_format.h"
#include "framefeed/datasets/inspection.h"

namespace framefeed::internal {

namespace {

using Kind = Finding::Kind;

// Encoders' defaults stay below this.
constexpr int64_t kLongestQuickSeek = 300;
constexpr double kDurationSlack = 0.5;

absl::Status DecodeEveryFrame(const VideoReader& video) {
  constexpr int64_t kAtOnce = 4096;
  for (int64_t first = 0; first < video.size(); first += kAtOnce) {
    std::vector<int64_t> frames(std::min(kAtOnce, video.size() - first));
    std::iota(frames.begin(), frames.end(), first);
    FF_ASSIGN_OR_RETURN(Picture clip, video.Defer(frames));
    clip.Crop({0, 0, 1, 1});
    FF_RETURN_IF_ERROR(clip.Render().status());
  }
  return absl::OkStatus();
}

void NoteSlowSeeks(const std::string& path, const VideoReader& video, Findings& findings) {
  std::vector<int64_t> gaps = video.KeyFrames();
  gaps.push_back(video.size());
  std::adjacent_difference(gaps.begin(), gaps.end(), gaps.begin());
  if (const int64_t longest = std::ranges::max(gaps); longest > kLongestQuickSeek) {
    findings.push_back({Kind::kSlowToSeek, path,
                        absl::StrCat("it has ", longest, " frames in a row with one key frame"),
                        "re-encode it with `framefeed pack`", true});
  }
  if (video.info().index_method == "decode") {
    findings.push_back(
        {Kind::kSlowToSeek, path, "it must be decoded whole before any frame can be found",
         "run `framefeed index` and set index_cache, or re-encode it with `framefeed pack`", true});
  }
}

}  // namespace

absl::Status InspectVideo(const std::string& path, VideoReaderOptions options, Findings& findings) {
  options.fault_tolerance = -1;
  options.tone_map = false;
  const auto opened = VideoReader::Open(path, options);
  const absl::Status status = opened.ok() ? DecodeEveryFrame(**opened) : opened.status();
  if (opened.ok() && (*opened)->info().table_misleads) {
    findings.push_back(
        {Kind::kUnreadable, path,
         "it has a splice or a change of parameter sets that its table does not show, so a clip "
         "may get wrong frames",
         "set index_by_decoding, or copy its packets into Matroska with `ffmpeg -c copy`"});
    if (absl::IsDataLoss(status)) return absl::OkStatus();
  }
  if (!status.ok()) return NoteUnreadable(path, status, findings);

  const VideoReader& video = **opened;
  const std::vector<int64_t> lost = video.SubstitutedFrames();
  // Some headers count from time zero, and others from the first frame.
  const double stated = video.info().stated_duration - std::max(video.info().start_time, 0.0);
  if (stated - video.duration() > std::max(kDurationSlack, 2 / video.fps())) {
    findings.push_back({Kind::kTruncated, path,
                        absl::StrFormat("it ends after %.2f s of the %.2f s that its header states",
                                        video.duration(), stated),
                        kCopyAgain});
  } else if (!lost.empty()) {
    findings.push_back(
        {lost.back() == video.size() - 1 ? Kind::kTruncated : Kind::kUnreadable, path,
         absl::StrCat(lost.size(), " of its ", video.size(), " frames are lost, from frame ",
                      lost.front(), " to ", lost.back()),
         kCopyAgain});
  }
  NoteSlowSeeks(path, video, findings);
  return absl::OkStatus();
}

void InspectStretch(const FrameSource& video, TimeSpan stretch, Findings& findings) {
  // A row that starts too late is an error when its sample is made.
  const bool starts_inside = stretch.start < video.duration();
  if (!starts_inside || std::isinf(stretch.end) || stretch.end - video.duration() <= kDurationSlack)
    return;
  findings.push_back({Kind::kDoubtful, video.name(),
                      absl::StrFormat("its row asks for %g to %g s, but it ends after %.2f s",
                                      stretch.start, stretch.end, video.duration()),
                      "correct the row; until then its stretch ends with the video", true});
}

}  // namespace framefeed::internal
