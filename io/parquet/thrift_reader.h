#pragma once

#include <array>
#include <cstdint>
#include <string>

#include "absl/functional/function_ref.h"
#include "framefeed/io/source_interface.h"

namespace framefeed::internal {

// Reads Thrift's compact protocol, in which Parquet writes its footer and the headers of its pages.
// Damage or a failed read gives zeros and sets status(), so a parser checks once, at its end.
class ThriftReader {
 public:
  // It reads from `offset` up to `end`. `source` must outlive it.
  ThriftReader(const ByteSource& source, int64_t offset, int64_t end)
      : source_(source), offset_(offset), end_(end) {}

  // Each of these takes the value that comes next, which must have that type.
  // `read_field` gets each field's number. A field that it does not take is skipped.
  void Struct(absl::FunctionRef<void(int)> read_field);
  void List(absl::FunctionRef<void()> read_item);
  // Parquet has no use for negative numbers, so they count as damage. So do those beyond 2^56,
  // which keeps sums in range.
  int64_t Number();
  bool Flag();
  std::string Text();

  // For a parser that finds a value which makes no sense.
  void Refuse();
  const absl::Status& status() const { return status_; }
  int64_t offset() const { return offset_; }

 private:
  enum Type {
    kTaken = 0,
    kTrue = 1,
    kFalse = 2,
    kByte = 3,
    kInt16 = 4,
    kInt32 = 5,
    kInt64 = 6,
    kDouble = 7,
    kBinary = 8,
    kList = 9,
    kStruct = 12,
  };

  // False, with the status set, unless the next value's type is in that range.
  bool Take(Type first, Type last);
  uint8_t Byte();
  uint64_t Varint();
  // Zero, with the status set, if fewer bytes than `count` are left.
  int64_t WithinRest(uint64_t count);
  void SkipUnlessTaken();

  const ByteSource& source_;
  int64_t offset_;
  int64_t end_;
  absl::Status status_;
  int next_type_ = kStruct;
  int depth_ = 0;
  int64_t block_start_ = 0;
  int64_t block_end_ = 0;
  std::array<std::byte, 1024> block_;
};

}  // namespace framefeed::internal
