#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <string_view>

#include "absl/status/statusor.h"

namespace framefeed::internal {

// How the numbers in masks' names count the frames of a video file, which have no names to match.
class MaskNumbers {
 public:
  // The keys first_frame_number and frames_per_number of VosOptions.
  struct Stated {
    std::optional<int64_t> first;
    std::optional<int64_t> step;
  };

  // Fails unless each of `stems`, of which there must be one, has a frame of its own among the
  // video's `frames`. What is not stated is taken from them only if they leave no doubt. Errors
  // name `folder`.
  static absl::StatusOr<MaskNumbers> Of(const std::string& folder,
                                        std::span<const std::string> stems, int64_t frames,
                                        Stated stated);

  // Nothing if the stem has no number. The frame of a stem that Of has not seen may not exist.
  std::optional<int64_t> FrameOf(std::string_view stem) const;

 private:
  MaskNumbers(int64_t first, int64_t step) : first_(first), step_(step) {}

  int64_t first_;
  int64_t step_;
};

}  // namespace framefeed::internal
