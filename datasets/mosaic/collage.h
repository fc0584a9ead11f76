#pragma once

#include <memory>
#include <vector>

#include "absl/status/statusor.h"
#include "framefeed/core/data/picture.h"
#include "framefeed/datasets/mosaic/tile_buffer.h"

namespace framefeed::internal {

// A picture, and where its top left corner lies. It may reach beyond the canvas.
struct Tile {
  Rect place() const { return {top, left, picture.size().height, picture.size().width}; }

  Picture picture;
  int top = 0;
  int left = 0;
  int64_t row = 0;  // Of the sample that is to blame if the picture cannot be rendered.
};

// Where a collage looks for tiles that others have rendered, and leaves its own.
struct TileSharing {
  std::shared_ptr<const TileBuffer> buffer = {};  // Null if the tiles are not shared.
  int64_t epoch = 0;
};

// Pictures on one canvas, with their pixels still deferred. A render paints only what its recipes
// read, and decodes no tile that lies outside that. Fails unless the pictures have one
// view each and differ in nothing but their size. Requires at least one.
absl::StatusOr<Picture> Collage(std::vector<Tile> tiles, Size canvas, const ChannelValues& fill,
                                TileSharing sharing = {});

}  // namespace framefeed::internal
