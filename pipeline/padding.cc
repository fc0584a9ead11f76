#include "framefeed/pipeline/padding.h"

#include <algorithm>

#include "framefeed/core/data/add_field.h"
#include "framefeed/core/data/lists.h"
#include "framefeed/core/status.h"
#include "framefeed/transforms/base/dense_maps.h"
#include "framefeed/transforms/picture_edits.h"

namespace framefeed::internal {

Size Covering(Size a, Size b) { return {std::max(a.height, b.height), std::max(a.width, b.width)}; }

Picture* StackedPicture(Value& value) {
  auto* const masks = std::get_if<Masks>(&value);
  return masks && !masks->axes.objects ? &masks->pixels : std::get_if<Picture>(&value);
}

float FillOf(const Value& value) {
  const auto* const masks = std::get_if<Masks>(&value);
  return masks ? masks->fill : 0;
}

void Cover(Sample& sample, Canvases& canvases) {
  for (auto& [key, value] : sample.fields) {
    if (const Picture* picture = StackedPicture(value))
      canvases[key] = Covering(canvases[key], picture->size());
  }
}

absl::Status PadSample(const Canvases& canvases, Sample& sample) {
  for (auto& [key, value] : sample.fields) {
    Picture* const picture = StackedPicture(value);
    if (picture == nullptr || ListItemAt(key, sample.fields)) continue;
    const Size size = picture->size();
    // A dataset that has padded the picture itself has recorded the size before that.
    const std::string size_key = key + "_size";
    if (std::holds_alternative<Picture>(value) && !sample.generated_keys.contains(size_key))
      FF_RETURN_IF_ERROR(AddGeneratedField(sample, size_key, SizeTensor(size), "`pad`"));
    if (const auto canvas = canvases.find(key); canvas != canvases.end()) {
      const float fill = FillOf(value);
      FF_RETURN_IF_ERROR(
          PadPicture(*picture, Covering(size, canvas->second), 0, 0, {fill, fill, fill}));
    }
  }
  return absl::OkStatus();
}

void PadPixels(const Tensor& pixels, const PictureForm& form, Size canvas, float fill,
               const Tensor& padded) {
  FillWith(fill, padded);
  const int64_t pixel_bytes =
      int64_t{ElementSize(pixels.dtype())} * (form.layout == Layout::kTHWC ? form.channels : 1);
  const int64_t row_bytes = pixel_bytes * form.size.width;
  for (int64_t row = 0; row < pixels.bytes() / row_bytes; ++row) {
    const int64_t padded_row = row / form.size.height * canvas.height + row % form.size.height;
    std::copy_n(pixels.data() + row * row_bytes, row_bytes,
                padded.data() + padded_row * canvas.width * pixel_bytes);
  }
}

}  // namespace framefeed::internal
