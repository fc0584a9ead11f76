#include "framefeed/core/data/clip_facts.h"

#include <algorithm>
#include <cmath>
#include <map>
#include <set>
#include <utility>

#include "framefeed/core/data/lists.h"
#include "framefeed/core/status.h"

namespace framefeed::internal {
namespace {

using Fact = Rows::Fact;

const char* NameOf(Fact fact) { return kClipFieldNames[static_cast<int>(fact) - 1]; }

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

// Null if the picture has none.
const std::string* KeyOfFrameIndices(const std::string& picture_key, const Fields& fields) {
  for (const auto& [key, value] : fields) {
    const Rows* const rows = ClipFactIn(value);
    if (rows && rows->fact == Fact::kFrameIndices && rows->picture_key == picture_key) return &key;
  }
  return nullptr;
}

// Makes `frame_times` or `is_real_frame` describe the frames that `frame_indices` name. False if
// those are not all among the frames that it describes now.
absl::StatusOr<bool> Follow(const Value& frame_indices, Rows& rows) {
  const Rows* const indices = ClipFactIn(frame_indices);
  const Tensor* const numbers = TensorIn(frame_indices);
  if (indices == nullptr || numbers == nullptr || numbers->dtype() != DType::kInt64 ||
      numbers->shape() != ShapeOf(indices->axes))
    return false;
  const std::span<const int64_t> frames = numbers->values<int64_t>();
  if (rows.axes == indices->axes && std::ranges::equal(frames, rows.frames)) return true;
  const Tensor old = std::get<Tensor>(rows.values);
  std::map<int64_t, size_t> places;
  for (size_t i = 0; i < rows.frames.size(); ++i) places.emplace(rows.frames[i], i);
  if (!std::ranges::all_of(frames, [&](int64_t frame) { return places.contains(frame); }))
    return false;
  rows.axes = indices->axes;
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

// An item of a list leaves None, so that the others keep their places.
void Remove(const std::vector<std::string>& keys, Fields& fields) {
  for (const std::string& key : keys) {
    if (ListItemAt(key, fields)) {
      fields[key] = None();
    } else {
      fields.erase(key);
    }
  }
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
  const auto add = [&](Fact fact, const Tensor& values) {
    Rows rows = {{.picture_key = picture_key, .axes = fact == Fact::kFps ? Axes() : axes}, values};
    rows.fact = fact;
    rows.is_optional = fact != Fact::kFrameIndices || !owns_indices;
    if (fact == Fact::kFrameTimes || fact == Fact::kIsRealFrame) rows.frames = facts.frames;
    fields[NameOf(fact)] = std::move(rows);
  };
  std::vector<double> seconds = facts.times;
  seconds.resize(facts.frames.size(), NAN);
  const double rate = facts.fps.value_or(NAN);
  FF_ASSIGN_OR_RETURN(const Tensor times, TensorOfDoubles(seconds, ShapeOf(axes)));
  FF_ASSIGN_OR_RETURN(const Tensor is_real, RealFramesAmong(facts.frames, axes));
  FF_ASSIGN_OR_RETURN(const Tensor fps, TensorOfDoubles({&rate, 1}, {}));
  add(Fact::kFrameIndices, Tensor::Of(facts.frames, ShapeOf(axes)));
  add(Fact::kFrameTimes, times);
  add(Fact::kIsRealFrame, is_real);
  add(Fact::kFps, fps);
  return fields;
}

const Rows* ClipFactIn(const Value& value) {
  const auto* const rows = std::get_if<Rows>(&value);
  return rows != nullptr && rows->fact != Fact::kNone ? rows : nullptr;
}

std::optional<double> FpsIn(const Value& value) {
  const Rows* const rows = ClipFactIn(value);
  if (rows == nullptr || rows->fact != Fact::kFps) return std::nullopt;
  return std::get<Tensor>(rows->values).values<double>()[0];
}

bool IsOptionalFact(const Value& value) {
  const Rows* const rows = ClipFactIn(value);
  return rows != nullptr && rows->is_optional;
}

Fields FactsAs(const std::string& from, const std::string& to, const Fields& fields) {
  Fields copies;
  for (const auto& [key, value] : fields) {
    const Rows* const rows = ClipFactIn(value);
    if (rows == nullptr || rows->picture_key != from || TensorIn(value) == nullptr) continue;
    Rows copy = *rows;
    copy.picture_key = to;
    copy.is_optional = true;
    copies[KeyBesideClip(to, NameOf(rows->fact))] = std::move(copy);
  }
  return copies;
}

void ForgetFacts(const std::string& picture_key, Fields& fields, bool only_optional) {
  std::vector<std::string> keys;
  for (const auto& [key, value] : fields) {
    const Rows* const rows = ClipFactIn(value);
    if (rows && rows->picture_key == picture_key && (rows->is_optional || !only_optional))
      keys.push_back(key);
  }
  Remove(keys, fields);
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
    auto* const rows = std::get_if<Rows>(&value);
    if (rows == nullptr || !rows->is_optional || !rows->axes.frames) continue;
    if (!IsUntouched(key, value, before)) {
      // The step has put an array of its own under the key, which need not be about frames.
      rows->is_optional = rows->fact != Fact::kNone;
      if (const Tensor* array = TensorIn(value); array != nullptr && !FitsItsClip(*rows, after))
        value = Tensor(*array);
      continue;
    }
    bool is_right = true;
    if (const std::string* indices = KeyOfFrameIndices(rows->picture_key, before);
        indices != nullptr && after.contains(*indices) && !rows->frames.empty()) {
      FF_ASSIGN_OR_RETURN(const bool follows, Follow(after.at(*indices), *rows));
      is_right = follows || IsUntouched(*indices, after.at(*indices), before);
    }
    if (!is_right || !FitsItsClip(*rows, after)) stale.push_back(key);
  }
  Remove(stale, after);
  return absl::OkStatus();
}

}  // namespace framefeed::internal
