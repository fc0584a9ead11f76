#pragma once

#include <cstdint>
#include <mutex>
#include <set>
#include <string>
#include <vector>

#include "absl/status/status.h"
#include "framefeed/table/listing/labelled_files.h"

namespace framefeed::command {

// The list of a packed dataset, as JSON Lines, with a row for each of its source's. Threads may
// fill different rows at once.
class PackedList {
 public:
  // Where a row's frames lie after packing.
  struct Place {
    std::string path;  // From the list's folder.
    RowStretch seconds = {};
    // The source's number and time for the packed file's first frame.
    int64_t first_frame = 0;
    double first_second = 0;
  };

  // `files` must outlive it.
  explicit PackedList(const internal::LabelledFiles& files);

  // Takes the row's label, columns, caption and shard's members. If that fails, it has taken what
  // it could.
  absl::Status Describe(int64_t row);
  void SetPlace(int64_t row, Place place) { rows_[row].place = std::move(place); }

  // These require that all rows are filled.
  std::string Text() const;
  // The pairs for `column_names`, by which no column is taken for more than it was.
  std::vector<std::string> ColumnNames() const;
  // The text of a `classes_file`. It is empty if the labels have no names.
  std::string ClassesText() const;

 private:
  struct Row {
    Place place;
    int64_t label = -1;
    std::string cells = {};  // The members of a JSON object, each after a comma.
  };

  // The role's own name, unless a column that reaches meta has that.
  std::string NameFor(const std::string& role) const;
  std::string LabelCell(int64_t row, bool any_has_label) const;
  bool HasLabels() const;

  const internal::LabelledFiles& files_;
  bool has_times_;
  std::vector<Row> rows_;
  std::mutex mutex_;
  std::set<std::string> meta_columns_;
};

}  // namespace framefeed::command
