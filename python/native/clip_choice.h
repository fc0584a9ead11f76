#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "absl/status/statusor.h"
#include "framefeed/datasets/clip_audio.h"
#include "framefeed/python/native/opened_picture.h"
#include "framefeed/sampling/frame_sampler.h"

// Which frames and which sound a Clip takes of its video. Nothing here needs the GIL.
namespace framefeed::python {

// A sampler and the sound as a Clip's options write them.
struct ClipOptions {
  // Each text is JSON, or empty for none. Equal texts are read only once.
  static absl::StatusOr<std::shared_ptr<const ClipOptions>> Parse(const std::string& sampler,
                                                                  const std::string& audio);
  int64_t bytes() const { return sizeof(*this); }

  std::shared_ptr<const FrameSampler> for_training;  // Both are null without a sampler.
  std::shared_ptr<const FrameSampler> for_evaluation;
  std::optional<internal::ClipAudio> audio;
};

struct ClipChoice {
  // Fails for arguments that no video could meet.
  absl::Status Check() const;

  // `opened.video` is null for images, which have a rate only if `source_fps` states it.
  absl::StatusOr<OpenedPicture> Take(const internal::OpenedFrames& opened,
                                     const ClipDraw& draw) const;

  std::optional<std::vector<int64_t>> frames;
  std::optional<std::vector<double>> times;
  std::optional<double> tolerance;
  std::optional<double> start;
  std::optional<double> end;
  std::optional<double> source_fps;
  std::shared_ptr<const ClipOptions> options;
};

}  // namespace framefeed::python
