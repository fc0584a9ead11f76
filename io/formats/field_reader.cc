#include "framefeed/io/formats/field_reader.h"

#include <algorithm>

#include "framefeed/core/status.h"

namespace framefeed::internal {

uint8_t FieldReader::Byte(int64_t offset) {
  if (offset < start_ || offset >= start_ + count_) {
    if (!ok()) return 0;
    const absl::StatusOr<int64_t> count = offset < 0 ? 0 : source_.ReadAt(offset, block_);
    start_ = offset;
    count_ = count.value_or(0);
    if (count_ == 0) {
      status_ = count.ok() ? DataLoss("its header is damaged or cut short") : count.status();
      return 0;
    }
  }
  return static_cast<uint8_t>(block_[offset - start_]);
}

int64_t FieldReader::Number(int64_t offset, int bytes, bool big_endian) {
  uint64_t value = 0;
  for (int i = 0; i < bytes; ++i)
    value |= uint64_t{Byte(offset + i)} << 8 * (big_endian ? bytes - 1 - i : i);
  return static_cast<int64_t>(std::min(value, uint64_t{1} << 56));
}

std::string FieldReader::Text(int64_t offset, int bytes) {
  std::string text;
  for (int i = 0; i < bytes; ++i) text += static_cast<char>(Byte(offset + i));
  return text;
}

bool FieldReader::Matches(int64_t offset, std::string_view text) {
  return offset + std::ssize(text) <= size() && Text(offset, static_cast<int>(text.size())) == text;
}

}  // namespace framefeed::internal
