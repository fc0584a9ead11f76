#include "framefeed/datasets/mosaic/assembly.h"

#include <algorithm>
#include <cmath>
#include <set>

#include "framefeed/core/bad_sample.h"
#include "framefeed/core/data/rect_checks.h"
#include "framefeed/core/status.h"
#include "framefeed/transforms/base/annotation_axes.h"
#include "framefeed/transforms/base/annotations.h"
#include "framefeed/transforms/base/dense_maps.h"
#include "framefeed/transforms/geometry.h"
#include "framefeed/transforms/picture_edits.h"

namespace framefeed::internal {
namespace {

// Masks without an axis of objects are pasted as the picture is.
Masks* LabelMapIn(Sample& sample, const std::string& key) {
  const auto field = sample.fields.find(key);
  auto* const masks = field == sample.fields.end() ? nullptr : std::get_if<Masks>(&field->second);
  return masks != nullptr && !masks->axes.objects ? masks : nullptr;
}

// One canvas has one type, so uint8 labels become int32 if another sample's are.
absl::Status WidenLabelMapsAlike(const std::string& key, std::vector<Sample>& samples) {
  const auto is_wide = [&](Sample& sample) {
    const Masks* const labels = LabelMapIn(sample, key);
    return labels != nullptr && labels->pixels.dtype() == DType::kInt32;
  };
  if (std::ranges::none_of(samples, is_wide)) return absl::OkStatus();
  for (Sample& sample : samples) {
    if (Masks* const labels = LabelMapIn(sample, key))
      FF_RETURN_IF_ERROR(WidenLabels(labels->pixels));
  }
  return absl::OkStatus();
}

// Rows that belong to no object, such as frame numbers, stay those of the first sample, as its
// other fields do.
bool IsAssembled(const Value& annotation) {
  const auto* const rows = std::get_if<Rows>(&annotation);
  return rows == nullptr || rows->axes.objects || rows->pins_picture;
}

}  // namespace

absl::Status MosaicAssembly::Add(Sample sample, int64_t row, const Pin& pin) {
  FF_ASSIGN_OR_RETURN(Geometry geometry, Geometry::Of(sample, key_));
  const Size loaded = geometry.size();
  const double factor = std::min(static_cast<double>(fitted_.height) / loaded.height,
                                 static_cast<double>(fitted_.width) / loaded.width);
  const auto scaled = [&](int side) {
    return std::max(static_cast<int>(std::lround(side * factor)), 1);
  };
  const int height = scaled(loaded.height);
  const int width = scaled(loaded.width);
  const int top = pin.y - static_cast<int>(height * pin.share_above);
  const int left = pin.x - static_cast<int>(width * pin.share_left);
  FF_RETURN_IF_ERROR(geometry.Resize({height, width}));
  samples_.push_back(std::move(sample));
  places_.push_back({top, left, height, width});
  rows_.push_back(row);
  return absl::OkStatus();
}

absl::Status MosaicAssembly::Finish(const ChannelValues& fill, const TileSharing& sharing,
                                    Sample& whole) && {
  FF_ASSIGN_OR_RETURN(whole.fields[key_], Paste(key_, fill, sharing));
  const Picture& picture = std::get<Picture>(whole.fields[key_]);
  FF_RETURN_IF_ERROR(CheckFill(picture, fill));
  if (picture.dtype() != DType::kUint8 && fill == ChannelValues{114, 114, 114}) {
    return InvalidArgument("the usual fill of 114 is a grey only for uint8, and '", key_, "' is ",
                           DTypeName(picture.dtype()), "; set fill, as to 0");
  }
  // An annotation that only some of the samples have is an error below, and not lost.
  std::set<std::string> followers;
  for (const Sample& sample : samples_) {
    for (const std::string& follower : KeysThatFollow(key_, sample.fields)) {
      if (IsAssembled(sample.fields.at(follower))) followers.insert(follower);
    }
  }
  std::vector<std::string> with_rows;
  for (const std::string& follower : followers) {
    if (Masks* const labels = LabelMapIn(whole, follower)) {
      FF_RETURN_IF_ERROR(WidenLabelMapsAlike(follower, samples_));
      FF_ASSIGN_OR_RETURN(labels->pixels, Paste(follower, PaddingOf(*labels)));
    } else {
      with_rows.push_back(follower);
    }
  }
  for (size_t i = 0; i < samples_.size(); ++i) {
    if (const absl::Status status = MoveToItsPlace(i); !status.ok())
      return BlameSample(status, rows_[i]);
  }
  for (const std::string& follower : with_rows) {
    FF_ASSIGN_OR_RETURN(whole.fields[follower], JoinAlong(Axis::kObject, follower, samples_));
  }
  return absl::OkStatus();
}

// Cropping and padding take a sample's annotations to their places on the canvas.
absl::Status MosaicAssembly::MoveToItsPlace(size_t number) {
  const Rect& place = places_[number];
  const auto [top, left, height, width] = Overlap(place, Whole(canvas_));
  FF_ASSIGN_OR_RETURN(Geometry geometry, Geometry::Of(samples_[number], key_));
  FF_RETURN_IF_ERROR(geometry.Crop({top - place.top, left - place.left, height, width}));
  return geometry.Pad(top, left, canvas_.height - top - height, canvas_.width - left - width);
}

absl::StatusOr<Picture> MosaicAssembly::Paste(const std::string& key, const ChannelValues& fill,
                                              const TileSharing& sharing) {
  std::vector<Tile> tiles;
  for (size_t i = 0; i < samples_.size(); ++i) {
    const Masks* const labels = LabelMapIn(samples_[i], key);
    const Picture* const picture =
        labels ? &labels->pixels : std::get_if<Picture>(&samples_[i].fields[key]);
    if (picture == nullptr)
      return InvalidArgument("a sample of the mosaic has no pixels in '", key, "'");
    tiles.push_back({*picture, places_[i].top, places_[i].left, rows_[i]});
  }
  return WithContext(Collage(std::move(tiles), canvas_, fill, sharing), key);
}

}  // namespace framefeed::internal
