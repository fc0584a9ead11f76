#include "framefeed/io/list_files.h"

#include <algorithm>
#include <system_error>
#include <utility>

#include "absl/strings/ascii.h"
#include "framefeed/core/interrupt.h"
#include "framefeed/core/status.h"

namespace framefeed {
namespace {

namespace fs = std::filesystem;

absl::Status ForEachEntry(const fs::path& folder,
                          const std::function<absl::Status(const std::string&, EntryKind)>& visit) {
  std::error_code error;
  for (fs::directory_iterator entry(folder, error), end; !error && entry != end;
       entry.increment(error)) {
    FF_RETURN_IF_ERROR(CheckInterrupt());
    const std::string name = entry->path().filename().string();
    if (name.starts_with('.')) continue;
    // A broken link counts as a file, so that reading it reports the loss.
    std::error_code broken;
    FF_RETURN_IF_ERROR(
        visit(name, entry->is_directory(broken) ? EntryKind::kFolder : EntryKind::kFile));
  }
  return absl::ErrnoToStatus(error.value(), folder.string());
}

struct Walk {
  absl::Status Visit(const fs::path& folder, const std::string& prefix) {
    std::error_code error;
    const fs::path real = fs::canonical(folder, error);
    if (error) return absl::ErrnoToStatus(error.value(), folder.string());
    if (std::ranges::count(ancestors, real) > 0) return absl::OkStatus();
    ancestors.push_back(real);
    bool listed = false;
    const absl::Status status = ForEachEntry(folder, [&](const std::string& name, EntryKind kind) {
      if (kind == EntryKind::kFolder) return Visit(folder / name, absl::StrCat(prefix, name, "/"));
      if (!wanted(name)) return absl::OkStatus();
      if (!lists_folders) {
        files.push_back(prefix + name);
      } else if (!std::exchange(listed, true)) {
        files.push_back(prefix.empty() ? "." : prefix.substr(0, prefix.size() - 1));
      }
      return absl::OkStatus();
    });
    ancestors.pop_back();
    return status;
  }

  absl::StatusOr<std::vector<std::string>> From(const fs::path& root) && {
    FF_RETURN_IF_ERROR(Visit(root, ""));
    std::ranges::sort(files);
    return std::move(files);
  }

  const std::function<bool(std::string_view)>& wanted;
  bool lists_folders;
  std::vector<fs::path> ancestors;
  std::vector<std::string> files;
};

// Sorts as text in natural order, since each number is preceded by its count of digits.
std::string NaturalKey(std::string_view name) {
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

}  // namespace

absl::StatusOr<std::vector<std::string>> ListFolder(
    const fs::path& folder, EntryKind kind, const std::function<bool(std::string_view)>& wanted) {
  std::vector<std::pair<std::string, std::string>> keyed;
  FF_RETURN_IF_ERROR(ForEachEntry(folder, [&](const std::string& name, EntryKind found) {
    if (found == kind && wanted(name)) keyed.emplace_back(NaturalKey(name), name);
    return absl::OkStatus();
  }));
  std::ranges::sort(keyed);
  std::vector<std::string> names;
  for (auto& [key, name] : keyed) names.push_back(std::move(name));
  return names;
}

absl::StatusOr<std::vector<std::string>> ListFiles(
    const fs::path& root, const std::function<bool(std::string_view)>& wanted) {
  return Walk{wanted, false}.From(root);
}

absl::StatusOr<std::vector<std::string>> ListFoldersHolding(
    const fs::path& root, const std::function<bool(std::string_view)>& wanted) {
  return Walk{wanted, true}.From(root);
}

}  // namespace framefeed
