#include <algorithm>
#include <cmath>
#include <vector>

#include "framefeed/core/config/registry.h"
#include "framefeed/core/limits.h"
#include "framefeed/transforms/base/annotations.h"
#include "framefeed/transforms/base/picture_transform.h"
#include "framefeed/transforms/uniform_temporal_subsample.pb.h"

namespace framefeed {
namespace {

// These are torch.linspace's places, rounded down. It counts in single precision from the nearer
// end, which decides the frame wherever the exact place is a whole number.
std::vector<int64_t> EvenlySpaced(int count, int64_t length) {
  const auto last = static_cast<float>(length - 1);
  const float step = last / static_cast<float>(std::max(count - 1, 1));
  std::vector<int64_t> positions(count);
  for (int i = 1; i < count; ++i) {
    const float place = i < count / 2 ? step * static_cast<float>(i)
                                      : std::fma(-step, static_cast<float>(count - 1 - i), last);
    positions[i] = static_cast<int64_t>(place);
  }
  return positions;
}

bool HasClip(const Sample& sample) {
  return std::ranges::any_of(sample.fields, [](const auto& field) {
    const auto* const picture = std::get_if<Picture>(&field.second);
    return picture != nullptr && picture->is_clip();
  });
}

class UniformTemporalSubsample final : public PictureTransform {
 public:
  explicit UniformTemporalSubsample(const UniformTemporalSubsampleOptions& options)
      : PictureTransform(options),
        count_(options.num_samples()),
        names_inputs_(!options.input_key().empty()) {}

 private:
  absl::Status Edit(Sample& sample, const std::string& key, Picture& picture,
                    Random) const override {
    if (!picture.is_clip()) {
      if (!names_inputs_ && HasClip(sample)) return absl::OkStatus();
      return InvalidArgument("'", key, "' is an image, not a clip");
    }
    if (picture.frames_per_view() == 0) return InvalidArgument("'", key, "' has no frames");
    if (int64_t{count_} * picture.views() > limits::kRequestFrames) {
      return LimitExceeded(picture.views(), " views of ", count_,
                           " frames are beyond the limit of ", limits::kRequestFrames,
                           " frames; lower num_samples");
    }
    return internal::KeepFrames(key, EvenlySpaced(count_, picture.frames_per_view()),
                                sample.fields);
  }

  int count_;
  bool names_inputs_;
};

FRAMEFEED_REGISTER(Transform, "UniformTemporalSubsample", UniformTemporalSubsample,
                   UniformTemporalSubsampleOptions);

}  // namespace
}  // namespace framefeed
