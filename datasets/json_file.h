#pragma once

#include <string>
#include <string_view>

#include "absl/functional/function_ref.h"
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

// A JSON document with some of a file's keys, or all of them. The spare bytes follow its text too.
struct JsonPiece {
  std::string_view text;
  int64_t first_line = 1;
  // Whether its first key is the last one of the piece before, with more of that list's records.
  bool continues_list = false;
};

// Cuts a file that is one object with long lists of objects into documents of about `piece_bytes`,
// since parsing takes several times a text's size in memory. It cuts only between the records of
// those lists, and leaves any fault in the syntax for `visit` to find.
absl::Status ForEachJsonPiece(const ByteSource& source, int64_t piece_bytes,
                              absl::FunctionRef<absl::Status(const JsonPiece&)> visit);

}  // namespace framefeed::internal
