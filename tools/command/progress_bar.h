#pragma once

#include <chrono>
#include <cstdint>
#include <string>

namespace framefeed::command {

// A one-line bar on standard error, drawn only if that is a terminal.
class ProgressBar {
 public:
  ProgressBar(int64_t total, std::string unit);
  ~ProgressBar() { Clear(); }

  void Update(int64_t done);
  // Frees the line for other output, until the next Update.
  void Clear();
  double seconds() const;

 private:
  int64_t total_;
  std::string unit_;
  bool on_terminal_;
  std::chrono::steady_clock::time_point start_ = std::chrono::steady_clock::now();
  double drawn_at_ = -1;
};

}  // namespace framefeed::command
