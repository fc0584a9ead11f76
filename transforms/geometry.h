#pragma once

#include <optional>
#include <span>
#include <string>

#include "absl/status/statusor.h"
#include "framefeed/core/data/sample.h"
#include "framefeed/transforms/base/border.h"

namespace framefeed {

// Moves a picture together with its boxes, masks and keypoints. Every edit is a Matrix2x3, which
// they follow, so a transform need not know what a sample has. Nothing is decoded. Sizes and places
// count blocks of pixels for a picture that is among its sample's `picture_scales`.
class Geometry {
 public:
  // For the sample's picture `key`. The sample must outlive it, and keep that field.
  static absl::StatusOr<Geometry> Of(Sample& sample, const std::string& key);
  // `picture` is the sample's field `key`.
  Geometry(Sample& sample, std::string key, Picture& picture);

  Sample& sample() const { return sample_; }
  const std::string& key() const { return key_; }
  Size size() const { return {picture_.size().height / scale_, picture_.size().width / scale_}; }
  // The side of those blocks.
  int scale() const { return scale_; }
  // From the picture as it was loaded to its first view as it is now.
  const Matrix2x3& matrix() const { return picture_.matrix(); }

  // Clips boxes, and drops the emptied ones from their group. Several rectangles give as many
  // views.
  absl::Status Crop(std::span<const Rect> rects);
  absl::Status Crop(const Rect& rect) { return Crop({&rect, 1}); }
  // Masks keep their own filter.
  absl::Status Resize(Size size, Filter filter = Filter::kAntialiasLinear);
  // Without a `border`, the picture gets `fill` and masks their own.
  absl::Status Pad(int top, int left, int bottom, int right, const ChannelValues& fill = {},
                   std::optional<Border> border = {});
  // Swaps left and right.
  absl::Status Flip();
  // Swaps top and bottom.
  absl::Status FlipVertically();
  // Any map that can be inverted. The picture keeps its size, so boxes are clipped as
  // by a crop. What comes from outside gets `fill`, and in masks their own. Nothing is antialiased.
  absl::Status Warp(const Matrix2x3& map, Filter filter, const ChannelValues& fill = {});

 private:
  // Calls `visit` on each field of a kind that belongs to the picture, until it fails.
  template <typename Kind, typename Visit>
  absl::Status ForEach(const Visit& visit) const;
  absl::Status MovePoints(const Matrix2x3& map) const;
  absl::Status ConfinePoints() const;
  absl::Status CheckMaskSizes() const;

  Sample& sample_;
  std::string key_;
  Picture& picture_;
  int scale_ = 1;
};

}  // namespace framefeed
