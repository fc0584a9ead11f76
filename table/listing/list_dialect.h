#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "framefeed/table/listing/media.h"

namespace framefeed::internal {

// How a list is written, as its first rows show.
struct ListDialect {
  // `columns_given` says that the user names the columns, so the path may be any of them.
  static ListDialect Of(std::string_view text, const Media& media, bool columns_given);
  // For a list whose first row is known to be its header.
  static ListDialect WithHeader(std::string_view text, const Media& media);

  char delimiter = ' ';
  int64_t header_line = 0;  // 0 if there is none.
  std::vector<std::string> header;
  // Of the first row with several cells and a path of a known extension.
  std::optional<int64_t> first_file_line;
};

}  // namespace framefeed::internal
