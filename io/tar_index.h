#pragma once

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
  };

  // Reads every header. Errors name the source.
  static absl::StatusOr<TarIndex> Scan(const ByteSource& source);

  // Sorted by name. Of several with one name the last counts, as when unpacking.
  const std::vector<Member>& members() const { return members_; }
  // Null if there is none.
  const Member* Find(std::string_view name) const;

 private:
  std::vector<Member> members_;
};

}  // namespace framefeed::internal
