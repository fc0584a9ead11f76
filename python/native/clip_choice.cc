#include "framefeed/python/native/clip_choice.h"

#include <algorithm>
#include <cmath>
#include <limits>
#include <numeric>
#include <utility>

#include "framefeed/core/config/option_rules.h"
#include "framefeed/core/config/registry.h"
#include "framefeed/core/config/yaml_converter.h"
#include "framefeed/core/shared_cache.h"
#include "framefeed/datasets/choose_frames.h"
#include "framefeed/datasets/clip_fields.h"
#include "framefeed/datasets/video_clips/video_clips.pb.h"
#include "framefeed/decode/stretch.h"

namespace framefeed::python {
namespace {

using Frames = std::vector<int64_t>;

// The sampler is read as a part of VideoClips' options, so that it has the same defaults.
absl::Status ReadSampler(const std::string& text, ClipOptions& options) {
  VideoClipsOptions holder;
  FF_RETURN_IF_ERROR(
      internal::ComponentFromYaml(FrameSampler::kKind, text, *holder.mutable_sampler()));
  FF_ASSIGN_OR_RETURN(options.for_training, Registry<FrameSampler>::Create(holder.sampler()));
  FF_RETURN_IF_ERROR(internal::ApplyEvaluationDefaults(holder));
  FF_ASSIGN_OR_RETURN(options.for_evaluation, Registry<FrameSampler>::Create(holder.sampler()));
  return absl::OkStatus();
}

absl::Status ReadAudio(const std::string& text, ClipOptions& options) {
  VideoClipsOptions holder;
  FF_RETURN_IF_ERROR(internal::MessageFromYaml(text, *holder.mutable_audio()));
  FF_RETURN_IF_ERROR(internal::ApplyRules(*holder.mutable_audio()));
  options.audio = internal::ClipAudio::Of(holder.audio());
  return absl::OkStatus();
}

absl::StatusOr<Frames> FramesAt(const FrameSource& video, const std::vector<double>& times,
                                std::optional<double> tolerance) {
  Frames frames;
  for (const double seconds : times) {
    FF_ASSIGN_OR_RETURN(frames.emplace_back(), tolerance ? video.IndexNearest(seconds, tolerance)
                                                         : video.IndexAt(seconds));
  }
  return frames;
}

absl::StatusOr<Frames> FramesOfStretch(const FrameSource& video, TimeSpan time,
                                       const FrameSampler* sampler, const ClipDraw& draw) {
  FF_ASSIGN_OR_RETURN(const auto stretch, internal::Stretch::Of(video, time.start, time.end));
  if (sampler == nullptr) {
    Frames all(stretch.extent().frames);
    std::iota(all.begin(), all.end(), stretch.first());
    return all;
  }
  if (draw.longest_clip != nullptr) {
    const int64_t longest = sampler->LongestClipOf(stretch.extent());
    *draw.longest_clip = std::min(draw.longest_clip->value_or(longest), longest);
  }
  const int wanted = draw.context.bucket ? draw.context.bucket->num_frames : 0;
  return WithContext(internal::ChooseFrames(*sampler, video, time, wanted, draw.random),
                     video.name());
}

}  // namespace

absl::StatusOr<std::shared_ptr<const ClipOptions>> ClipOptions::Parse(const std::string& sampler,
                                                                      const std::string& audio) {
  static const auto* const known = new internal::SharedCache(4 << 20, /*least_bytes=*/1 << 10);
  const auto read = [&]() -> absl::StatusOr<std::shared_ptr<const ClipOptions>> {
    auto options = std::make_shared<ClipOptions>();
    if (!sampler.empty())
      FF_RETURN_IF_ERROR(WithContext(ReadSampler(sampler, *options), "a Clip's sampler"));
    if (!audio.empty())
      FF_RETURN_IF_ERROR(WithContext(ReadAudio(audio, *options), "a Clip's audio"));
    return options;
  };
  return known->Get(absl::StrCat(sampler, "\n", audio), read);
}

absl::Status ClipChoice::Check() const {
  if (frames && times) return InvalidArgument("a Clip takes frames or times, not both");
  if ((frames && frames->empty()) || (times && times->empty()))
    return InvalidArgument("a Clip needs at least one frame");
  if (tolerance && !times) return InvalidArgument("a Clip's tolerance is for its times");
  if ((frames || times) && (start || end || options->for_training)) {
    return InvalidArgument("a Clip's ", frames ? "frames" : "times",
                           " leave nothing to choose, so it takes no sampler, start or end");
  }
  if (source_fps && !(*source_fps >= 1e-6 && *source_fps <= 1e6))
    return InvalidArgument("a Clip's source_fps must be from 1e-6 to 1e6, not ", *source_fps);
  return absl::OkStatus();
}

absl::StatusOr<OpenedPicture> ClipChoice::Take(const internal::OpenedFrames& opened,
                                               const ClipDraw& draw) const {
  const FrameSource& video = *opened.frames;
  const FrameSampler* const sampler =
      (draw.context.evaluation ? options->for_evaluation : options->for_training).get();
  const TimeSpan time = {start.value_or(0), end.value_or(std::numeric_limits<double>::infinity())};
  const bool has_rate = opened.video || source_fps;
  if (opened.video && source_fps) {
    return InvalidArgument(video.name(), ": a video has its own rate, so its Clip takes no ",
                           "source_fps; to take frames at another rate, give a sampler with fps");
  }
  // A single image is the same frame at any rate.
  const bool counts_seconds =
      start || end ||
      (!has_rate && video.size() > 1 && (times || (sampler && internal::CountsSeconds(*sampler))));
  if (!has_rate && counts_seconds) {
    return InvalidArgument(video.name(), ": it has no rate, but its Clip counts in seconds; set ",
                           "source_fps");
  }
  if (!(time.end > time.start)) {
    return OutOfRange(video.name(), ": its Clip must end after it starts, but runs from ",
                      time.start, " to ", time.end, " s");
  }
  if (const int64_t least = frames ? std::ranges::min(*frames) : 0; least < 0) {
    return OutOfRange(video.name(), ": its Clip has the frame ", least, ", but a Clip's frames ",
                      "cannot be negative; to repeat the first frame, clamp them to 0");
  }

  FF_ASSIGN_OR_RETURN(Frames chosen, frames  ? absl::StatusOr<Frames>(*frames)
                                     : times ? FramesAt(video, *times, tolerance)
                                             : FramesOfStretch(video, time, sampler, draw));
  const int clips = sampler ? sampler->num_clips() : 1;
  FF_ASSIGN_OR_RETURN(Picture picture, video.Defer(chosen, clips));
  OpenedPicture clip = {std::move(picture)};
  if (sampler || start || end) clip.sampled = SampledFrames{video.size(), chosen, clips};
  if (options->audio) {
    FF_ASSIGN_OR_RETURN(clip.audio,
                        internal::ReadClipAudio(opened, chosen, clips, *options->audio));
  }
  FF_ASSIGN_OR_RETURN(clip.facts, internal::FactsOf(video, std::move(chosen), clips, has_rate));
  return clip;
}

}  // namespace framefeed::python
