#include "framefeed/io/list_files.h"

#include <algorithm>
#include <filesystem>
#include <utility>

#include "absl/strings/ascii.h"
#include "absl/strings/str_split.h"
#include "framefeed/core/threads/interrupt.h"
#include "framefeed/io/byte_source.h"
#include "framefeed/io/cell_path.h"
#include "framefeed/io/file_system.h"
#include "framefeed/io/location.h"
#include "framefeed/io/tar/tar_file.h"

namespace framefeed {

namespace {

namespace fs = std::filesystem;
using Names = std::vector<std::string>;
using Wanted = std::function<bool(std::string_view)>;

// A hidden name, or a folder that a NAS, an archiver or a file system keeps for itself.
bool IsLitter(std::string_view name) {
  constexpr std::string_view kFolders[] = {
      "@eaDir",   "@Recycle",     "@Recently-Snapshot",        "@__thumb",  "#recycle", "#snapshot",
      "__MACOSX", "$RECYCLE.BIN", "System Volume Information", "lost+found"};
  return name.starts_with('.') || std::ranges::count(kFolders, name) > 0;
}

// Lists as a FileSystem does.
class LocalWalk {
 public:
  static absl::StatusOr<Names> List(const fs::path& root, bool recursive) {
    LocalWalk walk;
    FF_RETURN_IF_ERROR(walk.Visit(root, "", recursive));
    return std::move(walk.names_);
  }

 private:
  absl::Status Visit(const fs::path& folder, const std::string& prefix, bool recursive) {
    std::error_code error;
    const fs::path real = fs::canonical(folder, error);
    if (error) return internal::ErrorOfCall(error.value(), folder.string());
    if (std::ranges::count(ancestors_, real) > 0) return absl::OkStatus();
    ancestors_.push_back(real);
    for (fs::directory_iterator entry(folder, error), end; !error && entry != end;
         entry.increment(error)) {
      FF_RETURN_IF_ERROR(CheckInterrupt());
      const std::string name = entry->path().filename().string();
      if (IsLitter(name)) continue;
      // A broken link counts as a file, so that reading it reports the loss.
      std::error_code broken;
      const bool is_folder = entry->is_directory(broken);
      if (broken) {
        absl::Status status = internal::ErrorOfCall(broken.value(), entry->path().string());
        if (!BlamesTheFile(status)) return status;
      }
      std::string path = absl::StrCat(prefix, name, is_folder ? "/" : "");
      if (is_folder && recursive) {
        FF_RETURN_IF_ERROR(Visit(folder / name, path, recursive));
      } else {
        names_.push_back(std::move(path));
      }
    }
    ancestors_.pop_back();
    return internal::ErrorOfCall(error.value(), folder.string());
  }

