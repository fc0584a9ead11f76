#include "framefeed/core/status_marks.h"

#include "absl/strings/cord.h"
#include "absl/strings/str_cat.h"
#include "framefeed/core/precondition.h"

namespace framefeed::internal {
namespace {

std::string PayloadName(Mark mark) {
  return absl::StrCat("framefeed/mark-", static_cast<int>(mark));
}

}  // namespace

absl::Status Marked(absl::Status status, Mark mark, std::string_view detail) {
  FF_REQUIRE(!status.ok());
  status.SetPayload(PayloadName(mark), absl::Cord(detail));
  return status;
}

std::optional<std::string> DetailOf(const absl::Status& status, Mark mark) {
  const std::optional<absl::Cord> detail = status.GetPayload(PayloadName(mark));
  return detail ? std::optional(std::string(*detail)) : std::nullopt;
}

}  // namespace framefeed::internal
