#include "framefeed/io/parquet/thrift_reader.h"

#include <algorithm>
#include <utility>

#include "framefeed/core/status.h"

namespace framefeed::internal {

void ThriftReader::Refuse() {
  if (status_.ok()) status_ = DataLoss("its Parquet metadata is damaged near byte ", offset_);
}

bool ThriftReader::Take(Type first, Type last) {
  const int type = std::exchange(next_type_, kTaken);
  if (type < first || type > last) Refuse();
  return status_.ok();
}

uint8_t ThriftReader::Byte() {
  if (status_.ok() && offset_ >= block_end_ && offset_ < end_) {
    const absl::StatusOr<int64_t> count = source_.ReadAt(
        offset_, std::span(block_).first(std::min<int64_t>(std::ssize(block_), end_ - offset_)));
    status_ = count.status();
    block_start_ = offset_;
    block_end_ = offset_ + count.value_or(0);
  }
  if (offset_ >= block_end_) Refuse();
  return status_.ok() ? static_cast<uint8_t>(block_[offset_++ - block_start_]) : 0;
}

uint64_t ThriftReader::Varint() {
  uint64_t number = 0;
  for (int shift = 0; shift < 64; shift += 7) {
    const uint8_t byte = Byte();
    number |= uint64_t{byte & 0x7FU} << shift;
    if (byte < 0x80) return number;
  }
  Refuse();
  return 0;
}

int64_t ThriftReader::WithinRest(uint64_t count) {
  if (std::cmp_greater(count, end_ - offset_)) Refuse();
  return status_.ok() ? static_cast<int64_t>(count) : 0;
}

void ThriftReader::SkipUnlessTaken() {
  if (next_type_ == kStruct) return Struct([](int) {});
  if (next_type_ == kList) return List([] {});
  switch (std::exchange(next_type_, kTaken)) {
    case kTaken:
    case kTrue:
    case kFalse:
      return;
    case kByte:
      offset_ += WithinRest(1);
      return;
    case kInt16:
    case kInt32:
    case kInt64:
      Varint();
      return;
    case kDouble:
      offset_ += WithinRest(sizeof(double));
      return;
    case kBinary: {
      const int64_t count = WithinRest(Varint());
      offset_ += count;
      return;
    }
    default:
      Refuse();
  }
}

void ThriftReader::Struct(absl::FunctionRef<void(int)> read_field) {
  constexpr int kDeepest = 32;
  if (!Take(kStruct, kStruct)) return;
  if (++depth_ > kDeepest) Refuse();
  for (uint16_t field = 0; const uint8_t head = Byte();) {
    // A field's number is given as a step from the one before, or else in full.
    field = static_cast<uint16_t>(head >> 4 != 0 ? field + (head >> 4) : Varint() >> 1);
    next_type_ = head & 0xF;
    read_field(field);
    SkipUnlessTaken();
  }
  --depth_;
}

void ThriftReader::List(absl::FunctionRef<void()> read_item) {
  if (!Take(kList, kList)) return;
  const uint8_t head = Byte();
  const int64_t count = WithinRest(head >> 4 == 0xF ? Varint() : head >> 4);
  const int type = head & 0xF;
  if (type == kList) Refuse();  // Parquet has no list of lists.
  for (int64_t item = 0; item < count && status_.ok(); ++item) {
    // In a list, a flag takes a byte of its own.
    next_type_ = type <= kFalse ? kByte : type;
    read_item();
    SkipUnlessTaken();
  }
}

int64_t ThriftReader::Number() {
  if (!Take(kInt16, kInt64)) return 0;
  const uint64_t zigzag = Varint();
  if (zigzag % 2 != 0 || zigzag >> 57 != 0) Refuse();
  return status_.ok() ? static_cast<int64_t>(zigzag / 2) : 0;
}

bool ThriftReader::Flag() {
  const bool is_set = next_type_ == kTrue;
  return Take(kTrue, kFalse) && is_set;
}

std::string ThriftReader::Text() {
  if (!Take(kBinary, kBinary)) return "";
  std::string text(WithinRest(Varint()), '\0');
  for (char& letter : text) letter = static_cast<char>(Byte());
  return text;
}

}  // namespace framefeed::internal
