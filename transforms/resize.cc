#include <algorithm>

#include "framefeed/core/registry.h"
#include "framefeed/transforms/geometry.h"
#include "framefeed/transforms/resize.pb.h"

namespace framefeed {
namespace {

class Resize final : public internal::GeometricTransform {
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
  absl::Status Move(internal::Geometry& geometry, Random random) const override {
    const Filter filter = internal::FilterOf(options_.interpolation(), options_.antialias());
    if (options_.size_size() == 2) return geometry.Resize(internal::SizeOf(options_), filter);
    const auto [height, width] = geometry.size();
    int64_t short_side = options_.size().empty()
                             ? random.Integer(options_.size_range(0), options_.size_range(1))
                             : options_.size(0);
    int64_t long_side = short_side * std::max(height, width) / std::min(height, width);
    if (options_.has_max_size() && long_side > options_.max_size()) {
      short_side = std::max<int64_t>(options_.max_size() * short_side / long_side, 1);
      long_side = options_.max_size();
    }
    const int64_t new_height = height > width ? long_side : short_side;
    const int64_t new_width = height > width ? short_side : long_side;
    FF_RETURN_IF_ERROR(CheckFrameSize(new_height, new_width));
    return geometry.Resize({static_cast<int>(new_height), static_cast<int>(new_width)}, filter);
  }

  ResizeOptions options_;
};

FRAMEFEED_REGISTER(Transform, "Resize", Resize, ResizeOptions);

}  // namespace
}  // namespace framefeed
