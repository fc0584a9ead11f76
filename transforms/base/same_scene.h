#pragma once

#include <array>
#include <optional>
#include <string>

#include "absl/functional/function_ref.h"
#include "absl/status/status.h"
#include "framefeed/core/data/sample.h"

namespace framefeed::internal {

// Watches one step edit several pictures of a sample, and fails if it keeps another part of the
// scene from one than from the first. Parts are measured as fractions of each picture, so a pair
// of a large and a small picture may be cropped in proportion to their sizes.
class SameScene {
 public:
  // Calls `edit`, which changes the sample's picture `key`.
  absl::Status Watch(Sample& sample, const std::string& key,
                     absl::FunctionRef<absl::Status()> edit);

 private:
  struct Kept {
    std::string key;
    Size size;                           // Before the edit.
    std::array<double, 8> corners = {};  // The x and y of each corner, from 0 to 1.
  };

  absl::Status Compare(const Kept& kept);

  std::optional<Kept> first_;
};

}  // namespace framefeed::internal
