#pragma once

#include <cstdint>
#include <string>

#include "framefeed/datasets/finding.h"

namespace framefeed::command {

class CheckReport {
 public:
  // Findings that repeat, as when several rows name one file, count once.
  CheckReport(int64_t samples, Findings findings);

  int64_t errors() const;
  std::string AsText() const;
  std::string AsJson() const;

 private:
  int64_t samples_;
  Findings findings_;
};

}  // namespace framefeed::command
