#include <algorithm>
#include <cmath>

#include "framefeed/core/config/registry.h"
#include "framefeed/transforms/base/geometric_transform.h"
#include "framefeed/transforms/base/scenes.h"
#include "framefeed/transforms/random_resized_crop.pb.h"

namespace framefeed {
namespace {

// The same part of a picture of another size.
Rect InProportion(const Rect& window, Size from, Size to) {
  const auto span = [](int start, int length, int old_side, int side) {
    const auto scaled = [&](int place) {
      return static_cast<int>(std::lround(static_cast<double>(place) * side / old_side));
    };
    const int first = std::min(scaled(start), side - 1);
    return std::pair(first, std::max(scaled(start + length) - first, 1));
  };
  const auto [top, height] = span(window.top, window.height, from.height, to.height);
  const auto [left, width] = span(window.left, window.width, from.width, to.width);
  return {top, left, height, width};
}

class RandomResizedCrop final : public Transform {
 public:
  explicit RandomResizedCrop(const RandomResizedCropOptions& options)
      : keys_(options), options_(options) {}

  absl::Status Apply(Sample& sample, Random random) const override {
    FF_ASSIGN_OR_RETURN(const std::vector<std::string> keys, keys_.Select(sample));
    return internal::ForEachScene(
        sample, keys,
        [&](Sample& scene, std::span<const std::string> own) { return Crop(scene, own, random); });
  }

 private:
  absl::Status Crop(Sample& sample, std::span<const std::string> keys, Random random) const {
    const auto size_of = [&](const std::string& key) {
      return Geometry(sample, key, std::get<Picture>(sample.fields.at(key))).size();
    };
    // A window of the smallest picture falls on whole pixels of its multiples.
    const Size smallest = size_of(*std::ranges::min_element(keys, {}, [&](const std::string& key) {
      return int64_t{size_of(key).height} * size_of(key).width;
    }));
    const Rect window = DrawWindow(smallest, random);
    for (const std::string& key : keys) {
      FF_ASSIGN_OR_RETURN(Geometry geometry, Geometry::Of(sample, key));
      FF_RETURN_IF_ERROR(geometry.Crop(InProportion(window, smallest, geometry.size())));
      FF_RETURN_IF_ERROR(geometry.Resize(internal::SizeOf(options_), internal::FilterOf(options_)));
    }
    return absl::OkStatus();
  }

  Rect DrawWindow(Size size, Random& random) const {
    const double height = size.height;
    const double width = size.width;
    for (int attempt = 0; attempt < 10; ++attempt) {
      const double area = height * width * random.Real(options_.scale(0), options_.scale(1));
      const double ratio =
          std::exp(random.Real(std::log(options_.ratio(0)), std::log(options_.ratio(1))));
      const double h = std::rint(std::sqrt(area / ratio));
      const double w = std::rint(std::sqrt(area * ratio));
      if (h >= 1 && h <= height && w >= 1 && w <= width) {
        return internal::PlaceAtRandom({static_cast<int>(h), static_cast<int>(w)}, size, random);
      }
    }
    const double ratio = std::clamp(width / height, options_.ratio(0), options_.ratio(1));
    const auto h = static_cast<int>(std::clamp(std::rint(width / ratio), 1.0, height));
    const auto w = static_cast<int>(std::clamp(std::rint(height * ratio), 1.0, width));
    return {(size.height - h) / 2, (size.width - w) / 2, h, w};
  }

  PictureKeys keys_;
  RandomResizedCropOptions options_;
};

FRAMEFEED_REGISTER(Transform, "RandomResizedCrop", RandomResizedCrop, RandomResizedCropOptions);

}  // namespace
}  // namespace framefeed
