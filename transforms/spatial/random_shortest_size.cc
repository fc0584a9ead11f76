#include <algorithm>
#include <cmath>

#include "framefeed/core/config/registry.h"
#include "framefeed/transforms/base/geometric_transform.h"
#include "framefeed/transforms/spatial/random_shortest_size.pb.h"

namespace framefeed {
namespace {

class RandomShortestSize final : public GeometricTransform {
 public:
  explicit RandomShortestSize(const RandomShortestSizeOptions& options)
      : GeometricTransform(options), options_(options) {}

 private:
  absl::Status Move(Geometry& geometry, Random random) const override {
    const auto [height, width] = geometry.size();
    const double short_side =
        options_.min_size(static_cast<int>(random.Integer(0, options_.min_size_size() - 1)));
    const double longest = options_.has_max_size() ? options_.max_size() : HUGE_VAL;
    const double factor =
        std::min(short_side / std::min(height, width), longest / std::max(height, width));
    return internal::ResizeBy(factor, internal::TorchFilterOf(options_), geometry);
  }

  RandomShortestSizeOptions options_;
};

FRAMEFEED_REGISTER(Transform, "RandomShortestSize", RandomShortestSize, RandomShortestSizeOptions);

}  // namespace
}  // namespace framefeed
