#include "framefeed/io/caches/slot_file.h"

#include <fcntl.h>
#include <unistd.h>

#include <algorithm>
#include <cerrno>
#include <system_error>

#include "absl/crc/crc32c.h"
#include "framefeed/core/status.h"
#include "framefeed/core/wall_clock.h"

namespace framefeed::internal {
namespace {

template <typename T>
std::string_view BytesOf(const T& object) {
  return {reinterpret_cast<const char*>(&object), sizeof(object)};
}

uint32_t Checksum(const SlotFile::Key& key, std::string_view value) {
  return static_cast<uint32_t>(absl::ExtendCrc32c(absl::ComputeCrc32c(BytesOf(key)), value));
}

absl::Status Failure(const std::string& path, int error) {
  return Unavailable(path, ": ", std::generic_category().message(error));
}

}  // namespace

absl::StatusOr<std::unique_ptr<const SlotFile>> SlotFile::Open(const std::string& path,
                                                               int64_t slot_bytes,
                                                               int64_t total_bytes) {
  // It holds what only this user's keys may read.
  const int descriptor = open(path.c_str(), O_RDWR | O_CREAT | O_CLOEXEC | O_NOFOLLOW, 0600);
  if (descriptor < 0) return Failure(path, errno);
  std::unique_ptr<SlotFile> file(new SlotFile(path, descriptor, slot_bytes));
  file->sets_ = std::max<int64_t>(total_bytes / file->set_bytes(), 1);
  if (ftruncate(descriptor, file->sets_ * file->set_bytes()) != 0) return Failure(path, errno);
  return file;
}

SlotFile::~SlotFile() { close(descriptor_); }

SlotFile::Heads SlotFile::HeadsFor(const Key& key) const {
  static_assert(sizeof(Heads) <= kHeadsBytes);
  Heads heads;
  const bool whole = pread(descriptor_, &heads, sizeof(heads), StartOfSet(key)) == sizeof(heads);
  return whole ? heads : Heads();
}

std::optional<std::string> SlotFile::Find(const Key& key) const {
  const Heads heads = HeadsFor(key);
  const auto head = std::ranges::find(heads, key, &Head::key);
  if (head == heads.end() || head->length > slot_bytes_) return std::nullopt;
  std::string value(head->length, '\0');
  const ssize_t count =
      pread(descriptor_, value.data(), value.size(), StartOfSlot(key, head - heads.begin()));
  if (count != std::ssize(value) || Checksum(key, value) != head->checksum) return std::nullopt;
  return value;
}

absl::Status SlotFile::Put(const Key& key, std::string_view value) const {
  if (std::ssize(value) > slot_bytes_) return absl::OkStatus();
  const Head head = {key, NanosecondsNow(), static_cast<uint32_t>(value.size()),
                     Checksum(key, value)};
  int64_t slot = 0;
  {
    // The head goes first, so that the next writer takes another slot.
    const auto lock = choosing_slot_.Lock();
    const Heads heads = HeadsFor(key);
    auto place = std::ranges::find(heads, key, &Head::key);
    if (place == heads.end()) place = std::ranges::min_element(heads, {}, &Head::written);
    slot = place - heads.begin();
    FF_RETURN_IF_ERROR(Write(StartOfSet(key) + slot * int64_t{sizeof(Head)}, BytesOf(head)));
  }
  return Write(StartOfSlot(key, slot), value);
}

absl::Status SlotFile::Write(int64_t offset, std::string_view bytes) const {
  const ssize_t count = pwrite(descriptor_, bytes.data(), bytes.size(), offset);
  return count == std::ssize(bytes) ? absl::OkStatus() : Failure(path_, count < 0 ? errno : ENOSPC);
}

}  // namespace framefeed::internal