  std::vector<fs::path> ancestors_;
  Names names_;
};

absl::StatusOr<Names> ListTar(const internal::TarPath& tar, bool recursive,
                              const Resources& resources) {
  FF_ASSIGN_OR_RETURN(const auto archive, OpenFile(tar.archive, resources));
  FF_ASSIGN_OR_RETURN(const auto index, internal::IndexOfTar(*archive, resources));
  const std::string prefix =
      tar.member.empty() || tar.member.ends_with('/') ? tar.member : tar.member + "/";
  const auto& members = index->members();
  Names names;
  for (auto member =
           std::ranges::lower_bound(members, prefix, {}, &internal::TarIndex::Member::name);
       member != members.end() && member->name.starts_with(prefix); ++member) {
    std::string name = member->name.substr(prefix.size());
    if (const size_t slash = name.find('/'); !recursive && slash != name.npos)
      name.resize(slash + 1);
    if (names.empty() || names.back() != name) names.push_back(std::move(name));
  }
  return names;
}

// An object store has no empty folders, so a listing without names means a wrong path.
absl::StatusOr<Names> NotEmpty(absl::StatusOr<Names> names, const std::string& folder) {
  if (!names.ok() || !names->empty()) return names;
  return MakeError(absl::StatusCode::kNotFound,
                   folder + ": there is no such folder, or it is empty");
}

absl::StatusOr<Names> ListElsewhere(const std::string& folder, bool recursive,
                                    const Resources& resources) {
  if (const auto tar = internal::TarPath::Of(folder)) {
    absl::StatusOr<Names> names = ListTar(*tar, recursive, resources);
    // Object stores have folders with any name too.
    if (!IsUrl(folder) || !absl::IsNotFound(names.status()))
      return tar->member.empty() ? std::move(names) : NotEmpty(std::move(names), folder);
  }
  FF_ASSIGN_OR_RETURN(const auto file_system, internal::FileSystemFor(folder));
  return NotEmpty(file_system->List(folder, recursive), folder);
}

absl::StatusOr<Names> List(const std::string& location, bool recursive,
                           const Resources& resources) {
  const std::string folder = LocalIfFileUrl(location);
  if (!IsUrl(folder) && !internal::TarPath::Of(folder)) return LocalWalk::List(folder, recursive);
  FF_ASSIGN_OR_RETURN(Names names, ListElsewhere(folder, recursive, resources));
  // In a key, "." is text that a careless upload leaves, and hides nothing.
  const bool has_keys = !internal::TarPath::Of(folder);
  const auto is_litter = [&](std::string_view part) {
    return IsLitter(part) && !(has_keys && recursive && part == ".");
  };
  std::erase_if(names, [&](const std::string& name) {
    const auto parts = absl::StrSplit(name, '/');
    return std::any_of(parts.begin(), parts.end(), is_litter);
  });
  return names;
}

}  // namespace

// Each number is preceded by its count of digits.
std::string internal::NaturalKey(std::string_view name) {
  std::string key;
  while (!name.empty()) {
    if (!absl::ascii_isdigit(name[0])) {
      key += absl::ascii_tolower(name[0]);
      name.remove_prefix(1);
      continue;
    }
    std::string_view digits = name.substr(0, name.find_first_not_of("0123456789"));
    name.remove_prefix(digits.size());
    digits.remove_prefix(std::min(digits.find_first_not_of('0'), digits.size()));
    key.append({'0', static_cast<char>(digits.size())}).append(digits);
  }
  return key;
}

absl::StatusOr<Names> ListFolder(const std::string& folder, EntryKind kind, const Wanted& wanted,
                                 const Resources& resources) {
  FF_ASSIGN_OR_RETURN(Names names, List(folder, /*recursive=*/false, resources));
  std::vector<std::pair<std::string, std::string>> keyed;
  for (std::string& name : names) {
    if (name.ends_with('/') != (kind == EntryKind::kFolder)) continue;
    if (kind == EntryKind::kFolder) name.pop_back();
    if (wanted(name)) keyed.emplace_back(internal::NaturalKey(name), name);
  }
  std::ranges::sort(keyed);
  names.clear();
  for (auto& [key, name] : keyed) names.push_back(std::move(name));
  return names;
}

absl::StatusOr<Names> ListFiles(const std::string& root, const Wanted& wanted,
                                const Resources& resources) {
  FF_ASSIGN_OR_RETURN(Names names, List(root, /*recursive=*/true, resources));
  std::erase_if(names, [&](std::string_view path) {
    return path.ends_with('/') || !wanted(path.substr(path.rfind('/') + 1));
  });
  // Joined to a folder, such a name would count as a path from the top of the disk.
  for (const std::string& name : names) {
    if (name.starts_with('/'))
      return InvalidArgument(root, ": its entry '", name, "' follows a doubled slash; rename it");
  }
  std::ranges::sort(names);
  return names;
}

absl::StatusOr<bool> IsFolder(const std::string& location, const Resources& resources) {
  const std::string path = LocalIfFileUrl(location);
  if (path.starts_with(internal::kHostTablePrefix)) return false;
  if (std::error_code ignored; !IsUrl(path) && !internal::TarPath::Of(path))
    return fs::is_directory(path, ignored);
  const absl::Status status = List(path, /*recursive=*/false, resources).status();
  if (!status.ok() && !BlamesTheFile(status)) return status;
  return status.ok();
}

}  // namespace framefeed
