#pragma once

#include <filesystem>
#include <optional>
#include <string>

#include "absl/status/statusor.h"
#include "framefeed/tools/command/pack/mp4_writer.h"

namespace framefeed::command {

struct Packed {
  int64_t source_bytes = 0;
  int64_t bytes = 0;
  double psnr = 0;       // Against the scaled frames.
  bool existed = false;  // From an earlier run with the same source and settings.
  // It tells the source's content from that of others, unless it is empty.
  std::string origin = {};
};

// Re-encodes one video, frame for frame. The result appears whole or not at all, and replaces only
// a file that an earlier pack wrote.
absl::StatusOr<Packed> PackVideo(const std::string& source, const std::filesystem::path& target,
                                 const PackSettings& settings);

// The `origin` of a video that pack wrote, or nothing for any other file.
std::optional<std::string> OriginOfPackedVideo(const std::filesystem::path& path);

}  // namespace framefeed::command
