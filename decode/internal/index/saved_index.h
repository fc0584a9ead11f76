#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "framefeed/decode/internal/index/video_index.h"

namespace framefeed::internal {

inline constexpr uint32_t kIndexVersion = 3;
// Earlier indexes lack facts that a reader needs, and are built again.
inline constexpr uint32_t kOldestIndexVersion = 2;

struct ParsedIndex {
  VideoIndex index;
  uint32_t version = kIndexVersion;  // An earlier one is wrong for some files.
};

std::string SerializeIndex(const VideoIndex& index, std::string_view key,
                           std::string_view source_version);

// Nothing if the bytes are damaged, of too early or late a version, or describe something else.
std::optional<ParsedIndex> ParseIndex(std::string_view bytes, std::string_view key,
                                      std::string_view source_version);

}  // namespace framefeed::internal
