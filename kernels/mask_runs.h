#pragma once

#include <cstdint>
#include <span>
#include <string_view>
#include <vector>

#include "absl/status/statusor.h"
#include "framefeed/core/data/pixel_source.h"
// COCO's binary masks as runs of set pixels, numbered down each column in turn.

namespace framefeed::kernels {

struct Run {
  int32_t begin = 0;
  int32_t end = 0;

  bool operator==(const Run&) const = default;
};

// Ascending, and none touches another.
using Runs = std::vector<Run>;

// Appends the run lengths that a compressed RLE string holds.
absl::Status DecodeRleString(std::string_view text, std::vector<int32_t>& counts);

// `counts` are the lengths of alternating runs, the first of unset pixels. They must fill `size`.
absl::Status CheckCounts(std::span<const int32_t> counts, Size size);
absl::StatusOr<Runs> RunsOfCounts(std::span<const int32_t> counts, Size size);

// COCO rasterises on a grid five times finer than the pixels. Requires a coordinate within
// limits::kPolygonExtent.
inline constexpr int kFineSteps = 5;
int32_t ToFineGrid(double coordinate);

// The union of polygons, each x0, y0, x1, y1 and so on in fine steps, with the pixels that
// pycocotools sets. One with fewer than three points adds nothing.
absl::StatusOr<Runs> RunsOfPolygons(std::span<const std::span<const int32_t>> polygons, Size size);

}  // namespace framefeed::kernels
