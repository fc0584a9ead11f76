#include <algorithm>
#include <cstring>
#include <span>
#include <string>
#include <utility>
#include <vector>

#include "framefeed/core/config/registry.h"
#include "framefeed/transforms/boxes/each_boxes.h"
#include "framefeed/transforms/boxes/fit_boxes_to_masks.pb.h"
#include "framefeed/transforms/picture_edits.h"
#include "framefeed/transforms/transform.h"

namespace framefeed {
namespace {

// The smallest box around the pixels that are neither 0 nor `padding`, or four zeros.
BoxFormat::Box BoxAround(const uint8_t* mask, Size size, uint8_t padding) {
  const auto is_set = [padding](uint8_t value) { return value != 0 && value != padding; };
  const std::vector<uint8_t> blank(size.width);
  int left = size.width;
  int right = 0;
  int top = size.height;
  int bottom = 0;
  for (int y = 0; y < size.height; ++y) {
    const uint8_t* const row = mask + int64_t{y} * size.width;
    // Most rows are blank, and most others are blank beside the box so far, which memcmp sees fast.
    const auto is_blank = [&](int from, int to) {
      return std::memcmp(row + from, blank.data(), to - from) == 0;
    };
    if (is_blank(0, size.width)) continue;
    int first = is_blank(0, left) ? left : 0;
    while (first < size.width && !is_set(row[first])) ++first;
    if (first == size.width) continue;
    int end = is_blank(right, size.width) ? right : size.width;
    while (end > right && !is_set(row[end - 1])) --end;
    left = std::min(left, first);
    right = end;
    top = std::min(top, y);
    bottom = y + 1;
  }
  if (bottom == 0) return {};
  return {static_cast<float>(left), static_cast<float>(top), static_cast<float>(right),
          static_cast<float>(bottom)};
}

absl::Status Fit(Masks& masks, Size size, Boxes& boxes, Fields& fields) {
  const int64_t count = masks.pixels.views() * masks.pixels.frames_per_view();
  if (masks.axes.frames != boxes.axes.frames || count != std::ssize(boxes.corners))
    return InvalidArgument("there are ", count, " masks for ", boxes.corners.size(),
                           " boxes; give both the same axes");
  if (count == 0) return absl::OkStatus();
  if (masks.pixels.dtype() != DType::kUint8 || masks.pixels.size() != size)
    return InvalidArgument("the masks must be uint8 and of their picture's size");
  // The batch then takes these pixels, and does not draw and warp the masks again.
  FF_ASSIGN_OR_RETURN(const Tensor pixels, Materialize(masks.pixels));
  for (int64_t i = 0; i < count; ++i) {
    const uint8_t* const mask = pixels.values<uint8_t>().data() + i * size.height * size.width;
    boxes.corners[i] = BoxAround(mask, size, static_cast<uint8_t>(masks.fill));
  }
  return internal::Confine(size, boxes, fields);
}

class FitBoxesToMasks final : public Transform {
 public:
  explicit FitBoxesToMasks(const FitBoxesToMasksOptions& options) : key_(options.masks_key()) {}

  absl::Status Apply(Sample& sample, Random) const override {
    bool found = false;
    const auto fit = [&](Boxes& boxes, Size size) -> absl::Status {
      FF_ASSIGN_OR_RETURN(Masks* const masks, MasksOf(boxes, sample.fields));
      found = found || masks != nullptr;
      return masks ? Fit(*masks, size, boxes, sample.fields) : absl::OkStatus();
    };
    FF_RETURN_IF_ERROR(internal::ForEachBoxes(sample, fit));
    if (found || internal::HasNoPicture(sample)) return absl::OkStatus();
    return InvalidArgument("the boxes' objects have no masks", key_.empty() ? "" : " called ", key_,
                           "; have the dataset give a mask for each box");
  }

 private:
  // Null if the boxes' objects have none.
  absl::StatusOr<Masks*> MasksOf(const Boxes& boxes, Fields& fields) const {
    Masks* chosen = nullptr;
    for (auto& [key, value] : fields) {
      auto* const masks = std::get_if<Masks>(&value);
      if (!masks || !internal::ShareObjects(*masks, boxes) || (!key_.empty() && key != key_))
        continue;
      if (std::exchange(chosen, masks) != nullptr)
        return InvalidArgument("the objects have '", key, "' and other masks; set masks_key");
    }
    return chosen;
  }

  std::string key_;
};

FRAMEFEED_REGISTER(Transform, "FitBoxesToMasks", FitBoxesToMasks, FitBoxesToMasksOptions);

}  // namespace
}  // namespace framefeed
