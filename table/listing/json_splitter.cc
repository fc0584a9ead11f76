#include "framefeed/table/listing/json_splitter.h"

#include <algorithm>
#include <span>
#include <utility>

#include "absl/strings/strip.h"
#include "framefeed/core/limits.h"
#include "framefeed/core/status.h"

namespace framefeed::internal {

namespace {

constexpr int64_t kPieceBytes = 1 << 20;
constexpr std::string_view kBlanks = " \t\r\n";

// The length of the value that `text` starts with, or npos if it does not end.
size_t LengthOfValue(std::string_view text) {
  int depth = 0;
  bool quoted = false;
  for (size_t i = 0; i < text.size(); ++i) {
    const char letter = text[i];
    if (quoted && letter == '\\') {
      ++i;
      continue;
    }
    if (letter == '"') quoted = !quoted;
    if (quoted) continue;
    depth += static_cast<int>(letter == '{' || letter == '[') -
             static_cast<int>(letter == '}' || letter == ']');
    if (depth <= 0) return i + 1;
  }
  return std::string_view::npos;
}

}  // namespace

absl::StatusOr<std::optional<std::string_view>> JsonSplitter::Next() {
  if (offset_ == 0) FF_RETURN_IF_ERROR(Begin());
  Pass(std::exchange(last_length_, 0));
  FF_RETURN_IF_ERROR(PassAll(" \t\r\n,"));
  if (in_array_ && rest_.starts_with(']')) {
    Pass(1);
    FF_RETURN_IF_ERROR(PassAll(kBlanks));
    if (!rest_.empty()) return InvalidArgument("text follows the end of the JSON");
    in_array_ = false;
  }
  if (rest_.empty() && !in_array_) return std::nullopt;
  while ((last_length_ = LengthOfValue(rest_)) == std::string_view::npos) {
    if (std::ssize(rest_) > limits::kListRowBytes)
      return LimitExceeded("a row is longer than ", limits::kListRowBytes >> 20, " MiB");
    FF_ASSIGN_OR_RETURN(const bool more, ReadMore());
    if (!more) return InvalidArgument("the JSON does not end; it may be cut short");
  }
  return rest_.substr(0, last_length_);
}

absl::StatusOr<bool> JsonSplitter::MayBeOneObject() {
  if (offset_ == 0) FF_RETURN_IF_ERROR(Begin());
  return !in_array_ && !has_several_ && rest_.starts_with('{');
}

absl::Status JsonSplitter::Begin() {
  FF_RETURN_IF_ERROR(ReadMore().status());
  absl::ConsumePrefix(&rest_, "\xEF\xBB\xBF");
  FF_RETURN_IF_ERROR(PassAll(kBlanks));
  // The first line of JSON Lines may be an array too, but more follows it.
  has_several_ = rest_.find_first_not_of(kBlanks, LengthOfValue(rest_)) != std::string_view::npos;
  in_array_ = rest_.starts_with('[') && !has_several_;
  if (in_array_) Pass(1);
  return absl::OkStatus();
}

absl::StatusOr<bool> JsonSplitter::ReadMore() {
  const size_t kept = rest_.size();
  buffer_.erase(0, buffer_.size() - kept);
  buffer_.resize(kept + std::clamp<int64_t>(file_.size() - offset_, 0, kPieceBytes));
  FF_ASSIGN_OR_RETURN(
      const int64_t count,
      file_.ReadAt(offset_, std::as_writable_bytes(std::span(buffer_).subspan(kept))));
  offset_ += count;
  buffer_.resize(kept + count);
  rest_ = buffer_;
  return count > 0;
}

void JsonSplitter::Pass(size_t count) {
  const std::string_view passed = rest_.substr(0, count);
  line_ += std::ranges::count(passed, '\n');
  rest_.remove_prefix(passed.size());
}

absl::Status JsonSplitter::PassAll(std::string_view letters) {
  for (Pass(rest_.find_first_not_of(letters)); rest_.empty();
       Pass(rest_.find_first_not_of(letters))) {
    FF_ASSIGN_OR_RETURN(const bool more, ReadMore());
    if (!more) break;
  }
  return absl::OkStatus();
}

}  // namespace framefeed::internal
