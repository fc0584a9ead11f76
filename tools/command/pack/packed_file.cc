#include "framefeed/tools/command/pack/packed_file.h"

#include <sys/stat.h>
#include <unistd.h>

#include <cerrno>
#include <cstdio>

#include "absl/cleanup/cleanup.h"
#include "absl/strings/str_format.h"
#include "framefeed/core/status.h"
#include "framefeed/io/location.h"

namespace framefeed::command {

namespace fs = std::filesystem;

std::string EditionOf(const std::string& path, const ByteSource& source) {
  // Unlike a local file's version, its time survives a move to another disk.
  if (struct stat facts = {}; !IsUrl(path) && stat(path.c_str(), &facts) == 0)
    return absl::StrFormat("modified=%d.%09d", facts.st_mtim.tv_sec, facts.st_mtim.tv_nsec);
  return source.version().empty() ? "" : "version=" + PercentEncoded(source.version());
}

absl::Status WriteWhole(const fs::path& target,
                        const std::function<absl::Status(const fs::path&)>& write) {
  // Readers pass over hidden files, and the next run overwrites one that a kill left behind.
  const fs::path part =
      target.parent_path() / absl::StrCat(".", target.filename().string(), ".part");
  std::error_code shows_on_writing;
  fs::create_directories(target.parent_path(), shows_on_writing);
  const absl::Cleanup remover = [&] { unlink(part.c_str()); };
  FF_RETURN_IF_ERROR(write(part));
  return std::rename(part.c_str(), target.c_str()) == 0
             ? absl::OkStatus()
             : internal::ErrorOfCall(errno, target.string());
}

absl::Status NotOursToReplace(const std::string& source, const fs::path& target,
                              std::string_view what) {
  return MakeError(
      absl::StatusCode::kFailedPrecondition,
      absl::StrCat(source, ": ", target.string(), " exists, and is not ", what, " of it"));
}

std::string RealFolder(const fs::path& path) {
  std::error_code error;
  const fs::path absolute = fs::absolute(path.empty() ? "." : path);
  const fs::path real = fs::weakly_canonical(absolute, error);
  return ((error ? absolute.lexically_normal() : real) / "").string();
}

absl::Status CheckApart(const std::string& source, const std::string& target) {
  const std::string path = LocalIfFileUrl(source);
  if (IsUrl(path) || (!RealFolder(path).starts_with(RealFolder(target)) &&
                      !RealFolder(target).starts_with(RealFolder(path))))
    return absl::OkStatus();
  return InvalidArgument(path, " and ", target, ": neither folder may hold the other");
}

}  // namespace framefeed::command
