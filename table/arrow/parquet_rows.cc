#include "framefeed/table/arrow/parquet_rows.h"

#include <algorithm>
#include <filesystem>
#include <optional>
#include <utility>

#include "framefeed/core/status.h"
#include "framefeed/core/threads/interrupt.h"
#include "framefeed/core/warnings.h"
#include "framefeed/io/byte_source.h"
#include "framefeed/io/cell_path.h"
#include "framefeed/io/location.h"
#include "framefeed/io/parquet/parquet_file.h"
#include "framefeed/table/arrow/column_features.h"

namespace framefeed::internal {
namespace {

using Cell = ArrowColumn::Cell;

// For a column that is binary itself. Its first value is read only if all of them are short.
absl::StatusOr<bool> HoldsFiles(const ParquetFile& file, const ParquetLeaf& leaf) {
  constexpr int64_t kRowsTried = 1000;
  const std::vector<int64_t>& starts = file.footer().group_starts;
  for (size_t group = 0; group < leaf.chunks.size(); ++group) {
    const int64_t rows = starts[group + 1] - starts[group];
    if (rows > 0 && leaf.chunks[group].plain_bytes / rows > 2 * kLongestBinaryText) return true;
  }
  if (!file.CheckReadable(leaf).ok()) return false;
  for (int64_t row = 0; row < std::min(kRowsTried, file.footer().rows()); ++row) {
    FF_ASSIGN_OR_RETURN(const bool is_null, file.IsNull(leaf, row));
    if (is_null) continue;
    FF_ASSIGN_OR_RETURN(const auto cell, file.OpenCell(leaf, row, ""));
    if (cell->size() > kLongestBinaryText) return true;
    FF_ASSIGN_OR_RETURN(const std::string first, ReadWhole(*cell, kLongestBinaryText));
    if (!first.empty()) return LooksLikeFile(first);
  }
  return false;
}

// Snappy's pages and plain ones are read in place, however large they are.
absl::Status WarnOfLargePages(const ParquetFile& file, const ParquetLeaf& leaf) {
  constexpr int64_t kLargeBytes = 8 << 20;
  constexpr int64_t kManyValues = 16;
  if (leaf.chunks.empty()) return absl::OkStatus();
  const ParquetChunk& chunk = leaf.chunks[0];
  if (chunk.codec == ParquetCodec::kNone || chunk.codec == ParquetCodec::kSnappy ||
      chunk.stored_bytes < kLargeBytes)
    return absl::OkStatus();
  FF_ASSIGN_OR_RETURN(const PageSize page, SizeOfFirstPage(*file.source(), chunk));
  if (page.stored_bytes < kLargeBytes || page.values < kManyValues) return absl::OkStatus();
  // The files of one folder share the warning.
  Warn({Warning::Kind::kGuessed, ParentPath(file.source()->name()),
        "its Parquet has large pages of zstd or gzip, and a shuffled sample costs a whole page",
        "write it again with compression='none' or 'snappy', or use `cache`"});
  return absl::OkStatus();
}

class ParquetRows final : public TypedRows {
 public:
  ParquetRows(std::string location, ParquetFile file)
      : location_(std::move(location)), file_(std::move(file)) {}

  absl::Status Start() {
    for (const ParquetColumn& column : file_.footer().columns) FF_RETURN_IF_ERROR(Add(column));
    kinds.resize(names.size());
    return ReadFeatures(file_.footer().hugging_face, *this);
  }

  absl::Status ForEach(const Visit& visit) override {
    int64_t row = 0;
    std::vector<std::string> cells;
    // Without a type, the host has read no column.
    const auto visit_row = [&](const ArrowColumn* type, Cell batch_row) -> absl::Status {
      FF_RETURN_IF_ERROR(CheckInterrupt());
      if (row == file_.footer().rows()) return DataLoss("it has more rows than its footer says");
      cells.resize(names.size());
      for (size_t i = 0; i < names.size(); ++i) {
        FF_ASSIGN_OR_RETURN(const CellKind kind, Read(i, row, type, batch_row, cells[i]));
        kinds[i] = std::max(kinds[i], kind);
      }
      return visit(cells, ++row);
    };
    if (requested_.empty()) {
      while (row < file_.footer().rows()) FF_RETURN_IF_ERROR(visit_row(nullptr, {}));
      return absl::OkStatus();
    }
    return host_parquet_reader(*file_.source(), requested_, [&](const ArrowTable& piece) {
      absl::StatusOr<ArrowColumn> type = ArrowColumn::Of(*piece.schema);
      if (!type.ok()) return type.status();
      if (type->members().size() != requested_.size())
        return InvalidArgument("the names of its columns are not distinct");
      for (const auto& batch : piece.batches) {
        for (int64_t i = 0; i < batch->length; ++i)
          FF_RETURN_IF_ERROR(visit_row(&*type, {batch.get(), i}));
      }
      return absl::OkStatus();
    });
  }

