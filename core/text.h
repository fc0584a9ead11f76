#pragma once

#include <string>
#include <string_view>

#include "absl/status/statusor.h"

// Text from users' files, which is UTF-8, and the names of files, which need not be.

namespace framefeed {
namespace internal {

bool IsUtf8(std::string_view text);

// The error for text in any other encoding.
absl::Status NotUtf8();

// A text file's content, without a byte order mark.
absl::StatusOr<std::string_view> Utf8Text(std::string_view bytes);

// Unicode's composed form, in which the two ways to write a letter such as é are one. Text that is
// not UTF-8 stays as it is.
std::string Composed(std::string_view text);

// `text` without invisible characters, and with one plain space between its words and none around
// them. Text that is not UTF-8 stays as it is.
std::string Visible(std::string_view text);

// Two names of classes look alike, and so mean one class, if their keys are equal.
std::string ClassKey(std::string_view name);

}  // namespace internal

// `text` as a quoted JSON string, which is valid YAML too. Bytes that are not UTF-8 become U+FFFD.
std::string JsonString(std::string_view text);

}  // namespace framefeed
