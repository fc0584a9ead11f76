#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>

#include "absl/status/status.h"
#include "framefeed/core/data/tensor.h"

namespace framefeed::internal {

// How a file holds its samples, once they are in the machine's byte order.
struct StoredNumbers {
  enum class Kind { kUnsigned, kSigned, kFloat };

  // The nearest type that pictures have. Nothing if there are no such numbers.
  std::optional<DType> PictureType() const;

  // Converts `count` numbers to that type. Both steps count elements. Fails for an integer that the
  // type cannot hold.
  absl::Status Convert(const std::byte* from, int64_t from_step, int64_t count, std::byte* to,
                       int64_t to_step) const;

  Kind kind = Kind::kUnsigned;
  int64_t bytes = 1;
};

}  // namespace framefeed::internal
