#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <span>
#include <string>
#include <string_view>

#include "absl/status/status.h"
#include "framefeed/datasets/listing/file_table.h"

namespace framefeed::internal {

// A whole number, also as a spreadsheet writes it: "3" or "3.0".
std::optional<int64_t> ParseLabelNumber(std::string_view text);

// Collects a table's labels as text, and numbers them once all are known.
class LabelNumbering {
 public:
  // `unit` is what Intern's `line` counts.
  explicit LabelNumbering(std::string_view unit = "line") : unit_(unit) {}

  // `line` is for errors; 0 if there is none.
  int32_t Intern(std::string_view label, int64_t line);

  // Replaces the table's interned labels. They count as numbers if `numbers_allowed` and all are,
  // and otherwise as positions among `classes` or, without those, among the sorted names.
  absl::Status Finish(std::span<const std::string> classes, bool numbers_allowed,
                      FileTable& table) const;

 private:
  struct Seen {
    int32_t id;
    int64_t line;
  };

  std::string_view unit_;
  std::map<std::string, Seen, std::less<>> seen_;
  std::map<std::string, int32_t> composed_;  // So that both ways to write an accent are one label.
};

}  // namespace framefeed::internal
