#include "framefeed/core/status.h"

#include <string>

#include "absl/strings/cord.h"
#include "absl/strings/strip.h"
#include "framefeed/core/secrets.h"

namespace framefeed {
namespace {

std::string PrefixFor(std::string_view context) { return internal::WithoutSecrets(context) + ": "; }

}  // namespace

absl::Status MakeError(absl::StatusCode code, std::string_view message) {
  return absl::Status(code, internal::WithoutSecrets(message));
}

bool BlamesTheFile(const absl::Status& status) {
  return !absl::IsCancelled(status) && !absl::IsUnavailable(status) && !absl::IsAborted(status) &&
         !absl::IsUnauthenticated(status);
}

absl::Status WithContext(const absl::Status& status, std::string_view context) {
  if (status.ok()) return status;
  const std::string prefix = PrefixFor(context);
  if (status.message().starts_with(prefix)) return status;
  absl::Status result(status.code(), absl::StrCat(prefix, status.message()));
  status.ForEachPayload(
      [&](std::string_view url, const absl::Cord& payload) { result.SetPayload(url, payload); });
  return result;
}

std::string internal::CauseOf(const absl::Status& status, std::string_view context) {
  return std::string(absl::StripPrefix(status.message(), PrefixFor(context)));
}

}  // namespace framefeed
