#pragma once

#include <cstdint>
#include <memory>
#include <string>
#include <vector>

#include "framefeed/io/byte_source.h"

namespace framefeed::internal {

// A ZIP or ZIP64 file whose members are stored or deflated, and read in place. Thread-safe.
class ZipArchive {
 public:
  struct Member {
    std::string name;
    int64_t header = 0;
    int64_t stored_bytes = 0;
    int64_t bytes = 0;
    uint32_t checksum = 0;
    int method = 0;
  };

  static absl::StatusOr<ZipArchive> Open(std::shared_ptr<const ByteSource> source);

  const std::vector<Member>& members() const { return members_; }
  // Refuses one of more than `limit` bytes.
  absl::StatusOr<std::string> Read(const Member& member, int64_t limit) const;

 private:
  std::shared_ptr<const ByteSource> source_;
  std::vector<Member> members_;
};

}  // namespace framefeed::internal
