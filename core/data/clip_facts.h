#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "absl/status/statusor.h"
#include "framefeed/core/data/sample.h"

// The fields that say which frames a clip shows and when: `frame_indices`, `frame_times`,
// `is_real_frame` and `fps`.
namespace framefeed::internal {

// In the order of Rows::Fact.
inline constexpr const char* kClipFieldNames[] = {"frame_indices", "frame_times", "is_real_frame",
                                                  "fps"};

// Where the frames of a picture lie in their video.
struct ClipFacts {
  std::vector<int64_t> frames;  // Of `clips` equally long clips, one clip after another.
  int clips = 1;
  // When each frame appears, in seconds. It is empty if the video has no rate.
  std::vector<double> times = {};
  std::optional<double> fps = {};
};

// The key of a field that goes with the clip `picture_key`. Beside `video` it is `name` itself, and
// beside `top` it starts with `top_`.
std::string KeyBesideClip(const std::string& picture_key, const std::string& name);

// The four fields of the clip `picture_key`, by their bare names. Times and a rate that are not
// known are NaN. With `owns_indices`, the dataset promises `frame_indices`, which is then not
// optional.
absl::StatusOr<Fields> FieldsOfClip(const std::string& picture_key, const ClipFacts& facts,
                                    bool owns_indices);

// Null unless the value is one of those fields.
const Rows* ClipFactIn(const Value& value);

// Nothing unless the value is a clip's `fps`.
std::optional<double> FpsIn(const Value& value);

// Whether it is one of those fields that gives way to a user's field of the same key, and is left
// out where it cannot be kept right.
bool IsOptionalFact(const Value& value);

// Optional copies of the fields of the clip `from`, for the same frames under the key `to`.
Fields FactsAs(const std::string& from, const std::string& to, const Fields& fields);

// Removes the fields of a clip, as when another picture takes its key.
void ForgetFacts(const std::string& picture_key, Fields& fields, bool only_optional = true);

// Brings such a field up to date once only `positions` of its `old_length` frames have been kept.
// A frame that was a repeat may now be the first of its kind, and the other way round.
absl::Status NoteKeptFrames(std::span<const int64_t> positions, int64_t old_length, Rows& rows);

// Brings the fields up to date after a step that has changed clips without KeepFrames, as one in
// Python does. They follow `frame_indices` if the step has chosen among those. Otherwise the
// optional ones are removed if their clip's length or its `frame_indices` have changed, since
// nothing then tells its frames.
absl::Status FollowFrameIndices(const Fields& before, Fields& after);

}  // namespace framefeed::internal
