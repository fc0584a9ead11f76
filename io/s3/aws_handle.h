#pragma once

#include <memory>

namespace framefeed::internal {

// Owns an object of AWS's C libraries. It deduces the handle's type from the function that
// releases it.
template <typename T, typename Release>
auto Owned(T* object, Release release) {
  return std::unique_ptr<T, Release>(object, release);
}

}  // namespace framefeed::internal
