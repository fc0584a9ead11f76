#include "framefeed/io/caches/cache_files.h"

#include <fcntl.h>
#include <libdeflate.h>
#include <sys/stat.h>
#include <unistd.h>

#include <cerrno>
#include <filesystem>

#include "framefeed/core/status.h"

namespace framefeed::internal {
namespace {

template <typename Byte, typename Call>
bool Transfer(int descriptor, int64_t offset, std::span<Byte> bytes, Call call) {
  while (!bytes.empty()) {
    const ssize_t count = call(descriptor, bytes.data(), bytes.size(), offset);
    if (count < 0 && errno == EINTR) continue;
    if (count <= 0) return false;
    bytes = bytes.subspan(count);
    offset += count;
  }
  return true;
}

}  // namespace

uint32_t ChecksumOf(std::span<const std::byte> bytes) {
  // With this start, bytes that are all zero do not have the checksum zero.
  return libdeflate_crc32(1, bytes.data(), bytes.size());
}

absl::Status MakePrivateFolder(const std::string& path) {
  std::error_code error;
  std::filesystem::create_directories(std::filesystem::path(path).parent_path(), error);
  if (error) return ErrorOfCall(error.value(), std::filesystem::path(path).parent_path().string());
  if (mkdir(path.c_str(), S_IRWXU) != 0 && errno != EEXIST) return ErrorOfCall(errno, path);
  struct stat status = {};
  if (lstat(path.c_str(), &status) != 0) return ErrorOfCall(errno, path);
  if (!S_ISDIR(status.st_mode) || status.st_uid != geteuid())
    return InvalidArgument(path, ": it is no folder of this user's; remove it, or choose another");
  // A copy of the folder may have got the usual permissions.
  if ((status.st_mode & (S_IRWXG | S_IRWXO)) != 0 && chmod(path.c_str(), S_IRWXU) != 0)
    return ErrorOfCall(errno, path);
  return absl::OkStatus();
}

absl::StatusOr<PrivateFile> PrivateFile::OpenOrCreate(const std::string& path) {
  const int descriptor =
      open(path.c_str(), O_RDWR | O_CREAT | O_CLOEXEC | O_NOFOLLOW, S_IRUSR | S_IWUSR);
  if (descriptor < 0) return ErrorOfCall(errno, path);
  return PrivateFile(descriptor);
}

PrivateFile::~PrivateFile() {
  if (descriptor_ >= 0) close(descriptor_);
}

int64_t PrivateFile::size() const {
  struct stat status = {};
  return fstat(descriptor_, &status) == 0 ? status.st_size : 0;
}

bool PrivateFile::Read(int64_t offset, std::span<std::byte> bytes) const {
  return Transfer(descriptor_, offset, bytes, pread);
}

bool PrivateFile::Write(int64_t offset, std::span<const std::byte> bytes) const {
  return Transfer(descriptor_, offset, bytes, pwrite);
}

}  // namespace framefeed::internal
