#pragma once

#include <cstdint>
#include <functional>
#include <memory>
#include <string>
#include <string_view>
#include <vector>

#include "absl/status/statusor.h"
#include "framefeed/table/listing/file_table.h"

namespace framefeed::internal {

// The rows of a list whose cells have types, as in JSON or a data frame. Each cell is given as
// text.
class TypedRows {
 public:
  // `number` counts from 1.
  using Visit = std::function<absl::Status(std::vector<std::string>& cells, int64_t number)>;

  virtual ~TypedRows() = default;

  // It may be called again.
  virtual absl::Status ForEach(const Visit& visit) = 0;

  std::vector<std::string> names;  // Empty if the columns have none.
  std::vector<CellKind> kinds;     // By column. Complete after ForEach.
  std::string_view unit = "row";   // What `number` counts.
  std::string_view key;  // Of the row that is being visited, in a list that is keyed by video.
};

// Opens a list that only the host language can read: a Parquet file, given as its bytes, or one of
// its own objects, which has none.
using HostRows = absl::StatusOr<std::unique_ptr<TypedRows>> (*)(const std::string& list,
                                                                std::string_view bytes);

// Null unless a binding has set it.
inline HostRows host_rows = nullptr;
inline constexpr std::string_view kHostListPrefix = "python://";

}  // namespace framefeed::internal
