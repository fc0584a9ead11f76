#include <algorithm>
#include <cmath>
#include <numeric>
#include <vector>

#include "framefeed/core/config/registry.h"
#include "framefeed/transforms/base/annotations.h"
#include "framefeed/transforms/base/geometric_transform.h"
#include "framefeed/transforms/fit_bucket.pb.h"

namespace framefeed {

namespace {

class FitBucket final : public PictureTransform {
 public:
  explicit FitBucket(const FitBucketOptions& options)
      : PictureTransform(options), options_(options) {}

 private:
  absl::Status Edit(Sample& sample, const std::string& key, Picture& picture,
                    Random random) const override {
    const std::optional<Bucket> bucket = sample.context.bucket;
    if (!bucket)
      return InvalidArgument("the sample has no bucket; use the order Buckets or MultiScale");
    if (picture.is_clip() && bucket->num_frames > 0)
      FF_RETURN_IF_ERROR(Shorten(sample, key, bucket->num_frames));

    Geometry geometry(sample, key, picture);
    const Size wanted = bucket->size;
    const Matrix2x3 stretch = internal::Scaling(geometry.size(), wanted);
    const double factor = std::max(stretch.xx, stretch.yy);
    const auto scaled = [&](int side) {
      return static_cast<int>(std::min(std::round(side * factor), 1e9));
    };
    FF_RETURN_IF_ERROR(geometry.Resize(
        {scaled(geometry.size().height), scaled(geometry.size().width)},
        internal::FilterOf(options_.interpolation(), Backend::TORCHVISION, options_.antialias())));
    return options_.random_crop()
               ? geometry.Crop(internal::PlaceAtRandom(wanted, geometry.size(), random))
               : internal::CropMiddle(geometry, wanted, 1);
  }

  // For a dataset that chooses its frames without regard to the bucket.
  static absl::Status Shorten(Sample& sample, const std::string& key, int frames) {
    const int64_t length = std::get<Picture>(sample.fields.at(key)).frames_per_view();
    if (length == frames) return absl::OkStatus();
    if (length < frames)
      return OutOfRange("'", key, "' has ", length, " frames, but its bucket needs ", frames);
    std::vector<int64_t> first(frames);
    std::iota(first.begin(), first.end(), 0);
    return internal::KeepFrames(key, first, sample.fields);
  }

  FitBucketOptions options_;
};

FRAMEFEED_REGISTER(Transform, "FitBucket", FitBucket, FitBucketOptions);

}  // namespace

}  // namespace framefeed
