#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "absl/status/statusor.h"
#include "framefeed/datasets/coco/coco_file.h"

// Which annotations of a COCO file are objects, and which label each gets.

namespace framefeed::internal {

// For each category its label from 1, or 0 if it is left out. `classes` is as in CocoOptions.
absl::StatusOr<std::vector<int32_t>> LabelsOfCategories(const CocoFile& file,
                                                        const std::vector<std::string>& classes);

// The categories of labels 1, 2 and so on, given the result of LabelsOfCategories.
std::vector<CocoFile::Category> CategoriesInOrder(const CocoFile& file,
                                                  const std::vector<int32_t>& labels);

enum class CocoCrowds { kAuto, kIgnore, kObjects };  // As `crowds` of CocoOptions.

// Takes the crowd's mark from the annotations that are objects.
absl::Status SettleCrowds(CocoCrowds crowds, CocoFile& file);

}  // namespace framefeed::internal
