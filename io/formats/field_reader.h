#pragma once

#include <array>
#include <cstdint>
#include <string>
#include <string_view>

#include "framefeed/io/byte_source.h"

namespace framefeed::internal {

// Reads the small fields of a binary header by position, a block at a time. What lies outside the
// source or cannot be read gives zeros and sets status(), so a parser checks once, at its end.
class FieldReader {
 public:
  // `source` must outlive it.
  explicit FieldReader(const ByteSource& source) : source_(source) {}

  int64_t size() const { return source_.size(); }
  bool ok() const { return status_.ok(); }
  const absl::Status& status() const { return status_; }
  // The error for a file that is not as it should be, unless it only seems so as a read failed.
  absl::Status Refusal(std::string_view why) const {
    return ok() || absl::IsDataLoss(status_) ? DataLoss(why) : status_;
  }
  void Fail(const absl::Status& status) { status_.Update(status); }
  const ByteSource& source() const { return source_; }

  uint8_t Byte(int64_t offset);
  // Unsigned. One of eight bytes is capped far above any file's size, so that sums stay in range.
  int64_t Number(int64_t offset, int bytes, bool big_endian);
  int64_t Big(int64_t offset, int bytes) { return Number(offset, bytes, true); }
  int64_t Little(int64_t offset, int bytes) { return Number(offset, bytes, false); }
  std::string Text(int64_t offset, int bytes);
  // Running past the end is no error here.
  bool Matches(int64_t offset, std::string_view text);

 private:
  const ByteSource& source_;
  absl::Status status_;
  int64_t start_ = 0;
  int64_t count_ = 0;
  std::array<std::byte, 2048> block_;
};

}  // namespace framefeed::internal
