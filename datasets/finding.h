#pragma once

#include <string>
#include <vector>

namespace framefeed {

// Something wrong with one of a dataset's files, as `framefeed check` reports it.
struct Finding {
  enum class Kind {
    kUnreadable,
    kTruncated,
    kSizeMismatch,
    kBadAnnotation,
    kSlowToSeek,
    kRejected,
    kLeftOut,
    kGuessed,
    kUnused,
    kDoubtful,
    kAmbiguous,  // The input can mean two things, and the remedy names the key that says which.
  };

  Kind kind = Kind::kUnreadable;
  std::string path;
  std::string message;
  std::string remedy;
  bool warning = false;  // The sample loads all the same.
};

using Findings = std::vector<Finding>;

}  // namespace framefeed
