#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "framefeed/table/listing/string_column.h"
#include "framefeed/table/table.h"

namespace framefeed::internal {

// What a cell of a typed list holds. A column has the latest of these that any of its cells has.
enum class CellKind { kBlank, kWhole, kReal, kText };

// A dataset's files, by column.
struct FileTable {
  struct Extra {
    std::string name;
    StringColumn values;
    CellKind kind = CellKind::kText;
  };

  std::span<const int32_t> LabelsOf(int64_t row) const {
    const size_t begin = row == 0 ? 0 : label_ends[row - 1];
    return std::span(labels).subspan(begin, label_ends[row] - begin);
  }

  RowStretch StretchOf(int64_t row) const {
    RowStretch stretch;
    if (!starts.empty()) stretch.start = starts[row];
    if (!ends.empty()) stretch.end = ends[row];
    return stretch;
  }

  StringColumn paths;
  std::vector<int32_t> labels;
  std::vector<size_t> label_ends;
  std::vector<std::string> classes;  // Empty if the labels are numbers.
  int64_t num_classes = 0;
  bool has_own_classes = false;   // The list names its classes apart from its rows.
  bool is_from_metadata = false;  // A root's own metadata gave the rows.
  bool multi_label = false;
  std::vector<double> starts;     // Empty without that column.
  std::vector<double> ends;       // Infinite where a row gives none.
  bool times_are_frames = false;  // Otherwise those two are in seconds.
  std::vector<Extra> extras;
  std::optional<int64_t> first_odd_path;  // The first row whose path is not UTF-8.
};

}  // namespace framefeed::internal
