#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "absl/status/statusor.h"
#include "framefeed/table/listing/media.h"

namespace framefeed::internal {

// Splits delimited text into rows of trimmed cells. Quotes work as in CSV, lines may end in any of
// the three ways, and rows without content are passed over. A space as the delimiter takes any run
// of spaces and tabs.
class RowReader {
 public:
  RowReader(std::string_view text, char delimiter, const Media& media)
      : text_(text), delimiter_(delimiter), media_(media) {}

  // False at the end.
  absl::StatusOr<bool> Next(std::vector<std::string>& cells);
  // Where the last row began, from 1.
  int64_t line() const { return row_line_; }

 private:
  bool AtLineEnd() const { return text_.empty() || text_[0] == '\n' || text_[0] == '\r'; }
  void SkipBlanks();
  absl::Status ReadCell(std::string& cell, bool first);

  std::string_view text_;
  char delimiter_;
  Media media_;
  int64_t line_ = 1;
  int64_t row_line_ = 0;
};

}  // namespace framefeed::internal
