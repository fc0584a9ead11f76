#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "absl/status/status.h"

// What code may ask of an error beyond its code. Messages are for people, and hold users' text, so
// nothing branches on them. A mark is a payload, which WithContext keeps.
namespace framefeed::internal {

enum class Mark {
  kMissingKey,         // A sample lacks a key that a transform needs.
  kNoAudio,            // A file has no audio stream.
  kTooManyLostFrames,  // More than a reader's fault_tolerance allows.
  kBadAnnotations,     // A dataset's annotation file is wrong. The detail is its name.
  kNeedsTheCpu,        // A GPU cannot decode a file. The detail says why.
  kBeyondLimit,        // An input passes one of the stated limits.
  kNoMemory,
  kTransformFailed,  // Code of the user's own raised an error for one sample.
  kOfAnotherSample,  // The detail is the index of the sample that is to blame.
};

// Requires an error.
absl::Status Marked(absl::Status status, Mark mark, std::string_view detail = "");

// Empty unless the status has that mark.
std::optional<std::string> DetailOf(const absl::Status& status, Mark mark);

inline bool HasMark(const absl::Status& status, Mark mark) {
  return DetailOf(status, mark).has_value();
}

}  // namespace framefeed::internal
