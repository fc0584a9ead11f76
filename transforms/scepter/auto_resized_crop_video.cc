#include <algorithm>

#include "framefeed/transforms/base/geometric_transform.h"
#include "framefeed/transforms/scepter/auto_resized_crop_video.pb.h"
#include "framefeed/transforms/scepter/meta_values.h"
#include "framefeed/transforms/scepter/registration.h"

namespace framefeed {
namespace {

class AutoResizedCropVideo final : public GeometricTransform {
 public:
  explicit AutoResizedCropVideo(const AutoResizedCropVideoOptions& options)
      : GeometricTransform(options), options_(options) {}

 private:
  absl::Status Move(Geometry& geometry, Random random) const override {
    FF_ASSIGN_OR_RETURN(const auto modes, internal::MetaTexts(geometry.sample(), "crop_mode"));
    constexpr std::string_view kModes[] = {"tl", "tr", "cl", "cr", "bl", "br"};
    const std::string mode =
        modes.size() == 1 && std::ranges::count(kModes, modes[0]) > 0 ? modes[0] : "cc";
    const auto [height, width] = geometry.size();
    const int side = std::max(static_cast<int>(std::min(height, width) *
                                               random.Real(options_.scale(0), options_.scale(1))),
                              1);
    const auto offset = [&](char place, int length) {
      return place == 'c'                   ? length / 2 - side / 2
             : place == 't' || place == 'l' ? 0
                                            : length - side;
    };
    FF_RETURN_IF_ERROR(
        geometry.Crop({offset(mode[0], height), offset(mode[1], width), side, side}));
    return geometry.Resize(internal::SizeOf(options_), internal::FilterOf(options_));
  }

  AutoResizedCropVideoOptions options_;
};

FF_REGISTER_FOR_SCEPTER("AutoResizedCropVideo", AutoResizedCropVideo, AutoResizedCropVideoOptions,
                        "{input_key: video, output_key: video}");

}  // namespace
}  // namespace framefeed
