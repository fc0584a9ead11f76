#include "framefeed/io/write_file.h"

#include <cerrno>
#include <cstdio>
#include <random>
#include <string>
#include <system_error>

#include "absl/strings/str_cat.h"
#include "framefeed/core/status.h"
#include "framefeed/io/location.h"

namespace framefeed {

absl::Status WriteFileAtomically(const std::filesystem::path& path,
                                 std::initializer_list<std::string_view> parts) {
  if (IsUrl(path.string()))
    return InvalidArgument(path.string(), ": framefeed writes only to local folders");
  const auto failure = [&](int error) {
    return absl::FailedPreconditionError(
        absl::StrCat(path.string(), ": cannot write: ", std::generic_category().message(error)));
  };
  std::error_code error;
  if (path.has_parent_path()) std::filesystem::create_directories(path.parent_path(), error);
  if (error) return failure(error.value());

  const std::string temporary = absl::StrCat(path.string(), ".", std::random_device()(), ".part");
  std::FILE* file = std::fopen(temporary.c_str(), "wxe");
  if (file == nullptr) return failure(errno);
  bool written = true;
  for (const std::string_view part : parts) {
    if (part.empty()) continue;
    written = written && std::fwrite(part.data(), 1, part.size(), file) == part.size();
  }
  written = std::fclose(file) == 0 && written;
  if (written && std::rename(temporary.c_str(), path.c_str()) == 0) return absl::OkStatus();
  const int cause = errno;
  std::remove(temporary.c_str());
  return failure(cause);
}

}  // namespace framefeed
