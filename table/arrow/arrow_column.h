#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "absl/status/statusor.h"
#include "framefeed/table/arrow/arrow_abi.h"
#include "framefeed/table/listing/file_table.h"

namespace framefeed::internal {

// All that an Arrow stream gave. Each batch is a struct of the table's columns.
struct ArrowTable {
  std::shared_ptr<const ArrowSchema> schema;
  std::vector<std::shared_ptr<const ArrowArray>> batches;
};

// Reads the cells of Arrow arrays of one type, where they lie.
class ArrowColumn {
 public:
  // One row of an array of the column's type.
  struct Cell {
    const ArrowArray* array = nullptr;
    int64_t row = 0;
  };

  static absl::StatusOr<ArrowColumn> Of(const ArrowSchema& schema);

  const std::string& name() const { return name_; }
  bool is_struct() const { return type_ == Type::kStruct; }
  bool is_binary() const;
  bool has_binary_within() const;

  // These three are for a struct.
  const std::vector<ArrowColumn>& members() const { return children_; }
  std::optional<size_t> MemberCalled(std::string_view name) const;
  static Cell MemberOf(Cell cell, size_t member) {
    return {cell.array->children[member], cell.array->offset + cell.row};
  }

  bool IsNull(Cell cell) const;
  // Of text or binary. For a null or another type, the result has no data().
  std::string_view Bytes(Cell cell) const;
  // Sets `text` to the cell as a list's row has it: a null or a NaN is empty, and a nested value is
  // JSON.
  CellKind Read(Cell cell, std::string& text) const;

 private:
  enum class Type {
    kNull,
    kFlag,
    kSigned,
    kUnsigned,
    kReal,
    kDecimal,
    kDate,
    kTime,
    kTimestamp,
    kDuration,
    kBytes,
    kByteView,
    kFixedBytes,
    kList,
    kFixedList,
    kStruct,
    kDictionary,
  };

  bool ParseFormat(std::string_view format);
  bool ParseTimeFormat(std::string_view format);
  int64_t Whole(Cell cell) const;
  double Real(Cell cell) const;
  // For a dictionary, the cell that this one refers to.
  Cell Entry(Cell cell) const { return {cell.array->dictionary, Whole(cell)}; }
  void AppendJson(Cell cell, std::string& json) const;

  std::string name_;
  Type type_ = Type::kNull;
  int64_t width_ = 0;  // The bytes of a value, an offset or an index, or a fixed list's items.
  int64_t scale_ = 0;  // A decimal's digits after the point, or a time's ticks in a second or day.
  bool is_signed_ = true;
  bool is_text_ = false;
  bool has_zone_ = false;
  std::vector<ArrowColumn> children_;  // A dictionary's only child is its values.
};

}  // namespace framefeed::internal
