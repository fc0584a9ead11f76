// A transform that only edits the picture's description, so it costs nothing until rendering.
// Boxes, masks and keypoints follow the picture.

#include "framefeed/core/config/registry.h"
#include "framefeed/transforms/base/geometric_transform.h"
#include "trim_bars.pb.h"

namespace example {

class TrimBars : public framefeed::GeometricTransform {
 public:
  explicit TrimBars(const TrimBarsOptions& options)
      : GeometricTransform(options), rows_(options.rows()) {}

 private:
  absl::Status Move(framefeed::Geometry& picture, framefeed::Random) const override {
    return picture.Crop({rows_, 0, picture.size().height - 2 * rows_, picture.size().width});
  }

  int rows_;
};

FRAMEFEED_REGISTER(framefeed::Transform, "TrimBars", TrimBars, TrimBarsOptions);

}  // namespace example
