#include "framefeed/core/config/registry.h"
#include "framefeed/core/data/short_side.h"
#include "framefeed/transforms/base/geometric_transform.h"
#include "framefeed/transforms/resize.pb.h"

namespace framefeed {
namespace {

class Resize final : public GeometricTransform {
 public:
  static Registry<Transform>::Result Create(const ResizeOptions& options) {
    if (options.size().empty() == options.size_range().empty()) {
      return InvalidArgument("give either size or size_range");
    }
    if (options.size_size() == 2 && options.has_max_size()) {
      return InvalidArgument("max_size goes with a short side, not with [height, width]");
    }
    return std::make_shared<Resize>(options);
  }

  explicit Resize(const ResizeOptions& options) : GeometricTransform(options), options_(options) {}

 private:
  absl::Status Move(Geometry& geometry, Random random) const override {
    const Filter filter = internal::FilterOf(options_);
    if (options_.size_size() == 2) return geometry.Resize(internal::SizeOf(options_), filter);
    const int64_t side = options_.size().empty()
                             ? random.Integer(options_.size_range(0), options_.size_range(1))
                             : options_.size(0);
    FF_ASSIGN_OR_RETURN(
        const Size size,
        internal::WithShortSide(geometry.size(), side,
                                options_.has_max_size() ? options_.max_size() : INT64_MAX));
    return geometry.Resize(size, filter);
  }

  ResizeOptions options_;
};

FRAMEFEED_REGISTER(Transform, "Resize", Resize, ResizeOptions);

}  // namespace
}  // namespace framefeed
