#pragma once

#include <optional>
#include <string>
#include <vector>

#include "absl/status/statusor.h"

namespace framefeed::internal {

// An image and its labels, as paths within their folders.
struct MaskPair {
  std::string image;
  std::string mask;
};

// As in SegmentationOptions.
struct MaskFolders {
  std::string images;
  std::string masks;
  std::optional<std::string> list;
  std::string image_suffix;
  std::string mask_suffix;
  bool skip_unpaired = true;
};

// In the list's order, or else by name. It warns of files that it leaves out.
absl::StatusOr<std::vector<MaskPair>> ListMaskPairs(const MaskFolders& folders);

}  // namespace framefeed::internal
