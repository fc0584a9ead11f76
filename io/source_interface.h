#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <string>

#include "absl/status/statusor.h"
#include "framefeed/core/resources.h"

namespace framefeed {

// Bytes of a known length, read by position. There is no cursor, so one source serves several
// threads and forked processes at once. Derive from it to read from anywhere else.
class ByteSource {
 public:
  virtual ~ByteSource() = default;

  // What errors call it.
  virtual const std::string& name() const = 0;
  virtual int64_t size() const = 0;

  // Fills `buffer` from `offset` >= 0 and returns the count, which falls short only at the end.
  virtual absl::StatusOr<int64_t> ReadAt(int64_t offset, std::span<std::byte> buffer) const = 0;

  // Says that these bytes will soon be read in order, so that a slow source can fetch them at once.
  virtual void WillRead(int64_t /*offset*/, int64_t /*count*/) const {}
  // Sets the bytes that were announced first on their way, without waiting for them.
  virtual void AskEarly() const {}

  // Names the source among all others across runs, such as by its absolute path, and changes
  // whenever its bytes do. Both are empty if it cannot be told; the source is then never cached.
  virtual std::string identity() const { return ""; }
  virtual std::string version() const { return ""; }
  // The identity of the file that holds these bytes, which may be an archive.
  virtual std::string file_identity() const { return identity(); }
};

}  // namespace framefeed
