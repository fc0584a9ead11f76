#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "absl/status/statusor.h"

namespace framefeed::internal {

// Makes a row's path from its cells, as "{label}/{id}_{start:06d}.mp4" does in Python.
class PathTemplate {
 public:
  // `columns` are the names that it may use, in any letter case.
  static absl::StatusOr<PathTemplate> Parse(std::string_view pattern,
                                            const std::vector<std::string>& columns);

  bool Uses(size_t column) const;
  // Requires a cell for each of the columns.
  absl::StatusOr<std::string> Fill(const std::vector<std::string>& cells) const;

 private:
  struct Field {
    std::string before;
    std::string name;
    size_t column = 0;
    int digits = -1;  // The least that a number is written with. Negative for text.
  };

  std::vector<Field> fields_;
  std::string end_;
};

}  // namespace framefeed::internal
