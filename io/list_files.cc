#include "framefeed/io/list_files.h"

#include <algorithm>
#include <system_error>

#include "framefeed/core/interrupt.h"
#include "framefeed/core/status.h"

namespace framefeed {
namespace {

namespace fs = std::filesystem;

struct Walk {
  absl::Status Visit(const fs::path& folder, const std::string& prefix) {
    std::error_code error;
    const fs::path real = fs::canonical(folder, error);
    if (error) return absl::ErrnoToStatus(error.value(), folder.string());
    if (std::ranges::count(ancestors, real) > 0) return absl::OkStatus();
    ancestors.push_back(real);
    for (fs::directory_iterator entry(folder, error), end; !error && entry != end;
         entry.increment(error)) {
      FF_RETURN_IF_ERROR(CheckInterrupt());
      const std::string name = entry->path().filename().string();
      if (name.starts_with('.')) continue;
      // A broken link counts as a file, so that reading it reports the loss.
      if (std::error_code broken; entry->is_directory(broken)) {
        FF_RETURN_IF_ERROR(Visit(entry->path(), absl::StrCat(prefix, name, "/")));
      } else if (wanted(name)) {
        files.push_back(prefix + name);
      }
    }
    ancestors.pop_back();
    return absl::ErrnoToStatus(error.value(), folder.string());
  }

  const std::function<bool(std::string_view)>& wanted;
  std::vector<fs::path> ancestors;
  std::vector<std::string> files;
};

}  // namespace

absl::StatusOr<std::vector<std::string>> ListFiles(
    const fs::path& root, const std::function<bool(std::string_view)>& wanted) {
  Walk walk{wanted};
  FF_RETURN_IF_ERROR(walk.Visit(root, ""));
  std::ranges::sort(walk.files);
  return std::move(walk.files);
}

}  // namespace framefeed
