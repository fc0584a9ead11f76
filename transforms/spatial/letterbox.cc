#include <algorithm>
#include <cmath>

#include "framefeed/core/config/registry.h"
#include "framefeed/transforms/base/geometric_transform.h"
#include "framefeed/transforms/spatial/letterbox.pb.h"

namespace framefeed {
namespace {

constexpr float kUsualGrey = 114;

class Letterbox final : public GeometricTransform {
 public:
  explicit Letterbox(const LetterboxOptions& options)
      : GeometricTransform(options), options_(options), fill_is_level_(options.fill().empty()) {
    if (fill_is_level_) options_.add_fill(kUsualGrey);
  }

 private:
  absl::Status Move(Geometry& geometry, Random) const override {
    const auto& picture = std::get<Picture>(geometry.sample().fields.at(geometry.key()));
    if (fill_is_level_ && picture.dtype() != DType::kUint8) {
      return InvalidArgument("its usual fill of 114 is for uint8, not for ",
                             Describe(picture.dtype(), picture.shape()),
                             "; put it before the step that makes floats, or set fill");
    }
    const Size box = internal::SizeOf(options_);
    const Size fitted = Fitted(geometry.size(), box);
    FF_RETURN_IF_ERROR(geometry.Resize(
        fitted, internal::FilterOf(options_.interpolation(), Backend::CV2, options_.antialias())));
    const auto margin = [&](int room) {
      return options_.auto_() ? room % options_.stride() : room;
    };
    const int rows = margin(box.height - fitted.height);
    const int columns = margin(box.width - fitted.width);
    const int top = options_.center() ? rows / 2 : 0;
    const int left = options_.center() ? columns / 2 : 0;
    return geometry.Pad(top, left, rows - top, columns - left, internal::FillOf(options_));
  }

  Size Fitted(Size size, Size box) const {
    double factor = std::min(static_cast<double>(box.height) / size.height,
                             static_cast<double>(box.width) / size.width);
    if (!options_.scaleup()) factor = std::min(factor, 1.0);
    const auto scaled = [&](int side, int most) {
      // Halves go to the even side, as in Python.
      const double length =
          options_.round_up() ? std::ceil(side * factor) : std::rint(side * factor);
      return std::clamp(static_cast<int>(length), 1, most);
    };
    return {scaled(size.height, box.height), scaled(size.width, box.width)};
  }

  LetterboxOptions options_;
  bool fill_is_level_;
};

FRAMEFEED_REGISTER(Transform, "Letterbox", Letterbox, LetterboxOptions);

}  // namespace
}  // namespace framefeed
