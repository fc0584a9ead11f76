#pragma once

#include <array>
#include <cstdint>
#include <memory>
#include <optional>
#include <string>

#include "absl/status/statusor.h"

namespace framefeed::internal {

// What a server said of an object, and when.
struct Stamp {
  int64_t size = 0;
  std::string version;  // Empty if the server does not tell.
  int64_t seen = 0;     // By NanosecondsNow.
};

// One remote object's part of the caches that the environment sets up: the process's own in memory,
// and perhaps one on disk that processes share. Thread-safe.
class BlockCache {
 public:
  static constexpr int64_t kBlockBytes = 32 << 10;

  static absl::StatusOr<BlockCache> For(std::string address);

  int64_t memory_bytes() const { return memory_bytes_; }
  bool has_disk() const { return disk_ != nullptr; }

  // The latest one, or any that is from `since` on.
  std::optional<Stamp> FindStamp(int64_t since) const;
  void KeepStamp(const Stamp& stamp) const;

  // Chooses the version whose blocks and pieces the rest work on.
  void Select(const Stamp& stamp);
  // Null if it is absent.
  std::shared_ptr<const std::string> Find(int64_t number) const;
  void Keep(int64_t number, std::string_view bytes) const;

  // A piece is kept as it came, in memory only, and is found only by its very own bounds.
  std::shared_ptr<const std::string> FindPiece(int64_t first, int64_t count) const;
  std::shared_ptr<const std::string> KeepPiece(int64_t first, std::string bytes) const;
  uint64_t TicketOfPiece(int64_t first, int64_t count) const;

 private:
  struct Disk;

  BlockCache() = default;
  std::shared_ptr<const std::string> KeepInMemory(const std::array<uint64_t, 2>& key,
                                                  std::string bytes) const;

  std::string address_;
  int64_t memory_bytes_ = 0;
  std::shared_ptr<const Disk> disk_;
  std::array<uint64_t, 2> selected_ = {};  // A hash of the address and the version.
  bool saves_blocks_ = false;
};

}  // namespace framefeed::internal
