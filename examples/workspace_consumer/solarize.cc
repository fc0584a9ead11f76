// A transform that changes pixels. It gets each frame while that is in cache, and its picture still
// shares a decode with other views.

#include "framefeed/core/config/registry.h"
#include "framefeed/transforms/picture_edits.h"
#include "framefeed/transforms/transform.h"
#include "solarize.pb.h"

namespace example {

class Solarize : public framefeed::Transform {
 public:
  explicit Solarize(const SolarizeOptions& options) : threshold_(options.threshold()) {}

  absl::Status Apply(framefeed::Sample& sample, framefeed::Random) const override {
    auto* video = std::get_if<framefeed::Picture>(&sample.fields["video"]);
    if (video == nullptr || video->dtype() != framefeed::DType::kUint8) {
      return framefeed::InvalidArgument("it needs a uint8 video");
    }
    framefeed::EditFrames(*video,
                          [threshold = threshold_](const framefeed::Tensor& pixels, int64_t) {
                            for (uint8_t& value : pixels.values<uint8_t>())
                              value = value < threshold ? value : 255 - value;
                            return absl::OkStatus();
                          });
    return absl::OkStatus();
  }

 private:
  int threshold_;
};

FRAMEFEED_REGISTER(framefeed::Transform, "Solarize", Solarize, SolarizeOptions);

}  // namespace example
