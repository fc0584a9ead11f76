#include "framefeed/tests/support/pictures.h"

#include <numeric>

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

Sample GreyRow(const std::vector<uint8_t>& levels) {
  const Tensor pixels = Must(Tensor::Allocate(DType::kUint8, {1, std::ssize(levels), 3}));
  for (size_t i = 0; uint8_t& level : pixels.values<uint8_t>()) level = levels[i++ / 3];
  return {.fields = {{"image", Must(PictureOf(pixels))}}};
}

Sample OnePixel(uint8_t red, uint8_t green, uint8_t blue) {
  const Tensor pixels = Must(Tensor::Allocate(DType::kUint8, {1, 1, 3}));
  std::ranges::copy(std::array{red, green, blue}, pixels.values<uint8_t>().begin());
  return {.fields = {{"image", Must(PictureOf(pixels))}}};
}

std::vector<int> LevelsAfter(std::string_view yaml, Sample sample, uint64_t seed, int channel) {
  const Tensor pixels = Pixels(Must(Transformed(yaml, std::move(sample), seed)), "image");
  std::vector<int> levels;
  for (int64_t i = channel; i < pixels.size(); i += 3)
    levels.push_back(pixels.values<uint8_t>()[i]);
  return levels;
}

Sample ImageWithBoxes(Size size, std::vector<BoxFormat::Box> boxes) {
  Sample sample = CoordinateImage(size.height, size.width);
  std::vector<int64_t> labels(boxes.size());
  std::iota(labels.begin(), labels.end(), 0);
  sample.fields["labels"] = Rows{ObjectsOf("image"), Tensor::Of(labels, {std::ssize(labels)})};
  sample.fields["boxes"] = Boxes{"image", std::move(boxes), "objects"};
  return sample;
}

std::vector<BoxFormat::Box> BoxesIn(const Sample& sample) {
  return std::get<Boxes>(sample.fields.at("boxes")).corners;
}

std::vector<int64_t> LabelsIn(const Sample& sample) {
  return ValuesOf<int64_t>(*TensorIn(sample.fields.at("labels")));
}

Size SizeIn(const Sample& sample) { return std::get<Picture>(sample.fields.at("image")).size(); }

}  // namespace framefeed::test
