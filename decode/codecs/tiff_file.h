#pragma once

#include <cstdint>
#include <memory>
#include <span>
#include <string>

#include "absl/status/status.h"
#include "tiffio.h"

namespace framefeed::internal {

// A TIFF file in memory, opened with libtiff, whose messages it keeps from stderr.
class TiffFile {
 public:
  explicit TiffFile(std::span<char> bytes);
  TiffFile(const TiffFile&) = delete;
  TiffFile& operator=(const TiffFile&) = delete;

  // Null if the file cannot be opened.
  TIFF* get() const { return tiff_.get(); }

  // A tag's value, or else the standard's default, or else `fallback`.
  template <typename T>
  T Field(uint32_t tag, T fallback = {}) const {
    TIFFGetFieldDefaulted(get(), tag, &fallback);
    return fallback;
  }

  // With libtiff's first error since the file was opened.
  absl::Status Failure() const;
  // The first of each since then. Those of a successful opening concern only tags.
  const std::string& error() const { return error_; }
  const std::string& warning() const { return warning_; }

 private:
  static tmsize_t Read(thandle_t self, void* buffer, tmsize_t size);
  static toff_t Seek(thandle_t self, toff_t offset, int whence);

  std::span<char> bytes_;
  uint64_t position_ = 0;
  std::string error_;
  std::string warning_;
  std::unique_ptr<TIFF, void (*)(TIFF*)> tiff_{nullptr, TIFFClose};
};

}  // namespace framefeed::internal
