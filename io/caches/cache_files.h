#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <string>
#include <string_view>
#include <utility>

#include "absl/status/statusor.h"

// The system calls and the checksum that the parts of a DiskCache share.
namespace framefeed::internal {

// CRC-32. libdeflate's runs at 27 GB/s where Abseil's runs at 3, and every cached byte passes it.
uint32_t ChecksumOf(std::span<const std::byte> bytes);

inline std::span<const std::byte> BytesOfText(std::string_view text) {
  return std::as_bytes(std::span(text));
}

// Creates a folder that only this user can enter, or checks that the one there is such.
absl::Status MakePrivateFolder(const std::string& path);

// A file that only its user can read, open for reading and writing by position. Thread-safe.
class PrivateFile {
 public:
  static absl::StatusOr<PrivateFile> OpenOrCreate(const std::string& path);

  PrivateFile(PrivateFile&& other) noexcept : descriptor_(std::exchange(other.descriptor_, -1)) {}
  ~PrivateFile();

  int descriptor() const { return descriptor_; }
  // 0 if it cannot be told.
  int64_t size() const;
  // False unless all the bytes were read, or written. A failed write leaves its cause in errno.
  bool Read(int64_t offset, std::span<std::byte> bytes) const;
  bool Write(int64_t offset, std::span<const std::byte> bytes) const;

 private:
  explicit PrivateFile(int descriptor) : descriptor_(descriptor) {}

  int descriptor_;
};

}  // namespace framefeed::internal
