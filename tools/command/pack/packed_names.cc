#include "framefeed/tools/command/pack/packed_names.h"

#include <algorithm>
#include <map>

#include "absl/crc/crc32c.h"
#include "absl/strings/ascii.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_format.h"
#include "absl/strings/str_join.h"
#include "absl/strings/str_split.h"
#include "framefeed/core/secrets.h"
#include "framefeed/core/text.h"
#include "framefeed/io/location.h"
#include "framefeed/io/media_names.h"

namespace framefeed::command {

namespace {

// This leaves room for remarks within the 255 bytes that file systems allow.
constexpr size_t kLongestPart = 180;

std::string SafePart(std::string_view text) {
  std::string part(text.substr(0, kLongestPart));
  // A list is UTF-8, and takes a backslash for a slash.
  const bool is_utf8 = internal::IsUtf8(part);
  const auto is_unsafe = [&](unsigned char letter) {
    return letter == '@' || letter == '\\' || absl::ascii_iscntrl(letter) ||
           (!is_utf8 && !absl::ascii_isascii(letter));
  };
  std::ranges::replace_if(part, is_unsafe, '_');
  if (part.starts_with('.')) part[0] = '_';
  return part;
}

}  // namespace

std::string StemOf(std::string_view listed) {
  std::string path = internal::PathWithoutSecrets(listed);
  if (IsImageName(path) || internal::IsVideoName(path)) path.erase(WithoutQuery(path).rfind('.'));
  if (SchemeOf(path).starts_with("http")) path = PercentDecoded(path);
  if (const size_t mark = path.rfind("://"); mark != path.npos) path.erase(0, mark + 3);
  std::vector<std::string> parts;
  for (const std::string_view part : absl::StrSplit(path, '/', absl::SkipEmpty())) {
    if (part != "." && part != "..") parts.push_back(SafePart(part));
  }
  return parts.empty() ? "_" : absl::StrJoin(parts, "/");
}

std::vector<std::string> DistinctStems(const std::vector<std::string>& listed) {
  std::vector<std::string> stems;
  // Some file systems ignore letter case.
  std::map<std::string, int64_t> uses;
  for (const std::string& path : listed)
    ++uses[absl::AsciiStrToLower(stems.emplace_back(StemOf(path)))];
  for (size_t i = 0; i < stems.size(); ++i) {
    if (uses[absl::AsciiStrToLower(stems[i])] == 1) continue;
    const absl::crc32c_t hash = absl::ComputeCrc32c(internal::PathWithoutSecrets(listed[i]));
    absl::StrAppendFormat(&stems[i], "@%08x", static_cast<uint32_t>(hash));
    if (const int64_t count = ++uses[stems[i]]; count > 1) absl::StrAppend(&stems[i], "_", count);
  }
  return stems;
}

}  // namespace framefeed::command
