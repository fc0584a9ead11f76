#include "framefeed/table/listing/row_reader.h"

#include <algorithm>

#include "absl/strings/ascii.h"
#include "absl/strings/strip.h"
#include "framefeed/core/status.h"

namespace framefeed::internal {

void RowReader::SkipBlanks() {
  while (!text_.empty() && (text_[0] == ' ' || (text_[0] == '\t' && delimiter_ != '\t'))) {
    text_.remove_prefix(1);
  }
}

absl::Status RowReader::ReadCell(std::string& cell, bool first) {
  const auto ends_cell = [&](char letter) {
    return letter == delimiter_ || letter == '\n' || letter == '\r' ||
           (letter == '\t' && delimiter_ == ' ');
  };
  if (!absl::ConsumePrefix(&text_, "\"")) {
    size_t end = std::ranges::find_if(text_, ends_cell) - text_.begin();
    // Between spaces, the first cell is a path that runs on to its extension if one follows.
    for (size_t reach = end; first && delimiter_ == ' ';) {
      if (media_.is_name(text_.substr(0, reach))) {
        end = reach;
        break;
      }
      if (reach == text_.size() || text_[reach] != ' ') break;
      reach = std::find_if(text_.begin() + reach + 1, text_.end(), ends_cell) - text_.begin();
    }
    cell = absl::StripAsciiWhitespace(text_.substr(0, end));
    text_.remove_prefix(end);
    return absl::OkStatus();
  }
  while (true) {
    const size_t quote = text_.find('"');
    if (quote == std::string_view::npos)
      return InvalidArgument("line ", row_line_, ": a quote is never closed");
    cell += text_.substr(0, quote);
    text_.remove_prefix(quote + 1);
    if (!absl::ConsumePrefix(&text_, "\"")) break;
    cell += '"';
  }
  line_ += std::ranges::count(cell, '\n');
  absl::StripAsciiWhitespace(&cell);
  if (delimiter_ != ' ') SkipBlanks();
  if (text_.empty() || ends_cell(text_[0])) return absl::OkStatus();
  return InvalidArgument("line ", line_,
                         ": text follows a closing quote; write a quote inside a cell as \"\"");
}

absl::StatusOr<bool> RowReader::Next(std::vector<std::string>& cells) {
  while (!text_.empty()) {
    cells.clear();
    row_line_ = line_;
    for (SkipBlanks(); !AtLineEnd(); SkipBlanks()) {
      const bool first = cells.empty();
      FF_RETURN_IF_ERROR(ReadCell(cells.emplace_back(), first));
      if (!AtLineEnd()) text_.remove_prefix(1);
    }
    absl::ConsumePrefix(&text_, "\r");
    absl::ConsumePrefix(&text_, "\n");
    ++line_;
    while (!cells.empty() && cells.back().empty()) cells.pop_back();
    if (!cells.empty()) return true;
  }
  return false;
}

}  // namespace framefeed::internal
