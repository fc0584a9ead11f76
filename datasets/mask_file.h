#pragma once

#include <bitset>
#include <optional>
#include <string>

#include "absl/status/statusor.h"
#include "framefeed/core/data/pixel_source.h"
#include "framefeed/core/data/tensor.h"
#include "framefeed/core/resources.h"
#include "framefeed/datasets/soft_edges.pb.h"

namespace framefeed::internal {

// What to make of the greys along smoothed edges. The last two are as in the datasets' options.
enum class SoftEdges { kRefuse, kKeep, kThreshold };

template <typename Options>
SoftEdges SoftEdgesOf(const Options& options) {
  if (!options.has_soft_edges()) return SoftEdges::kRefuse;
  return options.soft_edges() == SoftEdgeRule::KEEP ? SoftEdges::kKeep : SoftEdges::kThreshold;
}

// The labels of a mask, with no object that only its encoding has made.
struct MaskFile {
  static absl::StatusOr<MaskFile> Read(const std::string& path, SoftEdges soft_edges,
                                       const Resources& resources);
  // The same, but a label may be up to 65535.
  static absl::StatusOr<MaskFile> ReadWide(const std::string& path, SoftEdges soft_edges,
                                           const Resources& resources);

  bool is_wide() const { return high_bytes.size() > 0; }
  Size size() const {
    return {static_cast<int>(labels.shape()[0]), static_cast<int>(labels.shape()[1])};
  }

  Tensor labels;  // uint8 (H, W).
  std::bitset<256> present;
  // It has one bit or was thresholded, so it marks one object. Its labels are then 0 and 255.
  bool is_binary = false;
  // As in StoredLabels. If there are any, `present` is empty.
  Tensor high_bytes = {};
};

// From the file's header, for OpenAsAnnotated.
absl::StatusOr<std::optional<Size>> SizeOfMask(const std::string& path, const Resources& resources);

}  // namespace framefeed::internal
