#pragma once

#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "framefeed/table/listing/file_table.h"
#include "framefeed/table/listing/label_numbering.h"
#include "framefeed/table/listing/list_columns.h"
#include "framefeed/table/listing/path_template.h"

namespace framefeed::internal {

// Makes a FileTable of a list's rows, whatever form they were written in.
class TableBuilder {
 public:
  using Cells = std::vector<std::string>;

  struct Options {
    Media media = kVideos;
    bool multi_label = false;
    bool named = true;  // The list or the config names the columns.
    std::optional<PathTemplate> path_template = {};
    std::string list = "";  // For errors about all of its parts to name.
  };

  // One of the files that the rows come from.
  struct Part {
    std::string name;
    std::string folder = "";         // It is put before the part's relative paths.
    char delimiter = 0;              // Only in delimited text.
    std::string_view unit = "line";  // What the rows' numbers count.
  };

  // The rows that follow come from `first`, until Begin names another part.
  TableBuilder(Options options, Part first);

  void Begin(Part part);

  // Makes room for the rows of delimited text.
  void Expect(std::string_view text);
  absl::Status AddColumn(Column column);
  // A bad row is refused with its `number`, or else with the `key` that it has in the list.
  absl::Status AddRow(Cells& cells, int64_t number, std::string_view key = "");
  // `kinds` is by column, or empty if all hold text.
  absl::StatusOr<FileTable> Finish(const Cells& classes, ClassOrder order,
                                   std::span<const CellKind> kinds) &&;

 private:
  // Adds nothing if it fails.
  absl::Status AddCells(Cells& cells, int64_t number);
  absl::Status JoinSurplus(Cells& cells) const;
  absl::Status AddLabels(std::string_view cell, int64_t line);
  absl::StatusOr<RowStretch> StretchOf(const Cells& cells) const;
  absl::Status ReadTime(std::string_view cell, const Column& column, double& time) const;

  Options options_;
  Part part_;
  bool all_utf8_ = false;
  bool has_start_ = false;
  bool has_end_ = false;
  std::vector<Column> columns_;
  LabelNumbering numbering_;
  FileTable table_;
};

}  // namespace framefeed::internal
