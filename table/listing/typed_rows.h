#pragma once

#include <cstdint>
#include <functional>
#include <memory>
#include <string>
#include <string_view>
#include <vector>

#include "absl/status/statusor.h"
#include "framefeed/core/resources.h"
#include "framefeed/table/listing/file_table.h"

namespace framefeed::internal {

// What a table says of one of its columns.
struct DeclaredColumn {
  bool holds_files = false;  // Each cell is then given as its file's path.
  std::string medium = "";   // Of those files, such as "image". Empty if it is unknown.
  std::vector<std::string> classes = {};  // If its cells are labels, what their numbers mean.
  bool has_several = false;               // Each cell is a list.
};

// The rows of a list whose cells have types, as in JSON or a data frame. Each cell is given as
// text.
class TypedRows {
 public:
  // `number` counts from 1.
  using Visit = std::function<absl::Status(std::vector<std::string>& cells, int64_t number)>;

  virtual ~TypedRows() = default;

  // It may be called again.
  virtual absl::Status ForEach(const Visit& visit) = 0;

  std::vector<std::string> names;        // Empty if the columns have none.
  std::vector<CellKind> kinds;           // By column. Complete after ForEach.
  std::vector<DeclaredColumn> declared;  // By column. Empty unless the list is a table.
  std::string_view unit = "row";         // What `number` counts.
  std::string_view key;  // Of the row that is being visited, in a list that is keyed by video.
};

// Opens one of the host language's own objects, whose name starts with kHostTablePrefix.
using HostRows = absl::StatusOr<std::unique_ptr<TypedRows>> (*)(const std::string& list,
                                                                const Resources& resources);

// Null unless a binding has set it.
inline HostRows host_rows = nullptr;

}  // namespace framefeed::internal
