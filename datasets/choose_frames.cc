#include "framefeed/datasets/choose_frames.h"

#include "framefeed/core/status.h"
#include "framefeed/datasets/clip_frames.h"
#include "framefeed/decode/stretch.h"

namespace framefeed::internal {

absl::StatusOr<std::vector<int64_t>> ChooseFrames(const FrameSampler& sampler,
                                                  const FrameSource& video, TimeSpan time,
                                                  int wanted_frames, Random random) {
  FF_ASSIGN_OR_RETURN(const auto stretch, Stretch::Of(video, time.start, time.end));
  VideoExtent extent = stretch.extent();
  extent.wanted_frames = wanted_frames;
  FF_ASSIGN_OR_RETURN(std::vector<int64_t> frames, SampleClips(sampler, extent, random));
  for (int64_t& frame : frames) frame += stretch.first();
  return frames;
}

bool CountsSeconds(const FrameSampler& sampler) {
  const auto frames_at = [&](double fps) {
    return SampleClips(sampler, {.frames = 4096, .fps = fps}, Random(0))
        .value_or(std::vector<int64_t>());
  };
  // Both rates are powers of two, so that a sampler which only converts to seconds and back rounds
  // alike.
  return frames_at(1.0 / 16) != frames_at(1 << 16);
}

bool DrawsFrames(const FrameSampler& sampler) {
  for (const int64_t frames : {61, 1 << 20}) {
    const auto drawn_by = [&](uint64_t seed) {
      return SampleClips(sampler, {.frames = frames, .fps = 30}, Random(seed))
          .value_or(std::vector<int64_t>());
    };
    if (drawn_by(0) != drawn_by(1) || drawn_by(0) != drawn_by(2)) return true;
  }
  return false;
}

}  // namespace framefeed::internal
