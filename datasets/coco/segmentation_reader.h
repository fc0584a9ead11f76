#pragma once

#include <cstdint>
#include <optional>
#include <vector>

#include "framefeed/core/data/pixel_source.h"
#include "framefeed/datasets/coco/json_values.h"

// COCO's geometry in JSON. These functions throw as those of json_values.h do.
namespace framefeed::internal {

// A number of pixels within limits::kPolygonExtent.
double ReadCoordinate(json::Value& value);

// Appends the numbers of polygons or of an RLE, in the form that CocoMask describes. The result is
// the size that an RLE states, and nothing for polygons.
std::optional<Size> ReadSegmentation(json::Value& value, std::vector<int32_t>& numbers);

}  // namespace framefeed::internal
