#pragma once

#include <optional>
#include <span>
#include <string>
#include <string_view>

#include "framefeed/table/listing/file_list.h"

// By Hugging Face's convention, a folder describes its files in metadata.jsonl, metadata.csv or
// metadata.parquet, whose column file_name has their paths.

namespace framefeed::internal {

bool IsMetadataName(std::string_view path);

// The rows of the metadata among `files`, which start at `root`, as the result's paths do. Nothing
// if there is none of that form.
absl::StatusOr<std::optional<FileTable>> ReadFolderMetadata(const std::string& root,
                                                            std::span<const std::string> files,
                                                            ListOptions options);

}  // namespace framefeed::internal
