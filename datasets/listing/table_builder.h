#pragma once

#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "framefeed/datasets/listing/file_table.h"
#include "framefeed/datasets/listing/label_numbering.h"
#include "framefeed/datasets/listing/list_columns.h"
#include "framefeed/datasets/listing/path_template.h"

namespace framefeed::internal {

// Makes a FileTable of a list's rows, whatever form they were written in.
class TableBuilder {
 public:
  using Cells = std::vector<std::string>;

  struct Options {
    Media media = kVideos;
    bool multi_label = false;
    char delimiter = 0;  // Only in delimited text.
    bool named = true;   // The list or the config names the columns.
    std::optional<PathTemplate> path_template = {};
    std::string_view unit = "line";  // What the rows' numbers count.
  };

  explicit TableBuilder(Options options);

  // Makes room for the rows of delimited text.
  void Expect(std::string_view text);
  absl::Status AddColumn(Column column);
  // Errors give the row's `number`.
  absl::Status AddRow(Cells& cells, int64_t number);
  // `kinds` is by column, or empty if all hold text.
  absl::StatusOr<FileTable> Finish(const Cells& classes, std::span<const CellKind> kinds = {}) &&;

 private:
  absl::Status AddCells(Cells& cells, int64_t number);
  absl::Status AddPath(std::string& path);
  absl::Status JoinSurplus(Cells& cells) const;
  absl::Status AddLabels(std::string_view cell, int64_t line);
  absl::Status ReadSeconds(std::string cell, double& seconds) const;

  Options options_;
  bool all_utf8_ = false;
  std::vector<Column> columns_;
  LabelNumbering numbering_;
  FileTable table_;
};

}  // namespace framefeed::internal
