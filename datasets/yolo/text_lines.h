#pragma once

#include <algorithm>
#include <cstdint>
#include <string_view>

#include "absl/strings/ascii.h"
#include "framefeed/core/status.h"
#include "framefeed/core/text.h"

namespace framefeed::internal {

// Calls `visit` with each line of a UTF-8 file that is not blank, and with its number from 1. Lines
// end as on any system, and lose the spaces around them. An error of `visit` gains the number.
template <typename Visit>
absl::Status ForEachLine(std::string_view bytes, const Visit& visit) {
  FF_ASSIGN_OR_RETURN(std::string_view text, Utf8Text(bytes));
  for (int64_t number = 1; !text.empty(); ++number) {
    const size_t length =
        std::ranges::find_if(text, [](char c) { return c == '\r' || c == '\n'; }) - text.begin();
    const std::string_view line = absl::StripAsciiWhitespace(text.substr(0, length));
    text.remove_prefix(length);
    text.remove_prefix(text.starts_with("\r\n") ? 2 : std::min<size_t>(text.size(), 1));
    if (line.empty()) continue;
    if (const absl::Status status = visit(line, number); !status.ok())
      return WithContext(status, absl::StrCat("line ", number));
  }
  return absl::OkStatus();
}

}  // namespace framefeed::internal
