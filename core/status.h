#pragma once

#include <string>
#include <string_view>
#include <utility>

#include "absl/status/status.h"
#include "absl/status/statusor.h"
#include "absl/strings/str_cat.h"

// What each status code means in framefeed:
//   kInvalidArgument    a bad config, list or argument
//   kOutOfRange         an index or time outside a video or dataset
//   kDataLoss           bytes that cannot be decoded
//   kResourceExhausted  a limit was passed, or memory, descriptors or threads ran out
//   kNotFound, kPermissionDenied, kFailedPrecondition   a file cannot be opened or written
//   kUnavailable        reading failed; the data itself may be fine
//   kUnauthenticated    a server refuses the credentials
//   kAborted            the object or its GPU cannot be used any more
//   kCancelled          the call was interrupted

#define FF_RETURN_IF_ERROR(expression)                                            \
  do {                                                                            \
    if (absl::Status ff_status = (expression); !ff_status.ok()) return ff_status; \
  } while (false)

#define FF_JOIN_EXPANDED(a, b) a##b
#define FF_JOIN(a, b) FF_JOIN_EXPANDED(a, b)

#define FF_ASSIGN_OR_RETURN(target, ...)                                                \
  auto FF_JOIN(ff_result, __LINE__) = (__VA_ARGS__);                                    \
  if (!FF_JOIN(ff_result, __LINE__).ok()) return FF_JOIN(ff_result, __LINE__).status(); \
  target = *std::move(FF_JOIN(ff_result, __LINE__))

namespace framefeed {

// Like the functions below, it keeps the secrets of URLs and control characters out of the message.
absl::Status MakeError(absl::StatusCode code, std::string_view message);

// True only for a fault that was found in a file or its row, or in how the config fits them.
bool BlamesTheFile(const absl::Status& status);

// Puts "context: " before an error's message, unless the message already starts that way.
absl::Status WithContext(const absl::Status& status, std::string_view context);

template <typename T>
absl::StatusOr<T> WithContext(absl::StatusOr<T> result, std::string_view context) {
  if (result.ok()) return result;
  return WithContext(result.status(), context);
}

namespace internal {

// The message without what WithContext put before it for `context`.
std::string CauseOf(const absl::Status& status, std::string_view context);

absl::Status BeyondLimit(std::string_view message);

// For the errno of a call about `path`. It blames the file only if no other path would fail alike.
absl::Status ErrorOfCall(int number, std::string_view path);

// `text` as it may be shown: without secrets, and without control characters, by which a file's
// name could steer a terminal or forge a line.
std::string Printable(std::string_view text);

}  // namespace internal

template <typename... Parts>
absl::Status InvalidArgument(const Parts&... parts) {
  return MakeError(absl::StatusCode::kInvalidArgument, absl::StrCat(parts...));
}

template <typename... Parts>
absl::Status OutOfRange(const Parts&... parts) {
  return MakeError(absl::StatusCode::kOutOfRange, absl::StrCat(parts...));
}

template <typename... Parts>
absl::Status DataLoss(const Parts&... parts) {
  return MakeError(absl::StatusCode::kDataLoss, absl::StrCat(parts...));
}

template <typename... Parts>
absl::Status LimitExceeded(const Parts&... parts) {
  return internal::BeyondLimit(absl::StrCat(parts...));
}

template <typename... Parts>
absl::Status Unavailable(const Parts&... parts) {
  return MakeError(absl::StatusCode::kUnavailable, absl::StrCat(parts...));
}

}  // namespace framefeed
