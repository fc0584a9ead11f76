#include <cmath>
#include <memory>
#include <optional>
#include <utility>
#include <vector>

#include "framefeed/core/config/registry.h"
#include "framefeed/transforms/annotations.h"
#include "framefeed/transforms/geometry.h"
#include "framefeed/transforms/joining.h"
#include "framefeed/transforms/per_frame.pb.h"
#include "framefeed/transforms/picture_transform.h"
#include "framefeed/transforms/sequence.h"

namespace framefeed {
namespace {

Picture FrameOf(Picture clip, int64_t time) {
  clip.SelectFrames({&time, 1});
  return clip;
}

// The part of masks or keypoints for one frame, if they have a row for each.
std::optional<Value> PartOf(const Value& value, int64_t time, int64_t length) {
  if (length == 1) return value;
  if (const auto* all = std::get_if<Masks>(&value);
      all && all->pixels.is_clip() && all->pixels.frames_per_view() == length) {
    Masks masks = *all;
    masks.pixels = FrameOf(all->pixels, time);
    return masks;
  }
  if (const auto* all = std::get_if<Keypoints>(&value);
      all && all->shape().size() > 2 && all->shape()[0] == length)
    return Keypoints{all->Rows(time, 1), all->picture_key, all->mirrored};
  return std::nullopt;
}

class PerFrame final : public PictureTransform {
 public:
  static Registry<Transform>::Result Create(const PerFrameOptions& options) {
    FF_ASSIGN_OR_RETURN(auto steps, internal::SequenceOf(options.transforms()));
    return std::make_shared<PerFrame>(options, std::move(steps));
  }

  PerFrame(const PerFrameOptions& options, std::shared_ptr<const Transform> steps)
      : PictureTransform(options), steps_(std::move(steps)) {}

 private:
  absl::Status Edit(Sample& sample, const std::string& key, Picture& picture,
                    Random random) const override {
    const int64_t length = picture.frames_per_view();
    const std::set<std::string> followers = internal::KeysThatFollow(key, sample.fields);
    std::vector<Sample> frames;
    bool moved = false;
    for (int64_t time = 0; time < length; ++time) {
      Sample& frame =
          frames.emplace_back(Sample{{{key, FrameOf(picture, time)}}, sample.meta, sample.context});
      for (const std::string& follower : followers) {
        if (auto part = PartOf(sample.fields.at(follower), time, length))
          frame.fields[follower] = *std::move(part);
      }
      FF_RETURN_IF_ERROR(steps_->Apply(frame, random.Derive(time)));
      FF_ASSIGN_OR_RETURN(const Geometry result, Geometry::Of(frame, key));
      moved = moved || result.matrix() != picture.matrix() || result.size() != picture.size();
    }
    if (frames.empty()) return absl::OkStatus();
    FF_ASSIGN_OR_RETURN(Value joined, internal::JoinField(key, frames));
    picture = std::get<Picture>(std::move(joined));
    if (!moved) return absl::OkStatus();

    // Several frames have no map in common.
    for (int view = 0; length > 1 && view < picture.views(); ++view)
      picture.SetMatrix(view, {NAN, NAN, NAN, NAN, NAN, NAN});
    for (const std::string& follower : followers) {
      if (!frames[0].fields.contains(follower))
        return InvalidArgument("'", follower,
                               "' has no row for each frame, so the frames cannot move apart");
      FF_ASSIGN_OR_RETURN(sample.fields[follower], internal::JoinField(follower, frames));
    }
    return absl::OkStatus();
  }

  std::shared_ptr<const Transform> steps_;
};

FRAMEFEED_REGISTER(Transform, "PerFrame", PerFrame, PerFrameOptions);

}  // namespace
}  // namespace framefeed
