#include "framefeed/io/path_pattern.h"

#include <fnmatch.h>

#include <algorithm>
#include <filesystem>
#include <span>

#include "absl/strings/match.h"
#include "absl/strings/str_split.h"
#include "framefeed/io/brace_expansion.h"
#include "framefeed/io/list_files.h"
#include "framefeed/io/location.h"

namespace framefeed::internal {
namespace {

using Paths = std::vector<std::string>;
using Components = std::span<const std::string>;

constexpr char kWildcards[] = "*?[";

bool IsOnDisk(const std::string& path) {
  std::error_code absent;
  return std::filesystem::exists(LocalIfFileUrl(path), absent);
}

// A folder on disk may have braces in its name. Gives where the part after such folders starts.
size_t EndOfFoldersWithBraces(const std::string& pattern) {
  size_t end = 0;
  for (size_t slash = pattern.find('/', pattern.find('{')); slash != pattern.npos;
       slash = pattern.find('/', slash + 1)) {
    if (std::error_code absent; std::filesystem::is_directory(pattern.substr(0, slash), absent))
      end = slash;
  }
  return end;
}

// Where the first component with a wildcard starts, or npos.
size_t StartOfWildcards(const std::string& path) {
  const std::string_view plain = WithoutQuery(path);
  if (IsUrl(path) && !absl::StrContains(plain, '*')) return plain.npos;
  // A URL's login and host have none.
  size_t at = IsUrl(path) ? plain.find('/', plain.find("://") + 3) : 0;
  while ((at = plain.find_first_of(kWildcards, at)) != plain.npos) {
    const size_t end = plain.find('/', at);
    if (!IsOnDisk(path.substr(0, end))) return plain.rfind('/', at) + 1;
    at = end;
  }
  return at;
}

bool Matches(const std::string& pattern, std::string_view name) {
  return pattern == name || fnmatch(pattern.c_str(), std::string(name).c_str(), FNM_NOESCAPE) == 0;
}

// A ** may stand for any number of folders, so all the ways to match are followed at once.
bool MatchesPath(Components pattern, std::string_view path) {
  std::vector<bool> reached(pattern.size() + 1);
  reached[0] = true;
  for (const std::string_view name : absl::StrSplit(path, '/')) {
    std::vector<bool> next(reached.size());
    for (size_t i = 0; i < pattern.size(); ++i) {
      if (!reached[i]) continue;
      if (pattern[i] == "**") reached[i + 1] = next[i] = true;
      if (Matches(pattern[i], name)) next[i + 1] = true;
    }
    reached.swap(next);
  }
  return reached.back();
}

absl::Status AddMatches(const std::string& folder, Components pattern, const Resources& resources,
                        Paths& paths) {
  const std::string listed = folder.empty() ? "." : folder;
  if (pattern[0] == "**") {
    FF_ASSIGN_OR_RETURN(Paths names, ListFiles(listed, AnyName, resources));
    std::erase_if(names, [&](const std::string& name) { return !MatchesPath(pattern, name); });
    std::ranges::stable_sort(names, {}, NaturalKey);
    for (const std::string& name : names) paths.push_back(JoinListed(folder, name));
    return absl::OkStatus();
  }
  const bool is_last = pattern.size() == 1;
  const auto matches = [&](std::string_view name) { return Matches(pattern[0], name); };
  FF_ASSIGN_OR_RETURN(
      const Paths names,
      ListFolder(listed, is_last ? EntryKind::kFile : EntryKind::kFolder, matches, resources));
  for (const std::string& name : names) {
    if (is_last) {
      paths.push_back(JoinListed(folder, name));
    } else {
      FF_RETURN_IF_ERROR(
          AddMatches(JoinListed(folder, name), pattern.subspan(1), resources, paths));
    }
  }
  return absl::OkStatus();
}

}  // namespace

bool IsPattern(const std::string& path) {
  const std::string_view plain = WithoutQuery(path);
  const size_t start = std::min(EndOfFoldersWithBraces(path), plain.size());
  return (HasBraceSyntax(plain.substr(start)) && !IsOnDisk(path)) || HasWildcards(path);
}

bool HasWildcards(const std::string& path) {
  return StartOfWildcards(LocalIfFileUrl(path)) != path.npos;
}

absl::StatusOr<Paths> ExpandBracesOfPath(const std::string& pattern) {
  if (IsOnDisk(pattern)) return Paths{pattern};
  const size_t start = EndOfFoldersWithBraces(pattern);
  FF_ASSIGN_OR_RETURN(Paths paths, WithContext(ExpandBraces(pattern.substr(start)), pattern));
  for (std::string& path : paths) path.insert(0, pattern, 0, start);
  return paths;
}

absl::StatusOr<Paths> ExpandWildcards(const std::string& location, const Resources& resources) {
  const std::string path = LocalIfFileUrl(location);
  const size_t start = StartOfWildcards(path);
  if (start == path.npos) return Paths{location};
  if (SchemeOf(path).starts_with("http"))
    return InvalidArgument(path,
                           ": HTTP lists no files, so give a range such as {00000..00127} in place "
                           "of the star, or write %2A for a star in a name");
  const Paths pattern = absl::StrSplit(path.substr(start), '/', absl::SkipEmpty());
  Paths paths;
  FF_RETURN_IF_ERROR(AddMatches(ParentPath(path.substr(0, start)), pattern, resources, paths));
  if (!paths.empty()) return paths;
  return MakeError(absl::StatusCode::kNotFound, path + ": no file matches this pattern");
}

absl::StatusOr<Paths> ExpandPattern(const std::string& pattern, const Resources& resources) {
  FF_ASSIGN_OR_RETURN(const Paths without_braces, ExpandBracesOfPath(pattern));
  Paths paths;
  for (const std::string& path : without_braces) {
    FF_ASSIGN_OR_RETURN(const Paths matches, ExpandWildcards(path, resources));
    paths.insert(paths.end(), matches.begin(), matches.end());
  }
  return paths;
}

}  // namespace framefeed::internal
