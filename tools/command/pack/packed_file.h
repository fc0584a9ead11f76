#pragma once

#include <cstdint>
#include <filesystem>
#include <functional>
#include <string>
#include <string_view>

#include "absl/status/status.h"
#include "framefeed/io/byte_source.h"

// What packing a video and copying a file have in common.
namespace framefeed::command {

struct Packed {
  int64_t source_bytes = 0;
  int64_t bytes = 0;
  double psnr = 0;       // Of a video, against the scaled frames.
  bool existed = false;  // From an earlier run with the same source and settings.
  // It tells the source's content from that of others, unless it is empty.
  std::string origin = {};
};

// Text without spaces that changes when the source does. Empty if a change cannot be told.
std::string EditionOf(const std::string& path, const ByteSource& source);

// Lets `write` make a hidden file, and renames that to `target` if it succeeds.
absl::Status WriteWhole(const std::filesystem::path& target,
                        const std::function<absl::Status(const std::filesystem::path&)>& write);

// The error for a `target` that pack did not write, and so is not `what` of `source`.
absl::Status NotOursToReplace(const std::string& source, const std::filesystem::path& target,
                              std::string_view what);

// The absolute path without links, with a slash at its end. It need not exist.
std::string RealFolder(const std::filesystem::path& path);

// Fails if either folder holds the other.
absl::Status CheckApart(const std::string& source, const std::string& target);

}  // namespace framefeed::command
