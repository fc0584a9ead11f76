#pragma once

#include <string>
#include <string_view>

#include "absl/status/statusor.h"
#include "framefeed/core/data/tensor.h"
#include "framefeed/io/byte_source.h"

namespace framefeed::internal {

// A JSON file's text, without a byte order mark and followed by the spare bytes that simdjson
// needs.
struct JsonText {
  static constexpr int kSpareBytes = 64;

  Tensor memory;
  std::string_view text;
};

absl::StatusOr<JsonText> ReadJsonText(const ByteSource& source);

}  // namespace framefeed::internal
