#include "framefeed/io/byte_source.h"

#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

#include <algorithm>
#include <cerrno>
#include <filesystem>
#include <system_error>
#include <utility>

#include "framefeed/core/huge_pages.h"
#include "framefeed/core/status.h"
#include "framefeed/core/work_meter.h"
#include "framefeed/io/file_system.h"
#include "framefeed/io/location.h"
#include "framefeed/io/tar_file.h"

namespace framefeed {
namespace {

class File final : public ByteSource {
 public:
  File(std::string path, int descriptor) : path_(std::move(path)), descriptor_(descriptor) {}
  ~File() override { close(descriptor_); }

  absl::Status Inspect() {
    if (fstat(descriptor_, &status_) != 0) return absl::ErrnoToStatus(errno, path_);
    if (S_ISREG(status_.st_mode)) return absl::OkStatus();
    return absl::FailedPreconditionError(absl::StrCat(
        path_, S_ISDIR(status_.st_mode) ? ": is a folder, not a file" : ": is not a regular file"));
  }

  const std::string& name() const override { return path_; }
  int64_t size() const override { return status_.st_size; }

  absl::StatusOr<int64_t> ReadAt(int64_t offset, std::span<std::byte> buffer) const override {
    const internal::WorkScope reading(internal::Work::kReading);
    size_t done = 0;
    while (done < buffer.size() && offset < size()) {
      const ssize_t count = pread(descriptor_, &buffer[done], buffer.size() - done, offset);
      if (count == 0) break;
      if (count < 0 && errno == EINTR) continue;
      if (count < 0) {
        return absl::UnavailableError(
            absl::StrCat(path_, ": ", std::generic_category().message(errno)));
      }
      done += count;
      offset += count;
    }
    internal::CountWork(internal::Work::kBytesRead, static_cast<int64_t>(done));
    return done;
  }

  std::string identity() const override {
    std::error_code ignored;
    return std::filesystem::canonical(path_, ignored).string();
  }

  // The change time also moves when a copy restores the modification time.
  std::string version() const override {
    return absl::StrCat(status_.st_size, " ", status_.st_mtim.tv_sec, ".", status_.st_mtim.tv_nsec,
                        " ", status_.st_ctim.tv_sec, ".", status_.st_ctim.tv_nsec);
  }

 private:
  std::string path_;
  int descriptor_;
  struct stat status_ = {};
};

class Memory final : public ByteSource {
 public:
  Memory(std::string name, std::string_view bytes, std::shared_ptr<const void> owner)
      : name_(std::move(name)), bytes_(bytes), owner_(std::move(owner)) {}

  const std::string& name() const override { return name_; }
  int64_t size() const override { return std::ssize(bytes_); }

  absl::StatusOr<int64_t> ReadAt(int64_t offset, std::span<std::byte> buffer) const override {
    return bytes_.copy(reinterpret_cast<char*>(buffer.data()), buffer.size(),
                       std::min(offset, size()));
  }

 private:
  std::string name_;
  std::string_view bytes_;
  std::shared_ptr<const void> owner_;
};

absl::StatusOr<std::shared_ptr<const ByteSource>> OpenWhole(const std::string& path) {
  if (IsUrl(path)) {
    FF_ASSIGN_OR_RETURN(const auto file_system, internal::FileSystemFor(path));
    return file_system->Open(path);
  }
  // Without O_NONBLOCK, opening a named pipe would wait for a writer.
  const int descriptor = open(path.c_str(), O_RDONLY | O_CLOEXEC | O_NONBLOCK);
  if (descriptor < 0) return absl::ErrnoToStatus(errno, path);
  const auto file = std::make_shared<File>(path, descriptor);
  FF_RETURN_IF_ERROR(file->Inspect());
  return file;
}

}  // namespace

absl::StatusOr<std::shared_ptr<const ByteSource>> OpenFile(const std::string& location) {
  if (location.find('\0') != std::string::npos)
    return InvalidArgument("a path contains a NUL byte");
  const internal::WorkScope reading(internal::Work::kReading);
  const std::string path = LocalIfFileUrl(location);
  if (const auto tar = internal::TarPath::Of(path); tar && !tar->member.empty()) {
    auto archive = OpenWhole(tar->archive);
    if (archive.ok()) return internal::OpenTarMember(*std::move(archive), tar->member, path);
    // Servers have folders with any name too.
    if (!absl::IsNotFound(archive.status())) return archive;
  }
  return OpenWhole(path);
}

std::shared_ptr<const ByteSource> MemorySource(std::string name, std::string_view bytes,
                                               std::shared_ptr<const void> owner) {
  return std::make_shared<Memory>(std::move(name), bytes, std::move(owner));
}

std::shared_ptr<const ByteSource> MemorySource(std::string name, std::string bytes) {
  const auto owner = std::make_shared<const std::string>(std::move(bytes));
  return MemorySource(std::move(name), *owner, owner);
}

absl::StatusOr<std::string> ReadFile(const std::string& path, int64_t limit) {
  FF_ASSIGN_OR_RETURN(const auto file, OpenFile(path));
  if (file->size() > limit) {
    return LimitExceeded(path, ": its ", file->size(), " bytes are beyond the limit of ", limit);
  }
  std::string bytes;
  bytes.reserve(file->size());
  PreferHugePages(bytes.data(), file->size());
  bytes.resize(file->size());
  FF_ASSIGN_OR_RETURN(const int64_t count,
                      file->ReadAt(0, std::as_writable_bytes(std::span(bytes))));
  bytes.resize(count);
  return bytes;
}

}  // namespace framefeed
