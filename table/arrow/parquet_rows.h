#pragma once

#include <functional>
#include <memory>
#include <string>
#include <vector>

#include "framefeed/io/source_interface.h"
#include "framefeed/table/arrow/arrow_column.h"
#include "framefeed/table/listing/typed_rows.h"

namespace framefeed::internal {

// Shows `visit` some thousand rows of these columns at a time, until that fails. A member of a
// struct is named as in "image.path".
using HostParquetReader =
    absl::Status (*)(const ByteSource& file, const std::vector<std::string>& columns,
                     const std::function<absl::Status(const ArrowTable&)>& visit);

// Null unless a binding has set it.
inline HostParquetReader host_parquet_reader = nullptr;

// The rows of a Parquet file. The files that it holds are not read, and each becomes a CellPath.
absl::StatusOr<std::unique_ptr<TypedRows>> OpenParquetRows(const std::string& location,
                                                           std::shared_ptr<const ByteSource> file,
                                                           const Resources& resources);

// Brings what those rows need of a remote file into the cache of blocks, if that is little.
absl::Status PrefetchParquetRows(const std::string& location, const Resources& resources);

}  // namespace framefeed::internal
