#include "framefeed/core/config/registry.h"
#include "framefeed/transforms/base/geometric_transform.h"
#include "framefeed/transforms/pad_to_multiple.pb.h"

namespace framefeed {

namespace {

class PadToMultiple final : public GeometricTransform {
 public:
  explicit PadToMultiple(const PadToMultipleOptions& options)
      : GeometricTransform(options), multiple_(options.multiple()) {}

 private:
  absl::Status Move(Geometry& geometry, Random) const override {
    const auto lack = [&](int side) { return (multiple_ - side % multiple_) % multiple_; };
    return geometry.Pad(0, 0, lack(geometry.size().height), lack(geometry.size().width));
  }

  int multiple_;
};

FRAMEFEED_REGISTER(Transform, "PadToMultiple", PadToMultiple, PadToMultipleOptions);

}  // namespace

}  // namespace framefeed
