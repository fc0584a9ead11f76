#include <vector>

#include "framefeed/core/config/registry.h"
#include "framefeed/sampling/orders/scale_choice.h"
#include "framefeed/transforms/base/geometric_transform.h"
#include "framefeed/transforms/resize_within.pb.h"

namespace framefeed {

namespace {

class ResizeWithin final : public GeometricTransform {
 public:
  static Registry<Transform>::Result Create(const ResizeWithinOptions& options) {
    if (options.has_scale_mode() && options.scale_mode() == Scaling::RANGE &&
        options.scales_size() > 4)
      return InvalidArgument("a range has two scales; set scale_mode to value");
    return std::make_shared<ResizeWithin>(options);
  }

  explicit ResizeWithin(const ResizeWithinOptions& options)
      : GeometricTransform(options),
        as_range_(options.scales_size() == 4 && options.scale_mode() == Scaling::RANGE),
        filter_(options.antialias() ? Filter::kAntialiasLinear : Filter::kLinear) {
    for (int i = 0; i < options.scales_size(); i += 2)
      scales_.push_back(internal::Scale::Of(options.scales(i), options.scales(i + 1)));
  }

 private:
  absl::Status Move(Geometry& geometry, Random random) const override {
    FF_ASSIGN_OR_RETURN(const internal::Scale scale,
                        internal::ChooseScale(scales_, as_range_, random));
    const double factor = scale.FactorFor(geometry.size());
    FF_ASSIGN_OR_RETURN(const Size size, internal::Scaled(geometry.size(), factor));
    Value& noted = geometry.sample().meta["scale_factor"];
    noted = std::holds_alternative<double>(noted) ? std::get<double>(noted) * factor : factor;
    return geometry.Resize(size, filter_);
  }

  std::vector<internal::Scale> scales_;
  bool as_range_;
  Filter filter_;
};

FRAMEFEED_REGISTER(Transform, "ResizeWithin", ResizeWithin, ResizeWithinOptions);

}  // namespace

}  // namespace framefeed
