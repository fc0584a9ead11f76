#include "framefeed/core/status.h"

#include <string>

#include "absl/strings/cord.h"

namespace framefeed {

absl::Status WithContext(const absl::Status& status, std::string_view context) {
  if (status.ok()) return status;
  const std::string prefix = absl::StrCat(context, ": ");
  if (status.message().starts_with(prefix)) return status;
  absl::Status result(status.code(), absl::StrCat(prefix, status.message()));
  status.ForEachPayload(
      [&](std::string_view url, const absl::Cord& payload) { result.SetPayload(url, payload); });
  return result;
}

}  // namespace framefeed
