#include "framefeed/io/location.h"

#include <algorithm>

#include "absl/strings/ascii.h"
#include "absl/strings/escaping.h"
#include "absl/strings/match.h"
#include "absl/strings/str_cat.h"

namespace framefeed {

namespace {

constexpr size_t kNone = std::string_view::npos;

bool InScheme(char letter) {
  return absl::ascii_isalnum(letter) || letter == '+' || letter == '-' || letter == '.';
}

bool IsHttp(std::string_view path) {
  return absl::StartsWithIgnoreCase(path, "http://") ||
         absl::StartsWithIgnoreCase(path, "https://");
}

}  // namespace

std::string SchemeOf(std::string_view path) {
  const size_t length = std::ranges::find_if_not(path, InScheme) - path.begin();
  if (length < 2 || !absl::ascii_isalpha(path[0]) || !path.substr(length).starts_with("://"))
    return "";
  return absl::AsciiStrToLower(path.substr(0, length));
}

std::string_view WithoutQuery(std::string_view path) {
  return IsHttp(path) ? path.substr(0, path.find('?')) : path;
}

std::string WithSpacesEncoded(std::string url) {
  if (WithoutQuery(url).size() == url.size()) return url;
  for (size_t i = 0; i < url.size(); ++i) {
    if (url[i] == ' ' || absl::ascii_iscntrl(url[i]))
      url.replace(i, 1, PercentEncoded(url.substr(i, 1)));
  }
  return url;
}

std::string JoinPath(std::string_view folder, std::string_view name) {
  if (folder.empty() || name.starts_with('/') || IsUrl(name))
    return WithSpacesEncoded(std::string(name));
  const std::string_view base = WithoutQuery(folder);
  if (name == "." && IsUrl(folder)) return std::string(folder);
  while (name.starts_with("./") && IsUrl(folder)) name.remove_prefix(2);
  const char* const slash = base.ends_with('/') ? "" : "/";
  if (!IsHttp(folder)) return absl::StrCat(base, slash, name);
  // A pattern's braces must still expand.
  const char* const kept = absl::StrContains(name, '{') ? "/{}," : "/{}";
  return WithSpacesEncoded(
      absl::StrCat(base, slash, PercentEncoded(name, kept), folder.substr(base.size())));
}

std::string JoinListed(std::string_view folder, std::string_view name) {
  if (!name.starts_with("./") || !IsUrl(folder) || IsHttp(folder)) return JoinPath(folder, name);
  return absl::StrCat(folder, folder.ends_with('/') ? "" : "/", name);
}

std::string ParentPath(std::string_view path) {
  const size_t slash = WithoutQuery(path).rfind('/');
  return slash == kNone ? "" : std::string(path.substr(0, std::max<size_t>(slash, 1)));
}

bool HasExtension(std::string_view path, std::span<const std::string_view> extensions) {
  path = WithoutQuery(path);
  const size_t dot = path.rfind('.');
  return dot != kNone && std::ranges::any_of(extensions, [&](std::string_view extension) {
           return extension.size() == path.size() - dot &&
                  absl::EqualsIgnoreCase(path.substr(dot), extension);
         });
}

std::string PercentEncoded(std::string_view text, std::string_view kept) {
  std::string encoded;
  for (const char letter : text) {
    if (absl::ascii_isalnum(letter) || absl::StrContains("-._~", letter) ||
        absl::StrContains(kept, letter)) {
      encoded += letter;
    } else {
      const absl::Hex code(static_cast<unsigned char>(letter), absl::kZeroPad2);
      absl::StrAppend(&encoded, "%", absl::AsciiStrToUpper(absl::StrCat(code)));
    }
  }
  return encoded;
}

std::string PercentDecoded(std::string_view text) {
  std::string decoded;
  for (std::string byte; !text.empty();) {
    const bool escaped =
        text[0] == '%' && text.size() >= 3 && absl::HexStringToBytes(text.substr(1, 2), &byte);
    decoded += escaped ? byte[0] : text[0];
    text.remove_prefix(escaped ? 3 : 1);
  }
  return decoded;
}

std::string LocalIfFileUrl(const std::string& path) {
  return absl::StartsWithIgnoreCase(path, "file://") ? path.substr(std::size("file://") - 1) : path;
}

}  // namespace framefeed
