#pragma once

#include <string>
#include <string_view>

#include "absl/strings/str_format.h"

namespace framefeed {

// `text` as a quoted JSON string, which is valid YAML too.
inline std::string JsonString(std::string_view text) {
  std::string quoted = "\"";
  for (const char letter : text) {
    if (letter == '"' || letter == '\\') quoted += '\\';
    if (static_cast<unsigned char>(letter) < 0x20) {
      absl::StrAppendFormat(&quoted, "\\u%04x", letter);
    } else {
      quoted += letter;
    }
  }
  return quoted + '"';
}

}  // namespace framefeed
