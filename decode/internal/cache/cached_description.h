#pragma once

#include <memory>
#include <optional>
#include <string>
#include <string_view>

#include "framefeed/decode/internal/index/video_file.h"
#include "framefeed/io/caches/cache_entry.h"

// A VideoFile as the cache holds it. A saved index lacks the stream's parameters, without which the
// video would have to be opened.
namespace framefeed::internal {

// For the description and the frames of a stream. Nothing if the source cannot be cached.
std::optional<CacheKey> KeyOfVideo(const ByteSource& source, int stream, bool by_decoding);

std::string SerializeDescription(const VideoFile& file);

// Null unless the bytes are such a description. Any bytes are safe to pass.
std::shared_ptr<const VideoFile> ParseDescription(std::string_view bytes);

}  // namespace framefeed::internal
