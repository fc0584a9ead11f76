#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "absl/status/statusor.h"
#include "framefeed/core/data/sample.h"

// Reads a sample's meta, whether a value came from C++, from a list file's column or from Python.
// A value of the wrong kind is an error that names its key.

namespace framefeed::internal {

// Both are empty if the key is absent or holds nothing.
absl::StatusOr<std::vector<std::string>> MetaTexts(const Sample& sample, std::string_view key);
absl::StatusOr<std::vector<double>> MetaNumbers(const Sample& sample, std::string_view key);

absl::StatusOr<double> MetaNumberOr(const Sample& sample, std::string_view key, double fallback);

// Each path starts at `prefix` where the meta has one, unless it is absolute. There is at least
// one.
absl::StatusOr<std::vector<std::string>> MetaPaths(const Sample& sample, std::string_view key);
absl::StatusOr<std::string> MetaPath(const Sample& sample, std::string_view key);

// `image_size`, or else `fallback`.
absl::StatusOr<Size> MetaImageSize(const Sample& sample, std::optional<Size> fallback);

}  // namespace framefeed::internal
