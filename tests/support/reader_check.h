#pragma once

#include <string>

#include "absl/status/status.h"
#include "framefeed/core/random.h"

// These compare a VideoReader with the ffmpeg command, and throw if that fails.

namespace framefeed::test {

// Size and RGB of every frame, read in shuffled order from one reader. The footage must be smooth.
absl::Status CheckPictures(const std::string& path, Random random);

// Every frame's time, and fps. Where the file's own timestamps go back, times need only increase.
absl::Status CheckTimes(const std::string& path);

}  // namespace framefeed::test
