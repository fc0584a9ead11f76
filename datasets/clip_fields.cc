#include "framefeed/datasets/clip_fields.h"

#include <utility>

#include "framefeed/core/data/add_field.h"
#include "framefeed/core/status.h"

namespace framefeed::internal {

absl::StatusOr<ClipFacts> FactsOf(const FrameSource& video, std::vector<int64_t> frames, int clips,
                                  bool has_rate) {
  ClipFacts facts = {.frames = std::move(frames), .clips = clips};
  if (!has_rate) return facts;
  facts.fps = video.fps();
  for (const int64_t frame : facts.frames) {
    FF_ASSIGN_OR_RETURN(const TimeSpan time, video.Timestamp(frame));
    facts.times.push_back(time.start);
  }
  return facts;
}

absl::Status AddClip(const FrameSource& video, const std::vector<int64_t>& frames, int clips,
                     Sample& sample, bool has_rate) {
  FF_ASSIGN_OR_RETURN(Picture picture, video.Defer(frames, clips));
  FF_ASSIGN_OR_RETURN(const ClipFacts facts, FactsOf(video, frames, clips, has_rate));
  return AddClip(std::move(picture), facts, sample);
}

absl::Status AddClip(Picture video, const ClipFacts& facts, Sample& sample) {
  FF_ASSIGN_OR_RETURN(Fields fields, FieldsOfClip("video", facts, /*owns_indices=*/true));
  fields["video"] = std::move(video);
  for (auto& [key, value] : fields)
    FF_RETURN_IF_ERROR(AddField(sample.fields, key, std::move(value), "the clip"));
  return absl::OkStatus();
}

}  // namespace framefeed::internal
