#include "framefeed/tests/support/pictures.h"

#include "framefeed/core/config/registry.h"
#include "framefeed/transforms/transform.h"

namespace framefeed::test {

Sample CoordinateClip(int frames, int height, int width) {
  const Tensor pixels = Must(Tensor::Allocate(DType::kUint8, {frames, height, width, 3}));
  uint8_t* next = pixels.values<uint8_t>().data();
  for (int t = 0; t < frames; ++t) {
    for (int y = 0; y < height; ++y) {
      for (int x = 0; x < width; ++x) {
        for (const int value : {y, x, t}) *next++ = static_cast<uint8_t>(value);
      }
    }
  }
  return {.fields = {{"video", Must(PictureOf(pixels, Layout::kTHWC, /*is_clip=*/true))}}};
}

absl::StatusOr<Sample> Transformed(std::string_view yaml, Sample sample, uint64_t seed) {
  FF_ASSIGN_OR_RETURN(const auto transform, Registry<Transform>::Parse(yaml));
  FF_RETURN_IF_ERROR(transform->Apply(sample, Random(seed)));
  return sample;
}

Tensor Pixels(const Sample& sample, const std::string& key) {
  return Must(std::get<Picture>(sample.fields.at(key)).Render());
}

Tensor PixelsAfter(std::string_view yaml, Sample sample, uint64_t seed) {
  return Pixels(Must(Transformed(yaml, std::move(sample), seed)));
}

std::pair<int, int> OriginOf(const Tensor& clip, int64_t y, int64_t x) {
  const auto pixel =
      (clip.shape().size() == 4 ? clip.Row(0) : clip).Row(y).Row(x).values<uint8_t>();
  return {pixel[0], pixel[1]};
}

Sample CoordinateImage(int height, int width) {
  return {.fields = {{"image", Must(PictureOf(Pixels(CoordinateClip(1, height, width)).Row(0)))}}};
}

}  // namespace framefeed::test
