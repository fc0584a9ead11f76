#include <algorithm>
#include <cmath>

#include "framefeed/core/config/registry.h"
#include "framefeed/transforms/base/geometric_transform.h"
#include "framefeed/transforms/spatial/fixed_size_crop.pb.h"

namespace framefeed {
namespace {

class FixedSizeCrop final : public GeometricTransform {
 public:
  explicit FixedSizeCrop(const FixedSizeCropOptions& options)
      : GeometricTransform(options), options_(options) {}

 private:
  absl::Status Move(Geometry& geometry, Random random) const override {
    const Size wanted = internal::SizeOf(options_);
    const Size whole = geometry.size();
    const Size kept = {std::min(wanted.height, whole.height), std::min(wanted.width, whole.width)};
    const double along = random.Real();
    const auto offset = [&](int room) { return static_cast<int>(std::lrint(room * along)); };
    FF_RETURN_IF_ERROR(geometry.Crop({offset(whole.height - kept.height),
                                      offset(whole.width - kept.width), kept.height, kept.width}));
    return geometry.Pad(0, 0, wanted.height - kept.height, wanted.width - kept.width,
                        internal::FillOf(options_));
  }

  FixedSizeCropOptions options_;
};

FRAMEFEED_REGISTER(Transform, "FixedSizeCrop", FixedSizeCrop, FixedSizeCropOptions);

}  // namespace
}  // namespace framefeed