 private:
  // Where one of `names` comes from.
  struct Origin {
    std::optional<size_t> member;        // Among those that the host reads.
    const ParquetLeaf* files = nullptr;  // Null unless the column's own bytes are files.
  };

  absl::Status Add(const ParquetColumn& column) {
    const ParquetLeaf* const bytes = column.Bytes();
    const bool has_paths = column.Member("bytes") && column.Member("path");
    bool holds_files = has_paths || bytes != nullptr;
    if (bytes != nullptr && bytes->depth == 1) {
      FF_ASSIGN_OR_RETURN(holds_files, HoldsFiles(file_, *bytes));
    } else if (!holds_files && std::ranges::any_of(column.leaves, &ParquetLeaf::is_binary)) {
      // A list of files in each row would become text as large as the files.
      return absl::OkStatus();
    }
    names.push_back(column.name);
    declared.push_back({.holds_files = holds_files});
    Origin& origin = origins_.emplace_back();
    if (has_paths || !holds_files) {
      origin.member = requested_.size();
      requested_.push_back(has_paths ? column.name + ".path" : column.name);
    }
    if (!holds_files || bytes == nullptr) return absl::OkStatus();
    origin.files = bytes;
    if (!CellPath::CanLeadInto(location_))
      return InvalidArgument("its column '", column.name,
                             "' holds files, so its name must end in .parquet; rename or link it");
    FF_RETURN_IF_ERROR(file_.CheckReadable(*bytes));
    return WarnOfLargePages(file_, *bytes);
  }

  absl::StatusOr<CellKind> Read(size_t i, int64_t row, const ArrowColumn* type, Cell batch_row,
                                std::string& text) const {
    const auto [member, files] = origins_[i];
    text.clear();
    if (member) {
      const ArrowColumn& column = type->members()[*member];
      const Cell cell = ArrowColumn::MemberOf(batch_row, *member);
      if (!declared[i].holds_files) return column.Read(cell, text);
      if (const std::optional<size_t> path = column.MemberCalled("path");
          path && !column.IsNull(cell))
        column.members()[*path].Read(ArrowColumn::MemberOf(cell, *path), text);
    }
    if (files == nullptr) return CellKind::kText;
    // A row with a path and no bytes names a file elsewhere.
    FF_ASSIGN_OR_RETURN(const bool is_elsewhere, text.empty() ? false : file_.IsNull(*files, row));
    if (!is_elsewhere) text = CellPath{location_, names[i], row}.Text(text);
    return CellKind::kText;
  }

  std::string location_;
  ParquetFile file_;
  std::vector<Origin> origins_;
  std::vector<std::string> requested_;
};

}  // namespace

absl::StatusOr<std::unique_ptr<TypedRows>> OpenParquetRows(const std::string& location,
                                                           std::shared_ptr<const ByteSource> file,
                                                           const Resources& resources) {
  if (host_parquet_reader == nullptr)
    return InvalidArgument(
        "it is Parquet, which only framefeed's Python package reads; use that, or convert it to "
        "CSV or JSON Lines");
  // A list's other paths may start at a root, but those of its cells must not.
  std::string path = LocalIfFileUrl(location);
  if (std::error_code ignored; !IsUrl(path)) path = std::filesystem::absolute(path, ignored);
  FF_ASSIGN_OR_RETURN(ParquetFile parquet, ParquetFile::Open(path, std::move(file), resources));
  auto rows = std::make_unique<ParquetRows>(std::move(path), std::move(parquet));
  FF_RETURN_IF_ERROR(rows->Start());
  return rows;
}

absl::Status PrefetchParquetRows(const std::string& location, const Resources& resources) {
  constexpr int64_t kMostBytes = 4 << 20;
  // pyarrow reads this much of a file's end at once.
  constexpr int64_t kTailBytes = 64 << 10;
  FF_ASSIGN_OR_RETURN(const auto source, OpenFile(location, resources));
  FF_ASSIGN_OR_RETURN(const auto file, ParquetFile::Open(location, source, resources));
  int64_t room = kMostBytes;
  const auto fetch = [&](int64_t start, int64_t count) {
    if (count > room) return absl::OkStatus();
    room -= count;
    std::vector<std::byte> bytes(count);
    return source->ReadAt(start, bytes).status();
  };
  FF_RETURN_IF_ERROR(fetch(std::max<int64_t>(source->size() - kTailBytes, 0), kTailBytes));
  for (const ParquetColumn& column : file.footer().columns) {
    for (const ParquetLeaf& leaf : column.leaves) {
      if (leaf.is_binary) continue;
      for (const ParquetChunk& chunk : leaf.chunks)
        FF_RETURN_IF_ERROR(fetch(chunk.start, chunk.stored_bytes));
    }
  }
  return absl::OkStatus();
}

}  // namespace framefeed::internal
