// A transform that only edits the picture's description, so it costs nothing until rendering.

#include "framefeed/core/config/registry.h"
#include "framefeed/transforms/transform.h"
#include "trim_bars.pb.h"

namespace example {

class TrimBars : public framefeed::Transform {
 public:
  explicit TrimBars(const TrimBarsOptions& options) : rows_(options.rows()) {}

  absl::Status Apply(framefeed::Sample& sample, framefeed::Random) const override {
    auto* video = std::get_if<framefeed::Picture>(&sample.fields["video"]);
    if (video == nullptr || video->size().height <= 2 * rows_) {
      return framefeed::InvalidArgument("it needs a video that is higher than the bars");
    }
    video->Crop({rows_, 0, video->size().height - 2 * rows_, video->size().width});
    return absl::OkStatus();
  }

 private:
  int rows_;
};

FRAMEFEED_REGISTER(framefeed::Transform, "TrimBars", TrimBars, TrimBarsOptions);

}  // namespace example
