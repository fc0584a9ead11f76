#include "framefeed/datasets/json_file.h"

#include <algorithm>
#include <cstring>
#include <optional>

#include "absl/strings/strip.h"
#include "framefeed/core/limits.h"
#include "framefeed/core/status.h"
#include "framefeed/core/text.h"

namespace framefeed::internal {

namespace {

absl::Status CheckLength(const ByteSource& source) {
  if (source.size() <= limits::kAnnotationBytes) return absl::OkStatus();
  return LimitExceeded("its ", source.size(), " bytes are beyond the limit of ",
                       limits::kAnnotationBytes);
}

// `start` is the beginning of a file, or all of it.
absl::StatusOr<std::string_view> WithoutByteOrderMark(std::string_view start) {
  if (start.empty()) return InvalidArgument("the file is empty");
  // simdjson checks the rest of the encoding, much faster.
  if (start.substr(0, 16).find('\0') != start.npos) return NotUtf8();
  return absl::StripPrefix(start, "\xEF\xBB\xBF");
}

// A comma between two records of a list, and that list's key with its quotes.
struct Cut {
  size_t comma;
  std::string key;
};

// The place of the quote that ends the string which starts at `quote`, or else the text's size.
size_t EndOfString(const std::string& text, size_t quote) {
  size_t at = quote + 1;
  while (at < text.size()) {
    at += std::strcspn(&text[at], "\"\\");
    if (text[at] == '"') return at;
    at += 2;
  }
  return text.size();
}

// The last place at which the beginning of a document can be cut.
std::optional<Cut> LastCutIn(const std::string& text) {
  size_t comma = 0;
  std::string_view key;
  std::string_view key_at_comma;
  bool is_in_list = false;
  int64_t depth = 0;
  for (size_t at = 0; at < text.size(); ++at) {
    at += std::strcspn(&text[at], "\"[]{}");
    const char letter = text[at];
    if (letter == '"') {
      const size_t end = EndOfString(text, at);
      if (depth == 1) key = std::string_view(text).substr(at, end + 1 - at);
      at = end;
    } else if (letter == '[' || letter == '{') {
      if (depth == 1) is_in_list = letter == '[' && !key.empty();
      if (depth == 2 && is_in_list && letter == '{') {
        const size_t before = text.find_last_not_of(" \t\r\n", at - 1);
        if (text[before] == ',') {
          comma = before;
          key_at_comma = key;
        }
      }
      ++depth;
    } else if ((letter == ']' || letter == '}') && --depth <= 0) {
      break;
    }
  }
  if (comma == 0) return std::nullopt;
  return Cut{comma, std::string(key_at_comma)};
}

}  // namespace

absl::StatusOr<JsonText> ReadJsonText(const ByteSource& source) {
  FF_RETURN_IF_ERROR(CheckLength(source));
  FF_ASSIGN_OR_RETURN(const Tensor memory,
                      Tensor::Allocate(DType::kUint8, {source.size() + JsonText::kSpareBytes}));
  FF_ASSIGN_OR_RETURN(const int64_t count,
                      source.ReadAt(0, memory.values<std::byte>().first(source.size())));
  std::ranges::fill(memory.values<char>().subspan(count), ' ');
  FF_ASSIGN_OR_RETURN(const std::string_view text,
                      WithoutByteOrderMark(std::string_view(memory.values<char>().data(), count)));
  return JsonText{memory, text};
}

absl::Status ForEachJsonPiece(const ByteSource& source, int64_t piece_bytes,
                              absl::FunctionRef<absl::Status(const JsonPiece&)> visit) {
  FF_RETURN_IF_ERROR(CheckLength(source));
  std::string text;
  JsonPiece piece;
  const auto visit_text = [&] {
    text.append(JsonText::kSpareBytes, ' ');
    piece.text = std::string_view(text).substr(0, text.size() - JsonText::kSpareBytes);
    return visit(piece);
  };
  for (int64_t offset = 0;;) {
    // The text at least doubles, so that a long record is not searched over and over.
    const int64_t kept = std::ssize(text);
    const int64_t wanted =
        std::min(std::max({piece_bytes, kept, int64_t{16}}), source.size() - offset);
    text.resize(kept + wanted);
    FF_ASSIGN_OR_RETURN(
        const int64_t count,
        source.ReadAt(offset, std::as_writable_bytes(std::span(text).subspan(kept))));
    text.resize(kept + count);
    if (offset == 0) {
      FF_ASSIGN_OR_RETURN(const std::string_view start, WithoutByteOrderMark(text));
      text.erase(0, text.size() - start.size());
    }
    offset += count;
    if (count < wanted || offset == source.size()) return visit_text();
    const std::optional<Cut> cut = LastCutIn(text);
    if (!cut) continue;
    const std::string rest =
        absl::StrCat("{", cut->key, ":[", std::string_view(text).substr(cut->comma + 1));
    text.resize(cut->comma);
    text += "]}";
    FF_RETURN_IF_ERROR(visit_text());
    piece.first_line += std::ranges::count(text, '\n');
    piece.continues_list = true;
    text = rest;
  }
}

}  // namespace framefeed::internal
