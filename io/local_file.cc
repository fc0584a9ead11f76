#include "framefeed/io/local_file.h"

#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

#include <cerrno>
#include <filesystem>
#include <system_error>
#include <utility>

#include "absl/cleanup/cleanup.h"
#include "framefeed/core/precondition.h"
#include "framefeed/core/status.h"
#include "framefeed/core/threads/work_meter.h"

namespace framefeed::internal {
namespace {

class File final : public ByteSource {
 public:
  File(std::string path, int descriptor) : path_(std::move(path)), descriptor_(descriptor) {}
  ~File() override { close(descriptor_); }

  absl::Status Inspect() {
    if (fstat(descriptor_, &status_) != 0) return ErrorOfCall(errno, path_);
    if (S_ISREG(status_.st_mode)) return absl::OkStatus();
    return MakeError(absl::StatusCode::kFailedPrecondition,
                     absl::StrCat(path_, S_ISDIR(status_.st_mode) ? ": is a folder, not a file"
                                                                  : ": is not a regular file"));
  }

  const std::string& name() const override { return path_; }
  int64_t size() const override { return status_.st_size; }

  absl::StatusOr<int64_t> ReadAt(int64_t offset, std::span<std::byte> buffer) const override {
    FF_REQUIRE(offset >= 0);
    const WorkScope reading(Work::kReading);
    size_t done = 0;
    while (done < buffer.size() && offset < size()) {
      const ssize_t count = pread(descriptor_, &buffer[done], buffer.size() - done, offset);
      if (count == 0) break;
      if (count < 0 && errno == EINTR) continue;
      if (count < 0) return Unavailable(path_, ": ", std::generic_category().message(errno));
      done += count;
      offset += count;
    }
    CountWork(Work::kBytesRead, static_cast<int64_t>(done));
    FF_RETURN_IF_ERROR(CheckUnchanged());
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
  // Bytes of two versions must not be mixed. A file that is renamed or replaced by another is still
  // the same.
  absl::Status CheckUnchanged() const {
    struct stat now = {};
    if (fstat(descriptor_, &now) != 0)
      return Unavailable(path_, ": ", std::generic_category().message(errno));
    const bool same = now.st_size == status_.st_size &&
                      now.st_mtim.tv_sec == status_.st_mtim.tv_sec &&
                      now.st_mtim.tv_nsec == status_.st_mtim.tv_nsec;
    return same ? absl::OkStatus()
                : Unavailable(path_, ": it was written to while it was open; open it again");
  }

  std::string path_;
  int descriptor_;
  struct stat status_ = {};
};

}  // namespace

absl::StatusOr<std::shared_ptr<const ByteSource>> OpenLocalFile(const std::string& path) {
  // Without O_NONBLOCK, opening a named pipe would wait for a writer.
  const int descriptor = open(path.c_str(), O_RDONLY | O_CLOEXEC | O_NONBLOCK);
  if (descriptor < 0) return ErrorOfCall(errno, path);
  absl::Cleanup closer = [descriptor] { close(descriptor); };
  const auto file = std::make_shared<File>(path, descriptor);
  std::move(closer).Cancel();
  FF_RETURN_IF_ERROR(file->Inspect());
  return file;
}

}  // namespace framefeed::internal
