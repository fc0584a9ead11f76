#pragma once

#include <string>

#include "framefeed/datasets/listing/file_list.h"

namespace framefeed::internal {

// The media below `root`, each labelled by its first sub-folder. Where folders of frames outnumber
// videos, those are taken instead.
absl::StatusOr<FileTable> ListClassFolders(const std::string& root, const ListOptions& options);

}  // namespace framefeed::internal
