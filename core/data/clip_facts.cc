#include "framefeed/core/data/clip_facts.h"

#include <algorithm>
#include <cmath>
#include <map>
#include <set>
#include <utility>

#include "framefeed/core/status.h"

namespace framefeed::internal {
namespace {

using Fact = Rows::Fact;

Shape ShapeOf(const Axes& axes) {
  return axes.views ? Shape{*axes.views, axes.frames.value_or(1)} : Shape{axes.frames.value_or(1)};
}

absl::StatusOr<Tensor> TensorOfDoubles(std::span<const double> numbers, Shape shape) {
  FF_ASSIGN_OR_RETURN(Tensor tensor, Tensor::Allocate(DType::kFloat64, std::move(shape)));
  std::ranges::copy(numbers, tensor.values<double>().begin());
  return tensor;
}

// True for each frame that its clip has not shown before.
absl::StatusOr<Tensor> RealFramesAmong(std::span<const int64_t> frames, const Axes& axes) {
  FF_ASSIGN_OR_RETURN(Tensor is_real, Tensor::Allocate(DType::kBool, ShapeOf(axes)));
  const std::span<uint8_t> flags = is_real.values<uint8_t>();
  std::set<int64_t> shown;
  for (int64_t i = 0; i < std::ssize(frames); ++i) {
    if (i % axes.frames.value_or(1) == 0) shown.clear();
    flags[i] = shown.insert(frames[i]).second ? 1 : 0;
  }
  return is_real;
}

// The `frame_indices` of a picture, if they still are whole numbers that fit their axes.
const Rows* FrameIndicesOf(const std::string& picture_key, const Fields& fields) {
  for (const auto& [key, value] : fields) {
    const Rows* const rows = ClipFactIn(value);
    if (rows == nullptr || rows->fact != Fact::kFrameIndices || rows->picture_key != picture_key)
      continue;
    const Tensor* const numbers = TensorIn(value);
    if (numbers && numbers->dtype() == DType::kInt64 && numbers->shape() == ShapeOf(rows->axes))
      return rows;
  }
  return nullptr;
}

// Makes `frame_times` or `is_real_frame` describe the frames `indices`. False if they are not all
// among the frames that it describes now.
absl::StatusOr<bool> Follow(const Rows& indices, Rows& rows) {
  const std::span<const int64_t> frames = std::get<Tensor>(indices.values).values<int64_t>();
  const Tensor old = std::get<Tensor>(rows.values);
  if (old.size() != std::ssize(rows.frames)) return false;
  std::map<int64_t, size_t> places;
  for (size_t i = 0; i < rows.frames.size(); ++i) places.emplace(rows.frames[i], i);
  if (!std::ranges::all_of(frames, [&](int64_t frame) { return places.contains(frame); }))
    return false;
  rows.axes = indices.axes;
  rows.frames.assign(frames.begin(), frames.end());
  if (rows.fact == Fact::kIsRealFrame) {
    FF_ASSIGN_OR_RETURN(rows.values, RealFramesAmong(frames, rows.axes));
    return true;
  }
  FF_ASSIGN_OR_RETURN(const Tensor times, Tensor::Allocate(old.dtype(), ShapeOf(rows.axes)));
  const auto bytes = static_cast<size_t>(ElementSize(old.dtype()));
  std::byte* next = times.data();
  for (const int64_t frame : frames)
    next = std::copy_n(old.data() + places.at(frame) * bytes, bytes, next);
  rows.values = times;
  return true;
}

// Whether a step has left the very tensor that it was given.
bool IsUntouched(const std::string& key, const Value& value, const Fields& before) {
  const auto old = before.find(key);
  const Tensor* const given = old == before.end() ? nullptr : TensorIn(old->second);
  const Tensor* const left = TensorIn(value);
  return given && left && given->data() == left->data() && given->shape() == left->shape();
}

bool FitsItsClip(const Rows& rows, const Fields& fields) {
  const auto field = fields.find(rows.picture_key);
  const auto* const clip = field == fields.end() ? nullptr : std::get_if<Picture>(&field->second);
  return clip == nullptr || rows.axes.frames == clip->frames_per_view();
}

}  // namespace

std::string KeyBesideClip(const std::string& picture_key, const std::string& name) {
  return picture_key == "video" ? name : picture_key + "_" + name;
}

absl::StatusOr<Fields> FieldsOfClip(const std::string& picture_key, const ClipFacts& facts,
                                    bool owns_indices) {
  Axes axes = {.frames = std::ssize(facts.frames) / facts.clips};
  if (facts.clips > 1) axes.views = facts.clips;
  Fields fields;
  const auto add = [&](const std::string& name, Fact fact, const Tensor& values) {
    Rows rows = {{.picture_key = picture_key, .axes = fact == Fact::kFps ? Axes() : axes}, values};
    rows.fact = fact;
    rows.is_optional = fact != Fact::kFrameIndices || !owns_indices;
    if (fact == Fact::kFrameTimes || fact == Fact::kIsRealFrame) rows.frames = facts.frames;
    fields[KeyBesideClip(picture_key, name)] = std::move(rows);
  };
  std::vector<double> seconds = facts.times;
  seconds.resize(facts.frames.size(), NAN);
  const double rate = facts.fps.value_or(NAN);
  FF_ASSIGN_OR_RETURN(const Tensor times, TensorOfDoubles(seconds, ShapeOf(axes)));
  FF_ASSIGN_OR_RETURN(const Tensor is_real, RealFramesAmong(facts.frames, axes));
  FF_ASSIGN_OR_RETURN(const Tensor fps, TensorOfDoubles({&rate, 1}, {}));
  add("frame_indices", Fact::kFrameIndices, Tensor::Of(facts.frames, ShapeOf(axes)));
  add("frame_times", Fact::kFrameTimes, times);
  add("is_real_frame", Fact::kIsRealFrame, is_real);
  add("fps", Fact::kFps, fps);
  return fields;
}

const Rows* ClipFactIn(const Value& value) {
  const auto* const rows = std::get_if<Rows>(&value);
  return rows != nullptr && rows->fact != Fact::kNone ? rows : nullptr;
}

absl::Status NoteKeptFrames(std::span<const int64_t> positions, int64_t old_length, Rows& rows) {
  if (rows.frames.empty()) return absl::OkStatus();
  FF_REQUIRE(std::ssize(rows.frames) == old_length * rows.axes.views.value_or(1));
  std::vector<int64_t> kept;
  for (int64_t start = 0; start < std::ssize(rows.frames); start += old_length) {
    for (const int64_t position : positions) kept.push_back(rows.frames[start + position]);
  }
  rows.frames = std::move(kept);
  if (rows.fact != Fact::kIsRealFrame) return absl::OkStatus();
  FF_ASSIGN_OR_RETURN(rows.values, RealFramesAmong(rows.frames, rows.axes));
  return absl::OkStatus();
}

absl::Status FollowFrameIndices(const Fields& before, Fields& after) {
  std::vector<std::string> stale;
  for (auto& [key, value] : after) {
    if (ClipFactIn(value) == nullptr) continue;
    Rows& rows = std::get<Rows>(value);
    if (!rows.axes.frames) continue;
    const bool is_new = !before.contains(key);
    if (is_new || !IsUntouched(key, value, before)) continue;
    if (const Rows* indices = FrameIndicesOf(rows.picture_key, after);
        indices != nullptr && !rows.frames.empty())
      FF_RETURN_IF_ERROR(Follow(*indices, rows).status());
    if (rows.is_optional && !FitsItsClip(rows, after)) stale.push_back(key);
  }
  for (const std::string& key : stale) after.erase(key);
  return absl::OkStatus();
}

}  // namespace framefeed::internal
