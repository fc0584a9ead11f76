#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "framefeed/io/source_interface.h"

namespace framefeed::internal {

// How a page is compressed, by Parquet's numbers.
enum class ParquetCodec : int32_t { kNone = 0, kSnappy = 1, kGzip = 2, kZstd = 6 };

// One leaf's pages in one row group.
struct ParquetChunk {
  int64_t start = 0;
  int64_t stored_bytes = 0;
  int64_t plain_bytes = 0;
  ParquetCodec codec = ParquetCodec::kNone;
  bool has_delta_encoding = false;
  std::optional<int64_t> nulls;
  // Where the writer has listed the pages. It has not if the length is 0.
  int64_t page_list_start = 0;
  int64_t page_list_bytes = 0;
};

// A column that has no columns within it.
struct ParquetLeaf {
  std::string name;          // Its last component.
  int depth = 1;             // How many components it has.
  int definition_level = 0;  // Of a value that is present.
  bool is_repeated = false;
  bool is_binary = false;            // It holds bytes that are not declared to be text.
  std::vector<ParquetChunk> chunks;  // By row group.
};

struct ParquetColumn {
  // Null unless the column is a struct that has this leaf directly in it.
  const ParquetLeaf* Member(std::string_view member) const;
  // The leaf that may hold a file in each row: the column itself or its member `bytes`, if that is
  // binary. Otherwise null.
  const ParquetLeaf* Bytes() const;

  std::string name;
  std::vector<ParquetLeaf> leaves;
};

// What framefeed needs of the metadata at a Parquet file's end.
struct ParquetFooter {
  static absl::StatusOr<ParquetFooter> Read(const ByteSource& file);

  int64_t rows() const { return group_starts.back(); }
  int64_t bytes() const;

  std::vector<ParquetColumn> columns;
  std::vector<int64_t> group_starts = {0};  // Each row group's first row, and then the end.
  std::string hugging_face;                 // The JSON in which `datasets` describes the columns.
  uint64_t layout_hash = 0;                 // Of where each chunk lies.
};

}  // namespace framefeed::internal
