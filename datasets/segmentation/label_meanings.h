#pragma once

#include <cstdint>
#include <map>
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
  std::optional<int> ignore;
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

  // The label that padding gets.
  int ignore() const { return keys_.ignore.value_or(has_large_labels_ ? 65535 : 255); }

  // (H, W) of uint8 or, if that cannot hold the dataset's labels, of int32. A label that has no
  // class is an error.
  absl::StatusOr<Tensor> Read(const std::string& path) const;

 private:
  // What 255 is in a mask that has nothing else but 0.
  enum class White { kItself, kObject, kUnknown };

  explicit LabelMeanings(LabelKeys keys) : keys_(std::move(keys)) {}

  absl::Status ReadLabelMap();
  absl::Status LearnFrom(const std::vector<std::string>& examples);
  bool LooksLikeAde20k() const;
  // `value` is one of `mask`.
  absl::StatusOr<int> LabelOf(int value, const MaskFile& mask, const std::string& path) const;
  bool FitsInBytes() const;
  absl::StatusOr<Tensor> LabelsOfWide(const MaskFile& mask, const std::string& path) const;

  LabelKeys keys_;
  std::map<int, int> mapped_;
  bool has_large_labels_ = false;  // Whether some are known to be above 255.
  White white_ = White::kItself;
  bool saw_white_objects_ = false;
};

}  // namespace framefeed::internal
