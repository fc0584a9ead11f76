#include "framefeed/python/native/sampled_frames.h"

#include <span>
#include <utility>

#include "framefeed/core/status.h"
#include "framefeed/transforms/base/annotation_axes.h"

namespace framefeed::python {

absl::StatusOr<Value> SampledFrames::RowsOf(const Value& annotation) const {
  using internal::Axis;
  const Annotation& about = *AnnotationOf(annotation);
  if (about.axes.frames != video_length) {
    return InvalidArgument("it has rows for ", about.axes.frames.value_or(0),
                           " frames, but the Clip '", about.picture_key,
                           "' chooses its own; give a row for each of the ", video_length,
                           " frames of its video, or give the Clip `frames`");
  }
  FF_ASSIGN_OR_RETURN(Value chosen, internal::SelectAlong(Axis::kTime, frames, annotation));
  if (clips == 1) return chosen;

  const int64_t length = std::ssize(frames) / clips;
  Axes& axes = AnnotationOf(chosen)->axes;
  axes.frames = length;
  if (auto* masks = std::get_if<Masks>(&chosen)) {
    std::vector<Picture> views;
    for (int clip = 0; clip < clips; ++clip) {
      const auto own = std::span(frames).subspan(clip * length, length);
      FF_ASSIGN_OR_RETURN(const Value view, internal::SelectAlong(Axis::kTime, own, annotation));
      views.push_back(std::get<Masks>(view).pixels);
    }
    masks->pixels = Picture::Stack(views);
    return chosen;
  }
  axes.views = clips;
  if (Tensor* tensor = TensorIn(chosen)) {
    Shape shape = tensor->shape();
    shape[0] = length;
    shape.insert(shape.begin(), clips);
    *tensor = internal::WithShape(*tensor, std::move(shape));
  }
  return chosen;
}

}  // namespace framefeed::python
