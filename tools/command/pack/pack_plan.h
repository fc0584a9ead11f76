#pragma once

#include <set>
#include <string>
#include <vector>

#include "absl/status/statusor.h"

namespace framefeed::command {

// What a packed folder must hold, so that a dataset finds the same samples and classes in it as in
// its source. Names and folders are relative to the packed folder.
struct PackPlan {
  enum class Kind {
    kVideo,
    kSampleFile,  // A photo, a frame or a caption.
    kOther,       // Such as a list.
  };

  struct File {
    std::string source;
    std::string name;
    Kind kind;
  };

  static absl::StatusOr<PackPlan> For(const std::string& source);

  std::vector<File> files;  // The videos come first.
  // The folders that may be a dataset's root, with "" for the top one.
  std::set<std::string> roots;
  // All that lie directly in a root. An empty one keeps its class's number.
  std::set<std::string> folders;
};

}  // namespace framefeed::command
