#pragma once

#include <optional>
#include <string>

#include "framefeed/transforms/backend.pb.h"
#include "framefeed/transforms/geometry.h"
#include "framefeed/transforms/interpolation.pb.h"
#include "framefeed/transforms/picture_transform.h"

namespace framefeed::internal {

// A transform that only moves pictures.
class GeometricTransform : public PictureTransform {
 protected:
  using PictureTransform::PictureTransform;

  virtual absl::Status Move(Geometry& geometry, Random random) const = 0;

 private:
  absl::Status Edit(Sample& sample, const std::string& key, Picture& picture,
                    Random random) const final {
    Geometry geometry(sample, key, picture);
    return Move(geometry, random);
  }
};

Filter FilterOf(Interpolation::Kind kind, Backend::Kind backend, bool antialias);

template <typename Options>
Filter FilterOf(const Options& options) {
  return FilterOf(
      options.interpolation(), options.backend(),
      options.has_antialias() ? options.antialias() : options.backend() != Backend::CV2);
}

// Cuts out `count` windows, spread evenly along the side with more room. One lies in the middle. A
// side that is too short is first padded with zeros.
absl::Status CropMiddle(Geometry& geometry, Size size, int count);

// Uniform among the places where `window` fits inside `picture`.
Rect PlaceAtRandom(Size window, Size picture, Random& random);

// From a `size` option: one side of a square, or height and width.
template <typename Options>
Size SizeOf(const Options& options) {
  return {options.size(0), options.size(options.size_size() - 1)};
}

template <typename Options>
std::optional<Size> SizeIfGiven(const Options& options) {
  return options.size().empty() ? std::nullopt : std::optional(SizeOf(options));
}

}  // namespace framefeed::internal
