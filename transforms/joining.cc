#include "framefeed/transforms/joining.h"

#include <algorithm>
#include <functional>
#include <utility>
#include <vector>

#include "framefeed/core/status.h"
#include "framefeed/render/stage.h"

namespace framefeed::internal {

namespace {

absl::StatusOr<Tensor> JoinRows(std::span<const Tensor> tensors) {
  const Tensor& first = tensors[0];
  int64_t rows = 0;
  for (const Tensor& tensor : tensors) {
    const bool fits = tensor.dtype() == first.dtype() && !tensor.shape().empty() &&
                      std::ranges::equal(std::span(tensor.shape()).subspan(1),
                                         std::span(first.shape()).subspan(1));
    if (!fits) {
      return InvalidArgument("cannot join the rows of ", Describe(first.dtype(), first.shape()),
                             " and ", Describe(tensor.dtype(), tensor.shape()));
    }
    rows += tensor.shape()[0];
  }
  Shape shape = first.shape();
  shape[0] = rows;
  FF_ASSIGN_OR_RETURN(const Tensor joined, Tensor::Allocate(first.dtype(), std::move(shape)));
  std::byte* next = joined.data();
  for (const Tensor& tensor : tensors) next = std::copy_n(tensor.data(), tensor.bytes(), next);
  return joined;
}

absl::StatusOr<Picture> JoinFrames(std::span<const Picture> pictures) {
  const Picture& first = pictures[0];
  for (const Picture& picture : pictures) {
    const bool fits = picture.is_clip() && picture.size() == first.size() &&
                      picture.dtype() == first.dtype() && picture.channels() == first.channels() &&
                      picture.views() == first.views() && picture.layout() == first.layout();
    if (!fits) {
      return InvalidArgument("cannot join the frames of ", Describe(first.dtype(), first.shape()),
                             " and ", Describe(picture.dtype(), picture.shape()));
    }
  }
  return JoinClips(pictures);
}

// One part of each value, all of which must be of one kind.
template <typename Kind, typename Part, typename Get = std::identity>
std::vector<Part> PartsOf(std::span<const Value* const> values, Get get = {}) {
  std::vector<Part> parts;
  for (const Value* value : values) parts.push_back(std::invoke(get, std::get<Kind>(*value)));
  return parts;
}

absl::StatusOr<Value> Join(std::span<const Value* const> values) {
  Value joined = *values[0];
  if (values.size() == 1) return joined;
  if (auto* picture = std::get_if<Picture>(&joined)) {
    FF_ASSIGN_OR_RETURN(*picture, JoinFrames(PartsOf<Picture, Picture>(values)));
  } else if (auto* masks = std::get_if<Masks>(&joined)) {
    FF_ASSIGN_OR_RETURN(masks->pixels, JoinFrames(PartsOf<Masks, Picture>(values, &Masks::pixels)));
  } else if (auto* tensor = std::get_if<Tensor>(&joined)) {
    FF_ASSIGN_OR_RETURN(*tensor, JoinRows(PartsOf<Tensor, Tensor>(values)));
  } else if (Tensor* points = std::get_if<Keypoints>(&joined);
             points && points->shape().size() > 2) {
    FF_ASSIGN_OR_RETURN(*points, JoinRows(PartsOf<Keypoints, Tensor>(values)));
  } else if (auto* boxes = std::get_if<Boxes>(&joined)) {
    for (const Value* value : values.subspan(1))
      std::ranges::copy(std::get<Boxes>(*value).corners, std::back_inserter(boxes->corners));
  } else {
    return InvalidArgument("it has no rows to join");
  }
  return joined;
}

}  // namespace

absl::StatusOr<Value> JoinField(const std::string& key, std::span<const Sample> samples) {
  std::vector<const Value*> values;
  for (const Sample& sample : samples) {
    const auto field = sample.fields.find(key);
    if (field == sample.fields.end() ||
        (!values.empty() && field->second.index() != values[0]->index()))
      return InvalidArgument("cannot join '", key, "': it is missing from one, or of another kind");
    values.push_back(&field->second);
  }
  return WithContext(Join(values), key);
}

}  // namespace framefeed::internal
