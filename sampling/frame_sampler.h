#pragma once

#include <cstdint>
#include <string_view>
#include <vector>

#include "absl/status/statusor.h"
#include "framefeed/core/random.h"

namespace framefeed {

// Which frames of a stretch of video are on screen when. Times are seconds from its start, and
// those outside it give its first or last frame.
class FrameTimes {
 public:
  virtual ~FrameTimes() = default;

  virtual int64_t FrameAt(double seconds) const = 0;
  virtual int64_t LastFrameBefore(double seconds) const = 0;
};

// The frames of a stretch of video that are cheapest to decode.
class KeyFrameFinder {
 public:
  virtual ~KeyFrameFinder() = default;

  // The stretch's first frame if it has no key frame.
  virtual int64_t KeyFrameNearest(int64_t frame) const = 0;
};

// The stretch of video that a sampler chooses from. It lasts frames / fps seconds.
struct VideoExtent {
  int64_t frames = 0;  // Positive, as is fps.
  double fps = 0;
  // Null at a constant rate. Otherwise fps is only the average.
  const FrameTimes* times = nullptr;
  // If positive, a bucket wants this many frames, in place of the sampler's own number.
  int wanted_frames = 0;
  // Null if every frame costs the same.
  const KeyFrameFinder* key_frames = nullptr;

  int FramesWantedOr(int own) const { return wanted_frames > 0 ? wanted_frames : own; }
};

// Chooses the frames of a clip. Implementations are pure functions of their arguments.
class FrameSampler {
 public:
  static constexpr std::string_view kKind = "sampler";

  virtual ~FrameSampler() = default;

  // How many clips one video gives.
  virtual int num_clips() const { return 1; }

  // The most frames that a clip of this video can have before any is repeated.
  virtual int64_t LongestClipOf(const VideoExtent& video) const { return video.frames; }

  // The frames of clip number `clip`, each in [0, video.frames). All clips are equally long.
  virtual absl::StatusOr<std::vector<int64_t>> Sample(const VideoExtent& video, int clip,
                                                      Random random) const = 0;
};

}  // namespace framefeed
