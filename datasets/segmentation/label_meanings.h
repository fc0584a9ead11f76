#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "absl/status/statusor.h"
#include "framefeed/datasets/mask_file.h"

namespace framefeed::internal {

// As in SegmentationOptions.
struct LabelKeys {
  std::string masks;
  std::vector<std::string> classes;
  int ignore = 255;
  std::vector<std::string> label_map;
  std::optional<bool> reduce_zero_label;
  SoftEdges soft_edges = SoftEdges::kRefuse;
  Resources resources = {};
};

// Which label each value of a dataset's masks stands for. One mask cannot tell whether its 255 is
// an object or is to be ignored, so a few are read when the dataset opens.
class LabelMeanings {
 public:
  // `examples` are the paths of masks from all over the dataset.
  static absl::StatusOr<LabelMeanings> Of(LabelKeys keys, const std::vector<std::string>& examples);

  // uint8 (H, W). A label that has no class is an error.
  absl::StatusOr<Tensor> Read(const std::string& path) const;

 private:
  // What 255 is in a mask that has nothing else but 0.
  enum class White { kItself, kObject, kUnknown };

  explicit LabelMeanings(LabelKeys keys) : keys_(std::move(keys)) {}

  absl::Status ReadLabelMap();
  absl::Status LearnFrom(const std::vector<std::string>& examples);
  bool LooksLikeAde20k() const;
  uint8_t LabelOf(int value) const;

  LabelKeys keys_;
  std::array<uint8_t, 256> mapped_ = {};
  White white_ = White::kItself;
  bool saw_white_objects_ = false;
};

}  // namespace framefeed::internal
