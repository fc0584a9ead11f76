#include "framefeed/io/caches/cache_folder.h"

#include <cstdio>
#include <filesystem>

#include "framefeed/io/caches/file_lock.h"
#include "framefeed/io/local_file.h"
#include "framefeed/io/write_file.h"

namespace framefeed::internal {

absl::Status CacheFolder::UseOrMake(
    const Entry& entry, const std::function<bool(std::string_view)>& use,
    const std::function<absl::StatusOr<std::string>()>& make) const {
  const std::string name = absl::StrCat(absl::Hex(entry.hash, absl::kZeroPad16), entry.extension);
  const std::string path = std::filesystem::path(path_) / name.substr(0, 2) / name;
  const auto is_saved = [&] {
    const auto file = OpenLocalFile(path);
    if (!file.ok() || (*file)->size() > entry.most_bytes) return false;
    std::string bytes((*file)->size(), '\0');
    return (*file)->ReadAt(0, std::as_writable_bytes(std::span(bytes))).ok() && use(bytes);
  };
  if (is_saved()) return absl::OkStatus();
  FF_ASSIGN_OR_RETURN(const FileLock lock, FileLock::Take(path_, entry.hash));
  // Another process may have saved it meanwhile.
  if (is_saved()) return absl::OkStatus();

  FF_ASSIGN_OR_RETURN(const std::string bytes, make());
  const absl::Status written = WriteFileAtomically(path, {bytes});
  if (const auto first_failure = write_status_.Lock(); !written.ok() && first_failure->ok()) {
    *first_failure = written;
    std::fprintf(stderr, "framefeed: warning: indexes are not being saved: %s\n",
                 std::string(written.message()).c_str());
  }
  return absl::OkStatus();
}

}  // namespace framefeed::internal
