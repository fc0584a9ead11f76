#include "framefeed/decode/clip_reader.h"

#include <atomic>
#include <utility>

#include "absl/cleanup/cleanup.h"
#include "framefeed/core/limits.h"
#include "framefeed/core/machine_faults.h"
#include "framefeed/core/status.h"
#include "framefeed/decode/clip_runs.h"
#include "framefeed/decode/stretch.h"
#include "framefeed/sampling/frames/clip_windows.h"
#include "framefeed/sampling/frames/positions.h"

namespace framefeed {

struct ClipReader::Overlaps {
  const VideoReader* video = nullptr;
  internal::ClipRuns runs;
  std::atomic<int64_t> next_clip = 0;
};

absl::StatusOr<ClipReader> ClipReader::Create(std::shared_ptr<FrameSource> video, int num_frames,
                                              std::string_view duration, std::string_view overlap) {
  if (num_frames < 1 || num_frames > limits::kRequestFrames) {
    return InvalidArgument("num_frames must be from 1 to ", limits::kRequestFrames);
  }
  FF_ASSIGN_OR_RETURN(const Rational length, WithContext(ParseRational(duration), "clip_duration"));
  FF_ASSIGN_OR_RETURN(const Rational shared, WithContext(ParseRational(overlap), "overlap"));
  FF_ASSIGN_OR_RETURN(const ClipWindows windows,
                      ClipWindows::Create(video->size(), video->frame_rate(), length, shared));
  ClipReader reader;
  if (const auto* file = dynamic_cast<const VideoReader*>(video.get());
      file && shared.value() > 0) {
    reader.overlaps_ = std::make_shared<Overlaps>();
    reader.overlaps_->video = file;
  }
  reader.video_ = std::move(video);
  reader.windows_ = std::make_shared<ClipWindows>(windows);
  reader.num_frames_ = num_frames;
  return reader;
}

int64_t ClipReader::size() const { return windows_->size(); }

absl::StatusOr<ClipReader::Clip> ClipReader::Get(int64_t clip) const try {
  if (clip < 0 || clip >= size()) return OutOfRange("there is no clip ", clip, " among ", size());
  const TimeSpan time = {windows_->Start(clip), windows_->End(clip)};
  FF_ASSIGN_OR_RETURN(const auto whole, internal::Stretch::Of(*video_));
  const auto frames_of = [&](int64_t number) {
    return internal::SpreadOverSeconds(windows_->Start(number), windows_->End(number), num_frames_,
                                       whole.extent());
  };
  std::vector<int64_t> indices = frames_of(clip);
  const absl::Cleanup leave = [&] {
    if (overlaps_) internal::ClipRuns::Leave(*overlaps_->video);
  };
  if (overlaps_ && overlaps_->next_clip.exchange(clip + 1) == clip) {
    overlaps_->runs.Join(
        *overlaps_->video, clip,
        {.count = size(), .continues = [](int64_t) { return true; }, .frames_of = frames_of});
  }
  FF_ASSIGN_OR_RETURN(Tensor frames, video_->GetBatch(indices));
  return Clip{std::move(frames), std::move(indices), time};
} catch (...) {
  return internal::StatusOfException();
}

}  // namespace framefeed
