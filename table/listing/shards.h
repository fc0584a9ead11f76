#pragma once

#include <map>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "framefeed/core/resources.h"
#include "framefeed/core/status.h"
#include "framefeed/table/listing/file_table.h"
#include "framefeed/table/listing/media.h"

// Tar shards by the WebDataset convention: the members whose names agree up to the first dot of
// their last component are one sample. Dots also count as part of a name, if a label or a caption
// has that whole name too.

namespace framefeed::internal {

// The extensions of the members that describe a sample. The first holds its label.
inline constexpr std::string_view kTextExtensions[] = {"cls", "txt", "json"};

// Each of `patterns` is a tar file, a folder of them, or a pattern as io/path_pattern.h has them.
// It may also join several, as core/joined_shards.h says.
absl::StatusOr<std::vector<std::string>> FindShards(const std::vector<std::string>& patterns);

// The path of each sample's video or image, by shard and then by name. Shards without any get a
// warning, and are an error only if all are so.
absl::StatusOr<FileTable> ListShards(const std::vector<std::string>& shards, const Media& media,
                                     const Resources& resources);

// The content of the sample's members that have these extensions, by extension.
absl::StatusOr<std::map<std::string, std::string>> ReadShardTexts(
    const std::string& path, const Media& media, std::span<const std::string_view> extensions,
    const Resources& resources);

}  // namespace framefeed::internal
