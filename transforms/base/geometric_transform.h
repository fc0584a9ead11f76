#pragma once

#include <optional>
#include <string>

#include "framefeed/transforms/base/backend.pb.h"
#include "framefeed/transforms/base/interpolation.pb.h"
#include "framefeed/transforms/base/picture_transform.h"
#include "framefeed/transforms/geometry.h"

namespace framefeed {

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

namespace internal {

Filter FilterOf(Interpolation::Kind kind, Backend::Kind backend, bool antialias);

template <typename Options>
Filter FilterOf(const Options& options) {
  return FilterOf(
      options.interpolation(), options.backend(),
      options.has_antialias() ? options.antialias() : options.backend() != Backend::CV2);
}

// For transforms that have no `backend`. Only warps have no `antialias` either.
template <typename Options>
Filter TorchFilterOf(const Options& options) {
  bool antialias = false;
  if constexpr (requires { options.antialias(); }) antialias = options.antialias();
  return FilterOf(options.interpolation(), Backend::TORCHVISION, antialias);
}

// Cuts out `count` windows, spread evenly along the side with more room. One lies in the middle. A
// side that is too short is first padded with zeros.
absl::Status CropMiddle(Geometry& geometry, Size size, int count);

// Uniform among the places where `window` fits inside `picture`.
Rect PlaceAtRandom(Size window, Size picture, Random& random);

// Multiplies both sides and rounds them down, to no less than a pixel.
absl::Status ResizeBy(double factor, Filter filter, Geometry& geometry);

// From a `size` option: one side of a square, or height and width.
template <typename Options>
Size SizeOf(const Options& options) {
  return {options.size(0), options.size(options.size_size() - 1)};
}

template <typename Options>
std::optional<Size> SizeIfGiven(const Options& options) {
  return options.size().empty() ? std::nullopt : std::optional(SizeOf(options));
}

// From a `fill` option: one value for all channels, or one for each.
template <typename Options>
ChannelValues FillOf(const Options& options) {
  ChannelValues fill;
  for (int c = 0; c < 3; ++c) fill[c] = options.fill(c % options.fill_size());
  return fill;
}

// From a `padding_mode` option, whose values are constant, edge, reflect and symmetric.
template <typename Options>
std::optional<Border> BorderOf(const Options& options) {
  constexpr std::optional<Border> kBorders[] = {std::nullopt, Border::kEdge, Border::kReflect,
                                                Border::kSymmetric};
  return kBorders[options.padding_mode()];
}

// Adds a `padding` option's margins: one, [horizontal, vertical] or [left, top, right, bottom].
template <typename Options>
absl::Status PadAsGiven(const Options& options, Geometry& geometry) {
  const auto side = [&](int i) { return options.padding(i % options.padding_size()); };
  return geometry.Pad(side(1), side(0), side(3), side(2), FillOf(options), BorderOf(options));
}

}  // namespace internal
}  // namespace framefeed
