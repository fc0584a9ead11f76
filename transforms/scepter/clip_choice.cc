#include "framefeed/transforms/scepter/clip_choice.h"

#include <algorithm>
#include <cmath>
#include <utility>

#include "framefeed/core/config/registry.h"
#include "framefeed/core/data/clip_facts.h"
#include "framefeed/sampling/interval.pb.h"
#include "framefeed/sampling/segment.pb.h"
#include "framefeed/sampling/uniform.pb.h"
#include "framefeed/transforms/scepter/meta_values.h"

namespace framefeed::internal {

absl::StatusOr<ClipNumber> ClipNumber::Of(const Sample& sample) {
  FF_ASSIGN_OR_RETURN(const double id, MetaNumberOr(sample, "clip_id", 0));
  FF_ASSIGN_OR_RETURN(const double count, MetaNumberOr(sample, "num_clips", 1));
  if (id < -1 || id > INT32_MAX || count < 1 || count > INT32_MAX) {
    return InvalidArgument("meta's clip_id must be at least -1, and num_clips at least 1");
  }
  return ClipNumber{static_cast<int>(id), static_cast<int>(count)};
}

absl::StatusOr<std::vector<int64_t>> ClipChoice::Frames(const Sample& sample,
                                                        const VideoExtent& video,
                                                        Random random) const {
  FF_ASSIGN_OR_RETURN(const ClipNumber clip, ClipNumber::Of(sample));
  const auto run = [&](auto& options) -> absl::StatusOr<std::vector<int64_t>> {
    options.set_num_frames(num_frames);
    options.set_mode(clip.at_random() ? Sampling::RANDOM : Sampling::EVEN);
    if (type != SampleType::UNIFORM) options.set_num_clips(clip.count);
    FF_ASSIGN_OR_RETURN(const auto sampler, Registry<FrameSampler>::Create(options));
    return sampler->Sample(video, std::max(clip.id, 0), random);
  };
  if (type == SampleType::SEGMENT) {
    SegmentOptions options;
    return run(options);
  }
  if (type == SampleType::INTERVAL) {
    IntervalOptions options;
    options.set_clip_duration(duration);
    return run(options);
  }
  FF_ASSIGN_OR_RETURN(const double start, MetaNumberOr(sample, "start_sec", 0));
  FF_ASSIGN_OR_RETURN(const double end,
                      MetaNumberOr(sample, "end_sec", duration > 0 ? start + duration : NAN));
  if (std::isnan(end))
    return InvalidArgument("uniform sampling needs clip_duration, or end_sec in meta");
  UniformOptions options;
  options.set_start_sec(start);
  options.set_end_sec(std::isinf(end) ? -1 : end);
  return run(options);
}

void SetVideo(Sample& sample, Picture clip, const std::vector<int64_t>& frames) {
  sample.fields["video"] = std::move(clip);
  ForgetFacts("video", sample.fields);
  const auto indices = sample.fields.find("frame_indices");
  if (indices != sample.fields.end() && TensorIn(indices->second) != nullptr) {
    indices->second = Rows{{.picture_key = "video", .axes = {.frames = std::ssize(frames)}},
                           Tensor::Of(frames, {std::ssize(frames)})};
  }
}

}  // namespace framefeed::internal
