#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "framefeed/datasets/finding.h"
#include "framefeed/sampling/orders/request.h"

namespace framefeed::command {

// How many samples a bucket gives in an epoch.
struct BucketCount {
  Bucket bucket;
  int64_t samples = 0;
};

class CheckReport {
 public:
  // Findings that repeat, as when several rows name one file, count once.
  CheckReport(int64_t samples, Findings findings, std::vector<BucketCount> buckets = {});

  int64_t errors() const;
  std::string AsText() const;
  std::string AsJson() const;

 private:
  int64_t samples_;
  Findings findings_;
  std::vector<BucketCount> buckets_;
};

}  // namespace framefeed::command
