#pragma once

#include <string_view>

#include "framefeed/table/listing/typed_rows.h"

namespace framefeed::internal {

// Sets the classes and the medium in `rows.declared` from the JSON in which Hugging Face's
// `datasets` describes a table's columns. The JSON may be empty, and may speak of other columns.
absl::Status ReadFeatures(std::string_view json, TypedRows& rows);

// Whether a binary column whose first value starts so holds files. Some writers store text that
// way too.
bool LooksLikeFile(std::string_view start);
// The length of the longest value that can be such text.
inline constexpr int64_t kLongestBinaryText = 4096;

}  // namespace framefeed::internal
