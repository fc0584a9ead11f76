#include "framefeed/core/text.h"

#include <algorithm>
#include <cstdlib>
#include <memory>

#include "absl/strings/ascii.h"
#include "absl/strings/str_format.h"
#include "absl/strings/strip.h"
#include "framefeed/core/status.h"
#include "utf8proc.h"

namespace framefeed {
namespace {

const utf8proc_uint8_t* BytesOf(std::string_view text) {
  return reinterpret_cast<const utf8proc_uint8_t*>(text.data());
}

// How many bytes the first character has, or 0 if they are not UTF-8.
size_t CharacterLength(std::string_view text) {
  if (static_cast<unsigned char>(text[0]) < 0x80) return 1;
  utf8proc_int32_t character = 0;
  return std::max<utf8proc_ssize_t>(utf8proc_iterate(BytesOf(text), std::ssize(text), &character),
                                    0);
}

std::string Compose(std::string_view text, int options) {
  utf8proc_uint8_t* result = nullptr;
  const utf8proc_ssize_t length =
      utf8proc_map(BytesOf(text), std::ssize(text), &result,
                   static_cast<utf8proc_option_t>(UTF8PROC_STABLE | UTF8PROC_COMPOSE | options));
  const std::unique_ptr<void, void (*)(void*)> owner(result, std::free);
  return length < 0 ? std::string(text) : std::string(result, result + length);
}

// Joiners and variation selectors have no shape, but change that of Persian letters or an emoji.
bool ShapesLetterBefore(const utf8proc_property_t& property, std::string_view before) {
  const bool extends = property.boundclass == UTF8PROC_BOUNDCLASS_EXTEND ||
                       property.boundclass == UTF8PROC_BOUNDCLASS_ZWJ;
  return extends && !before.empty() && !absl::ascii_isascii(before.back());
}

}  // namespace

namespace internal {

bool IsUtf8(std::string_view text) {
  while (!text.empty()) {
    const size_t length = CharacterLength(text);
    if (length == 0) return false;
    text.remove_prefix(length);
  }
  return true;
}

absl::Status NotUtf8() {
  return InvalidArgument(
      "it is not UTF-8 text; if it is UTF-16 or in a legacy code page, save it as UTF-8");
}

absl::StatusOr<std::string_view> Utf8Text(std::string_view bytes) {
  if (bytes.find('\0') != bytes.npos || !IsUtf8(bytes)) return NotUtf8();
  return absl::StripPrefix(bytes, "\xEF\xBB\xBF");
}

std::string Composed(std::string_view text) { return Compose(text, 0); }

std::string ClassKey(std::string_view name) { return Compose(Visible(name), UTF8PROC_IGNORE); }

std::string Visible(std::string_view text) {
  if (!IsUtf8(text)) return std::string(text);
  std::string visible;
  while (!text.empty()) {
    utf8proc_int32_t character = 0;
    const size_t length = utf8proc_iterate(BytesOf(text), std::ssize(text), &character);
    const utf8proc_property_t& property = *utf8proc_get_property(character);
    if (property.category == UTF8PROC_CATEGORY_ZS || absl::ascii_isspace(text[0])) {
      visible += ' ';
    } else if (property.ignorable ? ShapesLetterBefore(property, visible)
                                  : property.category != UTF8PROC_CATEGORY_CC) {
      visible += text.substr(0, length);
    }
    text.remove_prefix(length);
  }
  absl::RemoveExtraAsciiWhitespace(&visible);
  return visible;
}

}  // namespace internal

std::string JsonString(std::string_view text) {
  std::string quoted = "\"";
  while (!text.empty()) {
    const size_t length = CharacterLength(text);
    if (length == 0) {
      quoted += "\\ufffd";
    } else if (static_cast<unsigned char>(text[0]) < 0x20) {
      absl::StrAppendFormat(&quoted, "\\u%04x", text[0]);
    } else {
      if (text[0] == '"' || text[0] == '\\') quoted += '\\';
      quoted += text.substr(0, length);
    }
    text.remove_prefix(std::max<size_t>(length, 1));
  }
  return quoted + '"';
}

}  // namespace framefeed
