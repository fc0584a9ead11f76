#pragma once

#include <array>
#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <string_view>

#include "absl/status/statusor.h"
#include "framefeed/core/threads/per_process.h"

namespace framefeed::internal {

// A cache on disk that never outgrows its size: one sparse file of equal slots. A key can lie only
// in one set of slots, where it replaces the oldest value.
//
// Processes share it without locks. Each value has a checksum that covers its key, so one that a
// race, a kill or a power cut has torn reads as absent.
class SlotFile {
 public:
  using Key = std::array<uint64_t, 2>;  // A hash.

  // It takes at least one set, however small `total_bytes` is.
  static absl::StatusOr<std::unique_ptr<const SlotFile>> Open(const std::string& path,
                                                              int64_t slot_bytes,
                                                              int64_t total_bytes);
  ~SlotFile();

  std::optional<std::string> Find(const Key& key) const;
  // A value that is longer than a slot is left out.
  absl::Status Put(const Key& key, std::string_view value) const;

 private:
  static constexpr int kSlotsInSet = 64;
  struct Head {
    Key key = {};
    int64_t written = 0;  // By NanosecondsNow. 0 if the slot is empty.
    uint32_t length = 0;
    uint32_t checksum = 0;
  };
  using Heads = std::array<Head, kSlotsInSet>;

  SlotFile(std::string path, int descriptor, int64_t slot_bytes)
      : path_(std::move(path)), descriptor_(descriptor), slot_bytes_(slot_bytes) {}

  // A set has its heads, and then its slots.
  int64_t set_bytes() const { return kHeadsBytes + kSlotsInSet * slot_bytes_; }
  int64_t StartOfSet(const Key& key) const {
    return static_cast<int64_t>(key[0] % sets_) * set_bytes();
  }
  int64_t StartOfSlot(const Key& key, int64_t slot) const {
    return StartOfSet(key) + kHeadsBytes + slot * slot_bytes_;
  }
  Heads HeadsFor(const Key& key) const;
  absl::Status Write(int64_t offset, std::string_view bytes) const;

  static constexpr int64_t kHeadsBytes = 4096;  // A whole page, so that slots start on one too.

  std::string path_;
  int descriptor_;
  int64_t slot_bytes_;
  int64_t sets_ = 1;
  PerProcess<bool> choosing_slot_;  // Only its lock is used.
};

}  // namespace framefeed::internal
