#include "framefeed/core/status.h"

#include <cerrno>
#include <string>
#include <system_error>

#include "absl/strings/ascii.h"
#include "absl/strings/cord.h"
#include "absl/strings/strip.h"
#include "framefeed/core/secrets.h"
#include "framefeed/core/status_marks.h"

namespace framefeed {
namespace {

std::string PrefixFor(std::string_view context) { return internal::Printable(context) + ": "; }

}  // namespace

absl::Status MakeError(absl::StatusCode code, std::string_view message) {
  return absl::Status(code, internal::Printable(message));
}

bool BlamesTheFile(const absl::Status& status) {
  switch (status.code()) {
    case absl::StatusCode::kDataLoss:
    case absl::StatusCode::kInvalidArgument:
    case absl::StatusCode::kOutOfRange:
    case absl::StatusCode::kNotFound:
    case absl::StatusCode::kPermissionDenied:
    case absl::StatusCode::kFailedPrecondition:
      return true;
    default:
      return HasMark(status, internal::Mark::kBeyondLimit);
  }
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

absl::Status internal::BeyondLimit(std::string_view message) {
  return Marked(MakeError(absl::StatusCode::kResourceExhausted, message), Mark::kBeyondLimit);
}

absl::Status internal::ErrorOfCall(int number, std::string_view path) {
  if (number == 0) return absl::OkStatus();
  const bool of_the_path = number == ENOENT || number == ENOTDIR || number == EISDIR ||
                           number == ELOOP || number == ENAMETOOLONG || number == EACCES ||
                           number == EPERM;
  absl::StatusCode code = absl::ErrnoToStatusCode(number);
  if (!of_the_path && code != absl::StatusCode::kResourceExhausted)
    code = absl::StatusCode::kUnavailable;
  const absl::Status status =
      MakeError(code, absl::StrCat(path, ": ", std::generic_category().message(number)));
  return number == ENOMEM ? Marked(status, Mark::kNoMemory) : status;
}

std::string internal::Printable(std::string_view text) {
  std::string shown = WithoutSecrets(text);
  for (size_t i = 0; i < shown.size(); ++i) {
    // Terminals also obey the controls from U+0080 to U+009F.
    const bool high_control = shown[i] == '\xC2' && (shown[i + 1] & 0xE0) == 0x80;
    if (high_control || absl::ascii_iscntrl(shown[i])) shown.replace(i, high_control ? 2 : 1, "?");
  }
  return shown;
}

}  // namespace framefeed
