#include "framefeed/io/caches/file_lock.h"

#include <fcntl.h>
#include <unistd.h>

#include <cerrno>
#include <chrono>
#include <filesystem>
#include <thread>
#include <utility>

#include "framefeed/core/status.h"
#include "framefeed/core/threads/interrupt.h"
#include "framefeed/io/location.h"

namespace framefeed::internal {
namespace {

using Clock = std::chrono::steady_clock;

// The holder may have been stopped.
constexpr std::chrono::minutes kLongestWait(2);
constexpr std::chrono::milliseconds kPoll(10);

thread_local int locks_held = 0;

}  // namespace

absl::StatusOr<FileLock> FileLock::Take(const std::string& folder, uint64_t number) {
  // A signal handler must not wait for a lock that its own thread holds.
  if (locks_held > 0 || IsUrl(folder)) return FileLock(-1);
  std::error_code ignored;
  std::filesystem::create_directories(folder, ignored);
  // Each lock is one byte of this file, which stays empty.
  FileLock lock(open((folder + "/.locks").c_str(), O_RDWR | O_CREAT | O_CLOEXEC, 0666));
  if (lock.descriptor_ < 0) return lock;
  ++locks_held;
  flock byte = {.l_type = F_WRLCK,
                .l_whence = SEEK_SET,
                .l_start = static_cast<off_t>(number >> 2),
                .l_len = 1};
  const auto is_taken = [&] {
    return fcntl(lock.descriptor_, F_OFD_SETLK, &byte) != 0 && (errno == EAGAIN || errno == EACCES);
  };
  for (const auto end = Clock::now() + kLongestWait; is_taken() && Clock::now() < end;) {
    FF_RETURN_IF_ERROR(CheckInterrupt());
    std::this_thread::sleep_for(kPoll);
  }
  return lock;
}

FileLock::FileLock(FileLock&& other) noexcept : descriptor_(std::exchange(other.descriptor_, -1)) {}

FileLock::~FileLock() {
  if (descriptor_ < 0) return;
  // Closing is not enough, as a child that was forked meanwhile has the file open too.
  flock all = {.l_type = F_UNLCK, .l_whence = SEEK_SET};
  fcntl(descriptor_, F_OFD_SETLK, &all);
  close(descriptor_);
  --locks_held;
}

}  // namespace framefeed::internal
