#pragma once

#include <string>
#include <vector>

#include "framefeed/table/listing/file_list.h"

namespace framefeed::internal {

// The media below `root`, each labelled by its first sub-folder. For videos, folders of frames
// count too. Where the root has metadata, that says which are samples, and may label them.
absl::StatusOr<FileTable> ListClassFolders(const std::string& root, const ListOptions& options);

// Refuses the names of `root`'s class folders, which are sorted as text, if they are numbered and
// that order is not their numbers'.
absl::Status CheckOrderOfFolders(const std::string& root, const std::vector<std::string>& classes);

}  // namespace framefeed::internal
