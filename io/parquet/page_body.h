#pragma once

#include <cstdint>
#include <memory>
#include <span>
#include <string>
#include <vector>

#include "framefeed/io/parquet/parquet_footer.h"
#include "framefeed/io/source_interface.h"

// The bytes of a Parquet page, read by their place after decompression.

namespace framefeed::internal {

// A page without its header.
struct PageBody {
  // Whether a part of it can be read without decompressing the rest.
  bool is_read_in_place() const { return codec == ParquetCodec::kNone || !block_starts.empty(); }

  int64_t start = 0;  // In the file.
  int64_t stored_bytes = 0;
  int64_t plain_bytes = 0;
  ParquetCodec codec = ParquetCodec::kNone;
  // Where each of Snappy's blocks lies after `start`, and then their end. Empty for other codecs,
  // and for a stream whose blocks depend on each other.
  std::vector<uint32_t> block_starts;
};

// An open file, with a text that stands for this version of it in caches.
struct KeyedFile {
  std::shared_ptr<const ByteSource> source;
  std::string key;
};

// Memory that is not touched until it is filled, as a damaged header may claim gigabytes.
class PageBuffer {
 public:
  explicit PageBuffer(int64_t size)
      : data_(std::make_unique_for_overwrite<char[]>(size)), size_(size) {}

  int64_t bytes() const { return size_; }
  std::span<char> span() const { return {data_.get(), static_cast<size_t>(size_)}; }
  std::string_view view() const { return {data_.get(), static_cast<size_t>(size_)}; }

 private:
  std::unique_ptr<char[]> data_;
  int64_t size_;
};

// For a page that is not read in place. The latest ones are cached.
absl::StatusOr<std::shared_ptr<const PageBuffer>> DecompressPage(const KeyedFile& file,
                                                                 const PageBody& body);

// Fills `plain` from `offset` on. Requires a page that is read in place.
absl::Status ReadPage(const KeyedFile& file, const PageBody& body, int64_t offset,
                      std::span<char> plain);
// Announces the bytes that such a read needs.
void WillReadPage(const ByteSource& file, const PageBody& body, int64_t offset, int64_t count);

// Goes once through a Snappy page, in little memory, and notes where its blocks start.
class SnappyScanner {
 public:
  // Both must outlive it.
  SnappyScanner(const ByteSource& file, const PageBody& body) : file_(file), body_(body) {}

  // As ReadPage, but no read may start before the end of the one before.
  absl::Status Read(int64_t offset, std::span<char> plain);
  // Goes on to the page's end, and gives PageBody's `block_starts`.
  absl::StatusOr<std::vector<uint32_t>> Finish();
  // Whether a block could not be decoded by itself. The page as a whole may still be sound.
  bool has_failed() const { return has_failed_; }

 private:
  absl::Status NextBlock();

  const ByteSource& file_;
  const PageBody& body_;
  std::string stored_;      // The last bytes that were read from the file.
  size_t stored_used_ = 0;  // How many of those have been decoded.
  int64_t stored_end_ = 0;  // In the body.
  std::string block_;
  int64_t plain_end_ = 0;  // Of that block.
  std::vector<uint32_t> block_starts_;
  bool has_failed_ = false;
};

absl::Status DamagedPage();

}  // namespace framefeed::internal
