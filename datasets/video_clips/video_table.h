#pragma once

#include <cstdint>
#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace framefeed::internal {

// Many short strings in one allocation, so that millions of rows stay small and forked processes
// share them.
class StringColumn {
 public:
  void Add(std::string_view text) {
    text_ += text;
    ends_.push_back(text_.size());
  }

  int64_t size() const { return std::ssize(ends_); }
  std::string_view operator[](int64_t row) const {
    const size_t begin = row == 0 ? 0 : ends_[row - 1];
    return std::string_view(text_).substr(begin, ends_[row] - begin);
  }

 private:
  std::string text_;
  std::vector<size_t> ends_;
};

// A dataset's videos, by column.
struct VideoTable {
  struct Extra {
    std::string name;
    StringColumn values;
  };

  std::span<const int32_t> LabelsOf(int64_t row) const {
    const size_t begin = row == 0 ? 0 : label_ends[row - 1];
    return std::span(labels).subspan(begin, label_ends[row] - begin);
  }

  StringColumn paths;
  std::vector<int32_t> labels;
  std::vector<size_t> label_ends;
  std::vector<std::string> classes;  // Empty if the labels are numbers.
  int64_t num_classes = 0;
  bool multi_label = false;
  std::vector<double> starts;  // In seconds; empty without that column.
  std::vector<double> ends;    // Infinite where a row gives none.
  std::vector<Extra> extras;
};

}  // namespace framefeed::internal
