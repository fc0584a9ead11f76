#pragma once

#include <string>

#include "absl/status/statusor.h"
#include "framefeed/core/random.h"

namespace framefeed::test {

// Makes random requests of a video, with one thread and with several, and compares the length and
// each frame's planes with ffmpeg's sequential decode. Returns the method that indexed it.
absl::StatusOr<std::string> CheckRandomAccess(const std::string& path, Random random, int requests);

}  // namespace framefeed::test
