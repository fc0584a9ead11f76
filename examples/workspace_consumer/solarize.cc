// A transform that changes pixels. It gets each frame while that is in cache, and its picture still
// shares a decode with other views.

#include <string>

#include "framefeed/core/config/registry.h"
#include "framefeed/transforms/base/picture_transform.h"
#include "framefeed/transforms/picture_edits.h"
#include "solarize.pb.h"

namespace example {

class Solarize : public framefeed::PictureTransform {
 public:
  explicit Solarize(const SolarizeOptions& options)
      : PictureTransform(options), threshold_(options.threshold()) {}

 private:
  absl::Status Edit(framefeed::Sample&, const std::string&, framefeed::Picture& picture,
                    framefeed::Random) const override {
    if (picture.dtype() != framefeed::DType::kUint8) {
      return framefeed::InvalidArgument("it needs uint8 pictures");
    }
    framefeed::EditFrames(picture,
                          [threshold = threshold_](const framefeed::Tensor& pixels, int64_t) {
                            for (uint8_t& value : pixels.values<uint8_t>())
                              value = value < threshold ? value : 255 - value;
                            return absl::OkStatus();
                          });
    return absl::OkStatus();
  }

  int threshold_;
};

FRAMEFEED_REGISTER(framefeed::Transform, "Solarize", Solarize, SolarizeOptions);

}  // namespace example
