#pragma once

#include <string_view>

#include "framefeed/core/registry.h"
#include "framefeed/tests/support/checks.h"
#include "framefeed/transforms/picture_edits.h"
#include "framefeed/transforms/transform.h"

namespace framefeed::test {

// A clip whose pixel at (t, y, x) is (y, x, t), so that results show where they came from.
inline Sample CoordinateClip(int frames, int height, int width) {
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

inline absl::StatusOr<Sample> Transformed(std::string_view yaml, Sample sample, uint64_t seed = 0) {
  FF_ASSIGN_OR_RETURN(const auto transform, Registry<Transform>::Parse(yaml));
  FF_RETURN_IF_ERROR(transform->Apply(sample, Random(seed)));
  return sample;
}

inline Tensor Pixels(const Sample& sample, const std::string& key = "video") {
  return Must(std::get<Picture>(sample.fields.at(key)).Render());
}

inline Tensor PixelsAfter(std::string_view yaml, Sample sample, uint64_t seed = 0) {
  return Pixels(Must(Transformed(yaml, std::move(sample), seed)));
}

// The first two channels at (y, x) of a uint8 (T, H, W, 3) clip's first frame.
inline std::pair<int, int> OriginOf(const Tensor& clip, int64_t y, int64_t x) {
  const auto pixel = clip.Row(0).Row(y).Row(x).values<uint8_t>();
  return {pixel[0], pixel[1]};
}

}  // namespace framefeed::test
