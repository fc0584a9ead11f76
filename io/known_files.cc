#include "framefeed/io/known_files.h"

#include "framefeed/core/wall_clock.h"

namespace framefeed::internal {

KnownFiles::KnownFiles(const std::string& index_folder) : since_(NanosecondsNow()) {
  if (!index_folder.empty()) folder_.emplace(index_folder);
}

Resources ForDataset(Resources resources, const std::string& index_folder) {
  if (!resources.files || !index_folder.empty())
    resources.files = std::make_shared<KnownFiles>(index_folder);
  return resources;
}

}  // namespace framefeed::internal
