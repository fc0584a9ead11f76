#include "framefeed/io/local_file.h"

#include <fcntl.h>
#include <sys/resource.h>
#include <sys/stat.h>
#include <unistd.h>

#include <atomic>
#include <cerrno>
#include <filesystem>
#include <system_error>
#include <utility>

#include "absl/cleanup/cleanup.h"
#include "absl/functional/function_ref.h"
#include "framefeed/core/precondition.h"
#include "framefeed/core/status.h"
#include "framefeed/core/threads/work_meter.h"

namespace framefeed::internal {
namespace {

// How many Files hold a descriptor.
std::atomic<int64_t> descriptors_kept = 0;

// Files keep at most half of the descriptors that the process may have, since samples that are
// planned ahead on hundreds of threads may name thousands of them.
bool ReserveDescriptor() {
  rlimit limit = {};
  getrlimit(RLIMIT_NOFILE, &limit);
  if (static_cast<rlim_t>(++descriptors_kept) <= limit.rlim_cur / 2) return true;
  --descriptors_kept;
  return false;
}

// Without a descriptor of its own, it opens its file for each read.
class File final : public ByteSource {
 public:
  explicit File(std::string path) : path_(std::move(path)) {}
  ~File() override {
    if (descriptor_ < 0) return;
    close(descriptor_);
    --descriptors_kept;
  }

  absl::Status Start(Opens opens) {
    const auto inspect = [&](int descriptor) {
      return fstat(descriptor, &status_) == 0 ? absl::OkStatus() : ErrorOfCall(errno, path_);
    };
    if (opens == Opens::kAtOnce) {
      FF_RETURN_IF_ERROR(WithDescriptor(inspect));
    } else if (stat(path_.c_str(), &status_) != 0) {
      return ErrorOfCall(errno, path_);
    }
    if (descriptor_ < 0) identity_ = identity();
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
    FF_RETURN_IF_ERROR(WithDescriptor([&](int descriptor) {
      while (done < buffer.size() && offset < size()) {
        const ssize_t count = pread(descriptor, &buffer[done], buffer.size() - done, offset);
        if (count == 0) break;
        if (count < 0 && errno == EINTR) continue;
        if (count < 0) return Unavailable(path_, ": ", std::generic_category().message(errno));
        done += count;
        offset += count;
      }
      CountWork(Work::kBytesRead, static_cast<int64_t>(done));
      return CheckUnchanged(descriptor);
    }));
    return done;
  }

  std::string identity() const override {
    std::error_code ignored;
    return identity_.empty() ? std::filesystem::canonical(path_, ignored).string() : identity_;
  }

  // The change time also moves when a copy restores the modification time.
  std::string version() const override {
    return absl::StrCat(status_.st_size, " ", status_.st_mtim.tv_sec, ".", status_.st_mtim.tv_nsec,
                        " ", status_.st_ctim.tv_sec, ".", status_.st_ctim.tv_nsec);
  }

 private:
  absl::Status WithDescriptor(absl::FunctionRef<absl::Status(int)> use) const {
    if (descriptor_ >= 0) return use(descriptor_);
    // The working folder may have changed since the file was found. Without O_NONBLOCK, opening a
    // named pipe would wait for a writer.
    const int opened =
        open((identity_.empty() ? path_ : identity_).c_str(), O_RDONLY | O_CLOEXEC | O_NONBLOCK);
    if (opened < 0) return ErrorOfCall(errno, path_);
    absl::Cleanup closer = [opened] { close(opened); };
    FF_RETURN_IF_ERROR(use(opened));
    if (!ReserveDescriptor()) return absl::OkStatus();
    if (int none = -1; descriptor_.compare_exchange_strong(none, opened)) {
      std::move(closer).Cancel();
    } else {
      --descriptors_kept;
    }
    return absl::OkStatus();
  }

  // Bytes of two versions must not be mixed. Once it is open, a file that is renamed or replaced by
  // another is still the same.
  absl::Status CheckUnchanged(int descriptor) const {
    struct stat now = {};
    if (fstat(descriptor, &now) != 0)
      return Unavailable(path_, ": ", std::generic_category().message(errno));
    const bool same = now.st_ino == status_.st_ino && now.st_size == status_.st_size &&
                      now.st_mtim.tv_sec == status_.st_mtim.tv_sec &&
                      now.st_mtim.tv_nsec == status_.st_mtim.tv_nsec;
    return same ? absl::OkStatus()
                : Unavailable(path_, ": it was written to while it was open; open it again");
  }

  std::string path_;
  std::string identity_;  // Set only if the file started without a descriptor.
  mutable std::atomic<int> descriptor_ = -1;
  struct stat status_ = {};
};

}  // namespace

absl::StatusOr<std::shared_ptr<const ByteSource>> OpenLocalFile(const std::string& path,
                                                                Opens opens) {
  const auto file = std::make_shared<File>(path);
  FF_RETURN_IF_ERROR(file->Start(opens));
  return file;
}

}  // namespace framefeed::internal
