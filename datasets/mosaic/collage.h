#pragma once

#include <vector>

#include "absl/status/statusor.h"
#include "framefeed/core/data/picture.h"

namespace framefeed::internal {

// A picture, and where its top left corner lies.
struct Tile {
  Picture picture;
  int top = 0;
  int left = 0;
  int64_t row = 0;  // Of the sample that is to blame if the picture cannot be rendered.
};

// Pictures on one canvas, with their pixels still deferred. Fails unless they have one
// view each, and differ in nothing but their size. Requires at least one, and that they fit.
absl::StatusOr<Picture> Collage(std::vector<Tile> tiles, Size canvas, const ChannelValues& fill);

}  // namespace framefeed::internal
