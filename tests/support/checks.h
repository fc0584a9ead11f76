#pragma once

#include <stdexcept>
#include <string>
#include <string_view>
#include <vector>

#include "framefeed/core/data/tensor.h"
#include "framefeed/core/status.h"
#include "framefeed/tests/support/scratch.h"
#include "gmock/gmock.h"
#include "gtest/gtest.h"

namespace framefeed::test {

using ::testing::ElementsAre;
using ::testing::ElementsAreArray;
using ::testing::HasSubstr;

// An error ends the test, through the exception that GoogleTest catches.
inline void Must(const absl::Status& status) {
  if (!status.ok()) throw std::runtime_error(status.ToString());
}

template <typename T>
T Must(absl::StatusOr<T> result) {
  Must(result.status());
  return *std::move(result);
}

inline ::testing::AssertionResult Fails(const absl::Status& status, absl::StatusCode code,
                                        std::string_view text) {
  if (status.code() == code && status.message().find(text) != std::string_view::npos) {
    return ::testing::AssertionSuccess();
  }
  return ::testing::AssertionFailure() << "got " << status;
}

template <typename T>
::testing::AssertionResult Fails(const absl::StatusOr<T>& result, absl::StatusCode code,
                                 std::string_view text) {
  return Fails(result.status(), code, text);
}

inline constexpr auto kInvalid = absl::StatusCode::kInvalidArgument;
inline constexpr auto kOutOfRange = absl::StatusCode::kOutOfRange;
inline constexpr auto kDataLoss = absl::StatusCode::kDataLoss;
inline constexpr auto kLimit = absl::StatusCode::kResourceExhausted;
inline constexpr auto kNotFound = absl::StatusCode::kNotFound;

template <typename T>
std::vector<T> ValuesOf(const Tensor& tensor) {
  return {tensor.values<T>().begin(), tensor.values<T>().end()};
}

inline std::string_view BytesOf(const Tensor& tensor) {
  return {reinterpret_cast<const char*>(tensor.data()), static_cast<size_t>(tensor.bytes())};
}

}  // namespace framefeed::test
