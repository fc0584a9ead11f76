#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "framefeed/io/source_interface.h"

namespace framefeed::internal {

// Names an entry of a DiskCache. Its place depends only on `file` and `name`, so an entry of
// another version or maker is a miss, and gives way to the new one.
struct CacheKey {
  // For what `maker` makes of a source. One without an identity is known by a hash of its bytes, if
  // those are few and near. Otherwise it has no key.
  static std::optional<CacheKey> Of(const ByteSource& source, std::string maker);

  // The same with more words in its name.
  CacheKey With(std::string_view words) const;
  uint64_t place_hash() const;
  uint64_t file_hash() const;
  bool operator==(const CacheKey&) const = default;

  std::string file;     // An identity.
  std::string version;  // Of that file.
  std::string maker;    // The versions of the code that decides the content.
  std::string name;     // Which part of the file it is, and with which options it was made.
};

// What an entry starts with. Its parts follow, and each can be read and checked alone.
struct EntryHeader {
  struct Part {
    uint32_t size = 0;
    uint32_t checksum = 0;
  };

  static constexpr int64_t kMostBytes = 1 << 20;

  // From an entry's first bytes. Any bytes are safe to pass, also to Parse.
  static int64_t SizeClaimedBy(std::string_view start);
  // Nothing unless `start` begins with a whole, sound header.
  static std::optional<EntryHeader> Parse(std::string_view start);
  std::string Serialize() const;

  CacheKey key;
  int64_t written = 0;  // By NanosecondsNow.
  std::vector<Part> parts;
};

}  // namespace framefeed::internal
