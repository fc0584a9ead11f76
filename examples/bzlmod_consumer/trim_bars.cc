// A transform that only edits the picture's description, so it costs nothing until rendering.
// Boxes, masks and keypoints follow the picture.

#include "framefeed/core/config/registry.h"
#include "framefeed/transforms/geometry.h"
#include "framefeed/transforms/transform.h"
#include "trim_bars.pb.h"

namespace example {

class TrimBars : public framefeed::Transform {
 public:
  explicit TrimBars(const TrimBarsOptions& options) : rows_(options.rows()) {}

  absl::Status Apply(framefeed::Sample& sample, framefeed::Random) const override {
    FF_ASSIGN_OR_RETURN(framefeed::Geometry video, framefeed::Geometry::Of(sample, "video"));
    return video.Crop({rows_, 0, video.size().height - 2 * rows_, video.size().width});
  }

 private:
  int rows_;
};

FRAMEFEED_REGISTER(framefeed::Transform, "TrimBars", TrimBars, TrimBarsOptions);

}  // namespace example
