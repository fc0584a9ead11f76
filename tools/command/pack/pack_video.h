#pragma once

#include <filesystem>

#include "absl/status/statusor.h"
#include "framefeed/tools/command/pack/footage.h"
#include "framefeed/tools/command/pack/packed_file.h"

namespace framefeed::command {

// Re-encodes a video or a cut of it, frame for frame. The result appears whole or not at all, and
// replaces only a file that an earlier pack wrote.
absl::StatusOr<Packed> PackVideo(Footage& footage, const Cut& cut,
                                 const std::filesystem::path& target, const PackSettings& settings);

// The same for all of a file.
absl::StatusOr<Packed> PackVideo(const std::string& source, const std::filesystem::path& target,
                                 const PackSettings& settings);

}  // namespace framefeed::command
