#include "framefeed/io/known_files.h"

#include "framefeed/core/wall_clock.h"

namespace framefeed::internal {

KnownFiles::KnownFiles(const std::string& index_folder) : since_(NanosecondsNow()) {
  if (!index_folder.empty()) folder_.emplace(index_folder);
}

const KnownFiles::HeldColumn* KnownFiles::FindHeld(std::string_view table,
                                                   std::string_view name) const {
  for (const HeldColumn& column : held_) {
    if (column.table == table && column.name == name) return &column;
  }
  return nullptr;
}

Resources ForDataset(Resources resources, const std::string& index_folder) {
  if (!resources.files || !index_folder.empty())
    resources.files = std::make_shared<KnownFiles>(index_folder);
  return resources;
}

}  // namespace framefeed::internal
