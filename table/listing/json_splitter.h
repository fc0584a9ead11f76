#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

#include "absl/status/statusor.h"
#include "framefeed/io/source_interface.h"

namespace framefeed::internal {

// Finds the values of JSON Lines, or the items of one JSON array, without parsing them. It holds
// only a few MiB of the file.
class JsonSplitter {
 public:
  // `file` must outlive it.
  explicit JsonSplitter(const ByteSource& file) : file_(file) {}

  // Nothing at the end. The text is valid until the next call.
  absl::StatusOr<std::optional<std::string_view>> Next();
  // Where the last value began, or would have, from 1.
  int64_t line() const { return line_; }
  // Whether the file starts with an object, and its first MiB shows nothing after that.
  absl::StatusOr<bool> MayBeOneObject();

 private:
  absl::Status Begin();
  // False at the end of the file.
  absl::StatusOr<bool> ReadMore();
  void Pass(size_t count);
  absl::Status PassAll(std::string_view letters);

  const ByteSource& file_;
  int64_t offset_ = 0;
  std::string buffer_;
  std::string_view rest_;   // Of the buffer.
  size_t last_length_ = 0;  // Of the value that `rest_` starts with.
  int64_t line_ = 1;
  bool in_array_ = false;
  bool has_several_ = false;  // A second value follows the first.
};

}  // namespace framefeed::internal
