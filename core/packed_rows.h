#pragma once

#include <algorithm>
#include <array>
#include <initializer_list>
#include <span>
#include <type_traits>
#include <vector>

#include "framefeed/core/packed_column.h"
#include "framefeed/core/precondition.h"

namespace framefeed::internal {

// A fixed list of structs, stored as a PackedColumn for each of the integer members `kMembers`.
template <typename Row, auto... kMembers>
class PackedRows {
 public:
  PackedRows() = default;
  PackedRows(std::initializer_list<Row> rows) : PackedRows(std::span(rows)) {}
  explicit PackedRows(std::span<const Row> rows) : size_(std::ssize(rows)) {
    for (int64_t first = 0; first < size_; first += PackedColumn::kBlockSize) {
      const auto block = rows.subspan(first, std::min(PackedColumn::kBlockSize, size_ - first));
      auto column = columns_.begin();
      (AddBlock<kMembers>(block, *column++), ...);
    }
    for (PackedColumn& column : columns_) column.ShrinkToFit();
  }

  int64_t size() const { return size_; }
  Row back() const { return (*this)[size_ - 1]; }
  Row operator[](int64_t number) const {
    FF_REQUIRE(number >= 0 && number < size_);
    Row row;
    auto column = columns_.begin();
    ((row.*kMembers =
          static_cast<std::remove_reference_t<decltype(row.*kMembers)>>((*column++)[number])),
     ...);
    return row;
  }

  std::vector<Row> Unpacked() const {
    std::vector<Row> rows(size_);
    for (int64_t i = 0; i < size_; ++i) rows[i] = (*this)[i];
    return rows;
  }

  int64_t bytes() const {
    int64_t total = 0;
    for (const PackedColumn& column : columns_) total += column.bytes();
    return total;
  }
  bool operator==(const PackedRows&) const = default;

 private:
  template <auto kMember>
  static void AddBlock(std::span<const Row> rows, PackedColumn& column) {
    std::array<int64_t, PackedColumn::kBlockSize> values;
    for (size_t i = 0; i < rows.size(); ++i) values[i] = static_cast<int64_t>(rows[i].*kMember);
    column.AddBlock(std::span(values).first(rows.size()));
  }

  int64_t size_ = 0;
  std::array<PackedColumn, sizeof...(kMembers)> columns_;
};

}  // namespace framefeed::internal
