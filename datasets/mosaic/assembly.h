#pragma once

#include <string>
#include <utility>
#include <vector>

#include "absl/status/statusor.h"
#include "framefeed/core/data/sample.h"
#include "framefeed/datasets/mosaic/collage.h"

namespace framefeed::internal {

// A point of the canvas, and how much of a picture lies to the left of it and above it.
struct Pin {
  int x;
  int y;
  double share_left;
  double share_above;
};

// Joins samples on a canvas of twice the size that each is fitted into. Each one's annotations
// follow its picture, which is its field `key`.
class MosaicAssembly {
 public:
  MosaicAssembly(std::string key, Size fitted)
      : key_(std::move(key)), fitted_(fitted), canvas_{2 * fitted.height, 2 * fitted.width} {}

  // `row` is the sample's, in the loader's table.
  absl::Status Add(Sample sample, int64_t row, const Pin& pin);
  // Replaces the picture of `whole`, and whatever follows it, by those of all the samples.
  absl::Status Finish(const ChannelValues& fill, const TileSharing& sharing, Sample& whole) &&;

 private:
  absl::StatusOr<Picture> Paste(const std::string& key, const ChannelValues& fill,
                                const TileSharing& sharing = {});
  absl::Status MoveToItsPlace(size_t number);

  std::string key_;
  Size fitted_;
  Size canvas_;
  std::vector<Sample> samples_;  // Each has the size of its place.
  std::vector<Rect> places_;     // By sample. They may reach beyond the canvas.
  std::vector<int64_t> rows_;    // By sample.
};

}  // namespace framefeed::internal
