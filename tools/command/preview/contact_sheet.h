#pragma once

#include <span>
#include <string>
#include <vector>

#include "framefeed/core/data/sample.h"
#include "framefeed/core/status.h"

// Tiles and sheets are uint8 (H, W, 3).

namespace framefeed::command {

// A tile for each view of each picture: its frames side by side with their boxes and masks, over a
// caption with the file's name and the label.
absl::StatusOr<std::vector<Tensor>> DrawSample(const Sample& sample, std::string_view path,
                                               std::span<const std::string> classes);

// In rows, from the left.
absl::StatusOr<Tensor> ArrangeTiles(std::span<const Tensor> tiles);

}  // namespace framefeed::command
