#include "framefeed/core/bad_sample.h"

#include <string>
#include <utility>

#include "absl/strings/numbers.h"
#include "framefeed/core/status.h"
#include "framefeed/core/status_marks.h"

namespace framefeed::internal {

bool CostsOnlyItsSample(const absl::Status& status) {
  return BlamesTheFile(status) || HasMark(status, Mark::kTransformFailed);
}

absl::Status BlameSample(absl::Status status, int64_t index) {
  if (SampleBlamedBy(status)) return status;
  return Marked(std::move(status), Mark::kOfAnotherSample, absl::StrCat(index));
}

std::optional<int64_t> SampleBlamedBy(const absl::Status& status) {
  int64_t index = 0;
  const std::string detail = DetailOf(status, Mark::kOfAnotherSample).value_or("");
  return absl::SimpleAtoi(detail, &index) ? std::optional(index) : std::nullopt;
}

}  // namespace framefeed::internal
