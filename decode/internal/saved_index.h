#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "framefeed/decode/internal/video_index.h"

namespace framefeed::internal {

std::string SerializeIndex(const VideoIndex& index, std::string_view key,
                           std::string_view source_version);

// Nothing if the bytes are damaged, of a later format, or describe something else.
std::optional<VideoIndex> ParseIndex(std::string_view bytes, std::string_view key,
                                     std::string_view source_version);

}  // namespace framefeed::internal
