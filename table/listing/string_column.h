#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "framefeed/core/data/huge_pages.h"

namespace framefeed::internal {

// Many short strings in one allocation, so that millions of rows stay small and forked processes
// share them.
class StringColumn {
 public:
  // Growing would copy, and pages that stay unused cost nothing.
  void Reserve(size_t rows, size_t bytes) {
    text_.reserve(bytes);
    ends_.reserve(rows);
    PreferHugePages(text_.data(), static_cast<int64_t>(bytes));
  }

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

}  // namespace framefeed::internal
