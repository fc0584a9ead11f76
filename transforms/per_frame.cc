#include <algorithm>
#include <cmath>
#include <map>
#include <memory>
#include <utility>
#include <vector>

#include "framefeed/core/config/registry.h"
#include "framefeed/transforms/base/annotation_axes.h"
#include "framefeed/transforms/base/annotations.h"
#include "framefeed/transforms/base/joining.h"
#include "framefeed/transforms/base/picture_transform.h"
#include "framefeed/transforms/base/same_scene.h"
#include "framefeed/transforms/base/scenes.h"
#include "framefeed/transforms/base/sequence.h"
#include "framefeed/transforms/geometry.h"
#include "framefeed/transforms/per_frame.pb.h"

namespace framefeed {
namespace {

using internal::Axis;

bool HasGeometry(const Value& annotation) {
  const auto* const rows = std::get_if<Rows>(&annotation);
  return rows == nullptr || rows->pins_picture;
}

// One frame of the picture `key`, as a sample with that frame's part of the picture's annotations.
// Those without geometry or frames are left out, unless there is no other frame.
absl::StatusOr<Sample> FrameOf(const Sample& sample, const std::string& key, int64_t time) {
  Picture picture = std::get<Picture>(sample.fields.at(key));
  const bool is_only_frame = picture.frames_per_view() == 1;
  picture.SelectFrames({&time, 1});
  Sample frame = {{{key, std::move(picture)}}, sample.meta, sample.context};
  frame.picture_scales = sample.picture_scales;
  for (const std::string& follower : internal::KeysThatFollow(key, sample.fields)) {
    const Value& whole = sample.fields.at(follower);
    if (is_only_frame) {
      frame.fields[follower] = whole;
    } else if (AnnotationOf(whole)->axes.frames && HasGeometry(whole)) {
      Value& part = frame.fields[follower];
      FF_ASSIGN_OR_RETURN(part, internal::SelectAlong(Axis::kTime, {&time, 1}, whole));
      if (auto* boxes = std::get_if<Boxes>(&part)) boxes->is_excerpt = true;
    }
  }
  return frame;
}

// Whether the steps have left the masks `key` as they were in every frame. A Python step may change
// them without any move that a matrix records.
bool AreUntouched(const Masks& whole, const std::string& key, std::span<const Sample> frames) {
  return std::ranges::all_of(frames, [&](const Sample& frame) {
    const auto field = frame.fields.find(key);
    const auto* part = field == frame.fields.end() ? nullptr : std::get_if<Masks>(&field->second);
    return part != nullptr && &part->pixels.source() == &whole.pixels.source() &&
           part->pixels.recipe() == whole.pixels.recipe();
  });
}

// Replaces the annotations of the picture `key` by those of its frames.
absl::Status JoinAnnotations(std::span<const Sample> frames, bool moved, const std::string& key,
                             Fields& fields) {
  for (const std::string& follower : internal::KeysThatFollow(key, fields)) {
    Value& whole = fields.at(follower);
    if (frames.size() > 1 && !HasGeometry(whole)) continue;
    if (frames.size() > 1 && !AnnotationOf(whole)->axes.frames) {
      if (!moved) continue;
      return InvalidArgument("'", follower,
                             "' has no row for each frame, so the frames cannot move apart");
    }
    const auto* const masks = std::get_if<Masks>(&whole);
    if (moved && frames.size() > 1 && masks && masks->kind == Masks::Kind::kFlow)
      return InvalidArgument("'", follower, "' is flow, so the frames cannot move apart");
    // Joining masks costs a pass over them, which only a change makes necessary.
    if (!moved && frames.size() > 1 && masks && AreUntouched(*masks, follower, frames)) continue;
    FF_ASSIGN_OR_RETURN(whole, internal::JoinAlong(Axis::kTime, follower, frames));
    if (auto* boxes = std::get_if<Boxes>(&whole); boxes && frames.size() > 1)
      boxes->is_excerpt = false;
  }
  return internal::DropHiddenTracks(key, fields);
}

// Replaces the picture `key` and its annotations by its frames, one after another.
absl::Status Join(std::span<Sample> frames, const std::string& key, Fields& fields) {
  if (frames.empty()) return absl::OkStatus();
  auto& picture = std::get<Picture>(fields.at(key));
  std::vector<Picture> pictures;
  bool moved = false;
  for (Sample& frame : frames) {
    FF_ASSIGN_OR_RETURN(const Geometry result, Geometry::Of(frame, key));
    moved = moved || result.matrix() != picture.matrix() ||
            std::get<Picture>(frame.fields.at(key)).size() != picture.size();
    pictures.push_back(std::get<Picture>(frame.fields.at(key)));
  }
  FF_ASSIGN_OR_RETURN(picture, WithContext(internal::JoinFrames(pictures), key));
  // Several frames have no map in common.
  for (int view = 0; moved && frames.size() > 1 && view < picture.views(); ++view)
    picture.SetMatrix(view, {NAN, NAN, NAN, NAN, NAN, NAN});
  return JoinAnnotations(frames, moved, key, fields);
}

class PerFrame final : public Transform {
 public:
  static Registry<Transform>::Result Create(const PerFrameOptions& options,
                                            const Resources& resources) {
    FF_ASSIGN_OR_RETURN(auto steps, internal::SequenceOf(options.transforms(), resources));
    return std::make_shared<PerFrame>(options, std::move(steps));
  }

  PerFrame(const PerFrameOptions& options, std::shared_ptr<const Transform> steps)
      : keys_(options), steps_(std::move(steps)) {}

  absl::Status Apply(Sample& sample, Random random) const override {
    FF_ASSIGN_OR_RETURN(const std::vector<std::string> keys, keys_.Select(sample));
    return internal::ForEachScene(sample, keys,
                                  [&](Sample& scene, std::span<const std::string> own) {
                                    return EditFrames(scene, own, random);
                                  });
  }

 private:
  absl::Status EditFrames(Sample& sample, std::span<const std::string> keys, Random random) const {
    FF_RETURN_IF_ERROR(internal::CheckAnnotationsAgree(sample.fields));
    std::map<int64_t, internal::SameScene> scenes;  // By frame.
    for (const std::string& key : keys) {
      std::vector<Sample> frames(std::get<Picture>(sample.fields.at(key)).frames_per_view());
      for (int64_t time = 0; time < std::ssize(frames); ++time) {
        Sample& frame = frames[time];
        FF_ASSIGN_OR_RETURN(frame, FrameOf(sample, key, time));
        const auto edit = [&] { return steps_->Apply(frame, random.Derive(time)); };
        FF_RETURN_IF_ERROR(keys.size() == 1 ? edit() : scenes[time].Watch(frame, key, edit));
      }
      FF_RETURN_IF_ERROR(Join(frames, key, sample.fields));
    }
    return absl::OkStatus();
  }

  PictureKeys keys_;
  std::shared_ptr<const Transform> steps_;
};

FRAMEFEED_REGISTER(Transform, "PerFrame", PerFrame, PerFrameOptions);

}  // namespace
}  // namespace framefeed
