#include <algorithm>
#include <cmath>

#include "framefeed/core/config/registry.h"
#include "framefeed/core/data/short_side.h"
#include "framefeed/transforms/base/geometric_transform.h"
#include "framefeed/transforms/resize.pb.h"

namespace framefeed {
namespace {

// The order of the operations is that of transformers, whose long side can end a pixel short.
Size WithinAsTransformers(Size size, int64_t wanted_side, int max_side) {
  const double short_side = std::min(size.height, size.width);
  const double long_side = std::max(size.height, size.width);
  auto exact = static_cast<double>(wanted_side);
  if (long_side / short_side * exact > max_side) exact = max_side * short_side / long_side;
  const double rounded = std::max(std::rint(exact), 1.0);
  if (rounded == short_side) return size;
  const auto new_short = static_cast<int>(rounded);
  const auto new_long = std::max(static_cast<int>(exact * long_side / short_side), 1);
  return size.height > size.width ? Size{new_long, new_short} : Size{new_short, new_long};
}

class Resize final : public GeometricTransform {
 public:
  static Registry<Transform>::Result Create(const ResizeOptions& options) {
    if (options.size().empty() == options.size_range().empty()) {
      return InvalidArgument("give either size or size_range");
    }
    if (options.size_size() == 2 && options.has_max_size()) {
      return InvalidArgument("max_size goes with a short side, not with [height, width]");
    }
    return std::make_shared<Resize>(options);
  }

  explicit Resize(const ResizeOptions& options) : GeometricTransform(options), options_(options) {}

 private:
  absl::Status Move(Geometry& geometry, Random random) const override {
    const Filter filter = internal::FilterOf(options_);
    if (options_.size_size() == 2) return geometry.Resize(internal::SizeOf(options_), filter);
    const int64_t side = options_.size().empty()
                             ? random.Integer(options_.size_range(0), options_.size_range(1))
                             : options_.size(0);
    if (options_.has_max_size() && options_.max_size_rounding() == ResizeOptions::TRANSFORMERS) {
      const Size size = WithinAsTransformers(geometry.size(), side, options_.max_size());
      FF_RETURN_IF_ERROR(CheckFrameSize(size.height, size.width));
      return geometry.Resize(size, filter);
    }
    FF_ASSIGN_OR_RETURN(
        const Size size,
        internal::WithShortSide(geometry.size(), side,
                                options_.has_max_size() ? options_.max_size() : INT64_MAX));
    return geometry.Resize(size, filter);
  }

  ResizeOptions options_;
};

FRAMEFEED_REGISTER(Transform, "Resize", Resize, ResizeOptions);

}  // namespace
}  // namespace framefeed
