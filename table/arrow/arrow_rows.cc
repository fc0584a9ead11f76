#include "framefeed/table/arrow/arrow_rows.h"

#include <algorithm>
#include <cstring>
#include <utility>

#include "framefeed/core/precondition.h"
#include "framefeed/core/status.h"
#include "framefeed/core/threads/interrupt.h"
#include "framefeed/io/cell_path.h"
#include "framefeed/io/known_files.h"
#include "framefeed/table/arrow/column_features.h"

namespace framefeed::internal {
namespace {

using Cell = ArrowColumn::Cell;

// A schema's metadata is a count of pairs, and then each key and value after its length.
std::string_view MetadataOf(const ArrowSchema& schema, std::string_view key) {
  const char* next = schema.metadata;
  const auto number = [&] {
    int32_t value = 0;
    std::memcpy(&value, std::exchange(next, next + sizeof(value)), sizeof(value));
    return value;
  };
  const auto text = [&] {
    const int32_t size = number();
    return std::string_view(std::exchange(next, next + size), size);
  };
  for (int32_t pairs = next == nullptr ? 0 : number(); pairs > 0; --pairs) {
    const bool is_wanted = text() == key;
    if (const std::string_view value = text(); is_wanted) return value;
  }
  return "";
}

// What a cell of a column of files has. Either part may be absent, and then has no data().
struct HeldFile {
  std::string_view bytes;
  std::string_view path;
};

HeldFile FileIn(const ArrowColumn& column, Cell cell) {
  if (!column.is_struct() || column.IsNull(cell)) return {column.Bytes(cell)};
  const auto part = [&](std::string_view name) {
    const std::optional<size_t> member = column.MemberCalled(name);
    return member ? column.members()[*member].Bytes(ArrowColumn::MemberOf(cell, *member))
                  : std::string_view();
  };
  return {part("bytes"), part("path")};
}

class ArrowRows final : public TypedRows {
 public:
  ArrowRows(std::string list, ArrowTable table, ArrowColumn type,
            std::optional<std::vector<int64_t>> order)
      : list_(std::move(list)),
        table_(std::make_shared<const ArrowTable>(std::move(table))),
        type_(std::move(type)),
        order_(std::move(order)) {
    for (const auto& batch : table_->batches) starts_.push_back(starts_.back() + batch->length);
  }

  absl::Status Start(const KnownFiles& known) {
    if (order_ &&
        std::ranges::any_of(*order_, [&](int64_t row) { return row < 0 || row >= rows(); }))
      return InvalidArgument("it selects a row that its table does not have");
    for (size_t member = 0; member < type_.members().size(); ++member) {
      const ArrowColumn& column = type_.members()[member];
      const bool holds_files = HoldsFiles(member);
      // A list of files in each row would become text as large as the files.
      if (!holds_files && !column.is_binary() && column.has_binary_within()) continue;
      members_.push_back(member);
      names.push_back(column.name());
      declared.push_back({.holds_files = holds_files});
      if (!holds_files) continue;
      KnownFiles::HeldColumn held = {list_, column.name(), {}, table_};
      held.cells.reserve(rows());
      for (int64_t row = 0; row < rows(); ++row)
        held.cells.push_back(FileIn(column, CellAt(row, member)).bytes);
      known.Hold(std::move(held));
    }
    kinds.resize(names.size());
    return ReadFeatures(MetadataOf(*table_->schema, "huggingface"), *this);
  }

  absl::Status ForEach(const Visit& visit) override {
    std::vector<std::string> cells;
    for (int64_t number = 0; number < (order_ ? std::ssize(*order_) : rows()); ++number) {
      FF_RETURN_IF_ERROR(CheckInterrupt());
      const int64_t row = order_ ? (*order_)[number] : number;
      cells.resize(names.size());
      for (size_t i = 0; i < names.size(); ++i)
        kinds[i] = std::max(kinds[i], Read(row, i, cells[i]));
      FF_RETURN_IF_ERROR(visit(cells, number + 1));
    }
    return absl::OkStatus();
  }

 private:
  int64_t rows() const { return starts_.back(); }

  Cell CellAt(int64_t row, size_t member) const {
    const int64_t batch = std::ranges::upper_bound(starts_, row) - starts_.begin() - 1;
    return ArrowColumn::MemberOf({table_->batches[batch].get(), row - starts_[batch]}, member);
  }

  bool HoldsFiles(size_t member) const {
    const ArrowColumn& column = type_.members()[member];
    if (const std::optional<size_t> bytes = column.MemberCalled("bytes"))
      return column.members()[*bytes].is_binary() || column.MemberCalled("path");
    for (int64_t row = 0; column.is_binary() && row < rows(); ++row) {
      const std::string_view first = column.Bytes(CellAt(row, member));
      if (!first.empty()) return LooksLikeFile(first);
    }
    return false;
  }

  CellKind Read(int64_t row, size_t i, std::string& text) const {
    const ArrowColumn& column = type_.members()[members_[i]];
    const Cell cell = CellAt(row, members_[i]);
    if (!declared[i].holds_files) return column.Read(cell, text);
    const auto [bytes, path] = FileIn(column, cell);
    // Saved states compare names. The size tells the nameless rows of two tables apart.
    text = bytes.data() == nullptr && !path.empty()
               ? std::string(path)
               : CellPath{list_, names[i], row}.Text(
                     path.empty() ? absl::StrCat(bytes.size(), "-bytes") : std::string(path));
    return CellKind::kText;
  }

  std::string list_;
  std::shared_ptr<const ArrowTable> table_;
  ArrowColumn type_;  // Of a batch.
  std::optional<std::vector<int64_t>> order_;
  std::vector<int64_t> starts_ = {0};  // Each batch's first row, and then the end.
  std::vector<size_t> members_;        // For each of `names`, its place among a batch's columns.
};

}  // namespace

absl::StatusOr<std::unique_ptr<TypedRows>> OpenArrowRows(const std::string& list, ArrowTable table,
                                                         std::optional<std::vector<int64_t>> order,
                                                         const Resources& resources) {
  FF_REQUIRE(resources.files != nullptr);
  FF_ASSIGN_OR_RETURN(ArrowColumn type, ArrowColumn::Of(*table.schema));
  if (!type.is_struct()) return InvalidArgument("it is one column, and not a table");
  auto rows =
      std::make_unique<ArrowRows>(list, std::move(table), std::move(type), std::move(order));
  FF_RETURN_IF_ERROR(rows->Start(*resources.files));
  return rows;
}

}  // namespace framefeed::internal
