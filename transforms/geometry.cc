#include "framefeed/transforms/geometry.h"

#include <algorithm>
#include <cmath>
#include <utility>

#include "framefeed/core/status.h"
#include "framefeed/transforms/picture_edits.h"

namespace framefeed::internal {

Geometry::Geometry(Sample& sample, const std::string& key, Picture& picture)
    : sample_(sample), picture_(picture) {
  for (auto& [name, value] : sample.fields) {
    if (auto* boxes = std::get_if<Boxes>(&value); boxes && boxes->picture_key == key) {
      boxes_.push_back(boxes);
    } else if (auto* masks = std::get_if<Masks>(&value); masks && masks->picture_key == key) {
      masks_.push_back(masks);
    }
  }
}

absl::Status Geometry::Crop(std::span<const Rect> rects) {
  FF_RETURN_IF_ERROR(CheckMaskSizes());
  if (rects.size() > 1 && !boxes_.empty())
    return InvalidArgument("boxes cannot follow several crops");
  picture_.Crops(rects);
  for (Masks* masks : masks_) masks->pixels.Crops(rects);
  MapBoxes(1, static_cast<float>(-rects[0].left), 1, static_cast<float>(-rects[0].top));
  const float limits[] = {static_cast<float>(size().width), static_cast<float>(size().height)};
  for (Boxes* boxes : boxes_) {
    const auto all = std::exchange(boxes->corners, {});
    std::vector<int64_t> kept;
    for (int64_t i = 0; i < std::ssize(all); ++i) {
      auto box = all[i];
      for (int k = 0; k < 4; ++k) box[k] = std::clamp(box[k], 0.F, limits[k % 2]);
      if (box[2] <= box[0] || box[3] <= box[1]) continue;
      boxes->corners.push_back(box);
      kept.push_back(i);
    }
    for (const std::string& key : boxes->per_box_keys) {
      FF_RETURN_IF_ERROR(KeepRows(key, kept, std::ssize(all)));
    }
  }
  return absl::OkStatus();
}

absl::Status Geometry::Resize(Size new_size, Filter filter) {
  MapBoxes(static_cast<float>(static_cast<double>(new_size.width) / size().width), 0,
           static_cast<float>(static_cast<double>(new_size.height) / size().height), 0);
  for (Masks* masks : masks_)
    FF_RETURN_IF_ERROR(ResizePicture(masks->pixels, new_size, masks->filter));
  return ResizePicture(picture_, new_size, filter);
}

absl::Status Geometry::Pad(int top, int left, int bottom, int right, const ChannelValues& fill,
                           std::optional<Border> border) {
  FF_RETURN_IF_ERROR(CheckMaskSizes());
  const Size canvas = {top + size().height + bottom, left + size().width + right};
  MapBoxes(1, static_cast<float>(left), 1, static_cast<float>(top));
  const auto pad = [&](Picture& picture, const ChannelValues& value) {
    return border ? ExtendPicture(picture, canvas, top, left, *border)
                  : PadPicture(picture, canvas, top, left, value);
  };
  for (Masks* masks : masks_) FF_RETURN_IF_ERROR(pad(masks->pixels, {}));
  return pad(picture_, fill);
}

void Geometry::Flip() {
  picture_.Flip();
  for (Masks* masks : masks_) masks->pixels.Flip();
  MapBoxes(-1, static_cast<float>(size().width), 1, 0);
}

absl::Status Geometry::CheckMaskSizes() const {
  for (const Masks* masks : masks_) {
    if (masks->pixels.size() == size()) continue;
    return InvalidArgument("the masks are ", masks->pixels.size().width, "x",
                           masks->pixels.size().height, " but their picture is ", size().width, "x",
                           size().height);
  }
  return absl::OkStatus();
}

void Geometry::MapBoxes(float scale_x, float shift_x, float scale_y, float shift_y) {
  for (Boxes* boxes : boxes_) {
    for (auto& box : boxes->corners) {
      box = {box[0] * scale_x + shift_x, box[1] * scale_y + shift_y, box[2] * scale_x + shift_x,
             box[3] * scale_y + shift_y};
      if (scale_x < 0) std::swap(box[0], box[2]);
    }
  }
}

absl::Status Geometry::KeepRows(const std::string& key, const std::vector<int64_t>& rows,
                                int64_t count) {
  const auto field = sample_.fields.find(key);
  if (field == sample_.fields.end()) return absl::OkStatus();
  if (auto* masks = std::get_if<Masks>(&field->second);
      masks && masks->pixels.frames_per_view() == count) {
    masks->pixels.SelectFrames(rows);
    return absl::OkStatus();
  }
  auto* tensor = std::get_if<Tensor>(&field->second);
  if (tensor == nullptr || tensor->shape().empty() || tensor->shape()[0] != count) {
    return InvalidArgument("'", key, "' does not have a row for each of the ", count, " boxes");
  }
  Shape shape = tensor->shape();
  shape[0] = std::ssize(rows);
  FF_ASSIGN_OR_RETURN(Tensor kept, Tensor::Allocate(tensor->dtype(), std::move(shape)));
  for (int64_t i = 0; i < std::ssize(rows); ++i) {
    const Tensor row = tensor->Row(rows[i]);
    std::copy_n(row.data(), row.bytes(), kept.Row(i).data());
  }
  *tensor = std::move(kept);
  return absl::OkStatus();
}

absl::Status CropMiddle(Geometry& geometry, Size size, int count) {
  const int lack_y = std::max(size.height - geometry.size().height, 0);
  const int lack_x = std::max(size.width - geometry.size().width, 0);
  FF_RETURN_IF_ERROR(
      geometry.Pad(lack_y / 2, lack_x / 2, lack_y - lack_y / 2, lack_x - lack_x / 2));

  const int room_y = geometry.size().height - size.height;
  const int room_x = geometry.size().width - size.width;
  const auto offset = [](int room, double fraction) {
    return static_cast<int>(std::lrint(room * fraction));
  };
  std::vector<Rect> crops;
  for (int i = 0; i < count; ++i) {
    const double along = count == 1 ? 0.5 : static_cast<double>(i) / (count - 1);
    crops.push_back({offset(room_y, room_y > room_x ? along : 0.5),
                     offset(room_x, room_y > room_x ? 0.5 : along), size.height, size.width});
  }
  return geometry.Crop(crops);
}

Rect PlaceAtRandom(Size window, Size picture, Random& random) {
  const auto top = static_cast<int>(random.Integer(0, picture.height - window.height));
  const auto left = static_cast<int>(random.Integer(0, picture.width - window.width));
  return {top, left, window.height, window.width};
}

Filter FilterOf(Interpolation::Kind kind, Backend::Kind backend, bool antialias) {
  constexpr Filter kNearest[] = {Filter::kNearestPillow, Filter::kNearestOpenCv, Filter::kNearest};
  if (kind == Interpolation::NEAREST) return kNearest[backend];
  if (kind == Interpolation::BICUBIC) return antialias ? Filter::kAntialiasCubic : Filter::kCubic;
  return antialias ? Filter::kAntialiasLinear : Filter::kLinear;
}

}  // namespace framefeed::internal
