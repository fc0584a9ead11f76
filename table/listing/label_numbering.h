#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "absl/status/status.h"
#include "framefeed/table/listing/file_table.h"

namespace framefeed::internal {

// A whole number, also as a spreadsheet writes it: "3" or "3.0".
std::optional<int64_t> ParseLabelNumber(std::string_view text);

// How the names of classes are sorted where the config does not list them.
enum class ClassOrder {
  kUnstated,  // As kByName, but numbered folders whose two orders differ are an error.
  kByName,    // As text, so 10 precedes 2.
  kByNumber,  // By the first number in each name, and otherwise as text.
};

void SortClasses(ClassOrder order, std::vector<std::string>& names);

// Whether each name is the same text followed by a number of its own, as in 7, class7 or 7_cat.
bool AreNumbered(std::span<const std::string> names);

// Collects a table's labels as text, and numbers them once all are known.
class LabelNumbering {
 public:
  // `source` is the list or folder for errors to name, and `unit` is what Intern's `line` counts.
  explicit LabelNumbering(std::string source, std::string_view unit = "line")
      : source_(std::move(source)), unit_(unit) {}

  // Gives labels that look alike one id, and a label without visible text none. `line` is for
  // errors, and 0 if there is none.
  std::optional<int32_t> Intern(std::string_view label, int64_t line);

  // Replaces the table's interned labels. They count as numbers if `numbers_allowed` and all are,
  // and otherwise as positions among `classes` or, without those, among the names in `order`.
  absl::Status Finish(std::span<const std::string> classes, ClassOrder order, bool numbers_allowed,
                      FileTable& table) const;

 private:
  struct Label {
    std::string name;  // Its first spelling, without what is invisible.
    int64_t line;
  };

  std::string Describe(const Label& label) const;
  absl::Status RefuseLabels(std::string message, std::string remedy) const;
  absl::Status CheckSpellings() const;

  std::string source_;
  std::string_view unit_;
  std::vector<Label> labels_;  // By id.
  std::map<std::string, int32_t, std::less<>> ids_by_spelling_;
  std::map<std::string, int32_t> ids_by_key_;
};

}  // namespace framefeed::internal
