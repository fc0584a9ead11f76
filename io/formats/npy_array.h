#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "absl/status/statusor.h"

namespace framefeed::internal {

// An array in NumPy's .npy format.
struct NpyArray {
  // Reads only the header. The data's length is not checked.
  static absl::StatusOr<NpyArray> Parse(std::string file);

  std::string type;  // As NumPy's dtype.str, such as "<f4".
  std::vector<int64_t> shape;
  bool by_column = false;
  std::string data;
};

}  // namespace framefeed::internal
