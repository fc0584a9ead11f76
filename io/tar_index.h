#pragma once

#include <span>
#include <string>
#include <vector>

#include "framefeed/io/source_interface.h"

namespace framefeed::internal {

// Where the files of an uncompressed tar file lie. It reads ustar, GNU and PAX headers.
class TarIndex {
 public:
  struct Member {
    std::string name;  // Without a leading "./" or "/".
    int64_t offset = 0;
    int64_t size = 0;
    int64_t number = 0;  // Its place among the files, in the archive's order.
  };

  // Reads every header. Errors name the source.
  static absl::StatusOr<TarIndex> Scan(const ByteSource& source);

  // Sorted by name, and then by number.
  const std::vector<Member>& members() const { return members_; }
  std::span<const Member> StartingWith(std::string_view prefix) const;
  // The member's name or, if a later one has that too, "~NUMBER/" and its name.
  std::string UniqueName(const Member& member) const;
  // By that name, so that of several the last counts, as when unpacking. Null if there is none.
  const Member* Find(std::string_view name) const;

 private:
  std::vector<Member> members_;
};

}  // namespace framefeed::internal
