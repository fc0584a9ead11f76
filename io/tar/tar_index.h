#pragma once

#include <span>
#include <string>
#include <utility>
#include <vector>

#include "framefeed/io/source_interface.h"

namespace framefeed::internal {

// Where the files of an uncompressed tar file lie. It reads ustar, GNU and PAX headers.
class TarIndex {
 public:
  struct Member {
    std::string name;  // Without a leading "./" or "/". An empty folder's ends in a slash.
    int64_t offset = 0;
    int64_t size = 0;
    int64_t number = 0;  // Its place among the files, in the archive's order; -1 for a folder.
    std::string
        content;  // If it is as tiny as a label, so that all labels are known without reading.

    bool has_content() const { return std::ssize(content) == size; }
    bool operator==(const Member&) const = default;
  };

  // Requires the order of members().
  explicit TarIndex(std::vector<Member> members) : members_(std::move(members)) {}

  // Reads every header. Errors name the source.
  static absl::StatusOr<TarIndex> Scan(const ByteSource& source);

  // Sorted by name, and then by number.
  const std::vector<Member>& members() const { return members_; }
  std::span<const Member> StartingWith(std::string_view prefix) const;
  // The member's name or, if a later one has that too, "~NUMBER/" and its name.
  std::string UniqueName(const Member& member) const;
  // By that name, so that of several the last counts, as when unpacking. Null if there is none.
  const Member* Find(std::string_view name) const;
  // Those whose names agree with the member's up to the first dot of their last component, in the
  // archive's order. By WebDataset's convention they are one sample. Empty if over `most` may be.
  std::vector<const Member*> WithKeyOf(const Member& member, size_t most = SIZE_MAX) const;
  int64_t bytes() const { return 1024 + 128 * std::ssize(members_); }

 private:
  std::vector<Member> members_;
};

// The part of a member's name that WithKeyOf compares.
std::string_view KeyOfMember(std::string_view name);

}  // namespace framefeed::internal
