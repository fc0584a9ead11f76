#include "framefeed/io/parquet/page_body.h"

#include <algorithm>
#include <utility>

#include "framefeed/core/machine_faults.h"
#include "framefeed/core/shared_cache.h"
#include "framefeed/core/status.h"
#include "framefeed/core/threads/interrupt.h"
#include "framefeed/io/parquet/snappy.h"
#include "libdeflate.h"
#include "zstd.h"

namespace framefeed::internal {
namespace {

// An image's header and its pixels are read one after the other, and so are neighbours in order.
constexpr int64_t kBlockCacheBytes = 16 << 20;
// This holds two row groups of the size that Hugging Face writes.
constexpr int64_t kPageCacheBytes = 256 << 20;

using Cached = absl::StatusOr<std::shared_ptr<const PageBuffer>>;

absl::Status ReadExactly(const ByteSource& file, int64_t offset, std::span<char> bytes) {
  FF_ASSIGN_OR_RETURN(const int64_t count, file.ReadAt(offset, std::as_writable_bytes(bytes)));
  return count == std::ssize(bytes) ? absl::OkStatus() : DamagedPage();
}

absl::StatusOr<bool> Decompress(ParquetCodec codec, std::string_view stored,
                                std::span<char> plain) {
  if (codec == ParquetCodec::kSnappy)
    return DecodeSnappy(AfterSnappyLength(stored), plain).has_value();
  if (codec == ParquetCodec::kZstd)
    return ZSTD_decompress(plain.data(), plain.size(), stored.data(), stored.size()) ==
           plain.size();
  const std::unique_ptr<libdeflate_decompressor, decltype(&libdeflate_free_decompressor)> gzip(
      libdeflate_alloc_decompressor(), libdeflate_free_decompressor);
  if (!gzip) return OutOfMemory();
  return libdeflate_gzip_decompress(gzip.get(), stored.data(), stored.size(), plain.data(),
                                    plain.size(), nullptr) == LIBDEFLATE_SUCCESS;
}

absl::Status DecodeBlock(const ByteSource& file, const PageBody& body, int64_t number,
                         std::span<char> plain) {
  const PageBuffer stored(body.block_starts[number + 1] - body.block_starts[number]);
  FF_RETURN_IF_ERROR(ReadExactly(file, body.start + body.block_starts[number], stored.span()));
  return DecodeSnappy(stored.view(), plain) == stored.bytes() ? absl::OkStatus() : DamagedPage();
}

absl::Status ReadBlocks(const KeyedFile& file, const PageBody& body, int64_t offset,
                        std::span<char> plain) {
  static const auto* const blocks = new SharedCache(kBlockCacheBytes, /*least_bytes=*/1024);
  while (!plain.empty()) {
    const int64_t number = offset / kSnappyBlockBytes;
    const int64_t skipped = offset % kSnappyBlockBytes;
    const int64_t size = std::min(kSnappyBlockBytes, body.plain_bytes - (offset - skipped));
    const std::span<char> part = plain.first(std::min(std::ssize(plain), size - skipped));
    if (std::ssize(part) == size) {
      FF_RETURN_IF_ERROR(DecodeBlock(*file.source, body, number, part));
    } else {
      const auto decode = [&]() -> Cached {
        const auto block = std::make_shared<const PageBuffer>(size);
        FF_RETURN_IF_ERROR(DecodeBlock(*file.source, body, number, block->span()));
        return block;
      };
      FF_ASSIGN_OR_RETURN(
          const auto block,
          blocks->Get(absl::StrCat(body.start, " ", number, " ", file.key), decode));
      block->view().copy(part.data(), part.size(), skipped);
    }
    offset += std::ssize(part);
    plain = plain.subspan(part.size());
  }
  return absl::OkStatus();
}

}  // namespace

absl::Status DamagedPage() { return DataLoss("its page of the Parquet file is damaged"); }

Cached DecompressPage(const KeyedFile& file, const PageBody& body) {
  static const auto* const pages = new SharedCache(kPageCacheBytes);
  return pages->Get(absl::StrCat(body.start, " ", body.plain_bytes, " ", file.key),
                    [&]() -> Cached {
                      const PageBuffer stored(body.stored_bytes);
                      FF_RETURN_IF_ERROR(ReadExactly(*file.source, body.start, stored.span()));
                      const auto page = std::make_shared<const PageBuffer>(body.plain_bytes);
                      FF_ASSIGN_OR_RETURN(const bool is_sound,
                                          Decompress(body.codec, stored.view(), page->span()));
                      if (!is_sound) return DamagedPage();
                      return page;
                    });
}

absl::Status ReadPage(const KeyedFile& file, const PageBody& body, int64_t offset,
                      std::span<char> plain) {
  if (offset + std::ssize(plain) > body.plain_bytes) return DamagedPage();
  if (body.codec == ParquetCodec::kNone)
    return ReadExactly(*file.source, body.start + offset, plain);
  return ReadBlocks(file, body, offset, plain);
}

void WillReadPage(const ByteSource& file, const PageBody& body, int64_t offset, int64_t count) {
  count = std::min(count, body.plain_bytes - offset);
  if (offset < 0 || count <= 0) return;
  if (body.codec == ParquetCodec::kNone) return file.WillRead(body.start + offset, count);
  if (!body.is_read_in_place()) return file.WillRead(body.start, body.stored_bytes);
  const int64_t first = body.block_starts[offset / kSnappyBlockBytes];
  const int64_t end = body.block_starts[(offset + count - 1) / kSnappyBlockBytes + 1];
  file.WillRead(body.start + first, end - first);
}

absl::Status SnappyScanner::NextBlock() {
  // A remote file is fetched in requests of this size.
  constexpr int64_t kStep = 4 << 20;
  FF_RETURN_IF_ERROR(CheckInterrupt());
  if (std::cmp_less(stored_.size() - stored_used_, kMostStoredBlockBytes) &&
      stored_end_ < body_.stored_bytes) {
    const int64_t count = std::min(kStep, body_.stored_bytes - stored_end_);
    stored_.erase(0, std::exchange(stored_used_, 0));
    stored_.resize(stored_.size() + count);
    file_.WillRead(body_.start + stored_end_, count);
    FF_RETURN_IF_ERROR(
        ReadExactly(file_, body_.start + stored_end_, std::span(stored_).last(count)));
    stored_end_ += count;
  }
  if (block_starts_.empty()) {
    stored_used_ = stored_.size() - AfterSnappyLength(stored_).size();
    block_starts_.push_back(static_cast<uint32_t>(stored_used_));
  }
  block_.resize(std::min(kSnappyBlockBytes, body_.plain_bytes - plain_end_));
  const std::optional<int64_t> used =
      DecodeSnappy(std::string_view(stored_).substr(stored_used_, kMostStoredBlockBytes), block_);
  has_failed_ = !used;
  if (has_failed_) return DamagedPage();
  stored_used_ += *used;
  plain_end_ += std::ssize(block_);
  block_starts_.push_back(static_cast<uint32_t>(block_starts_.back() + *used));
  return absl::OkStatus();
}

absl::Status SnappyScanner::Read(int64_t offset, std::span<char> plain) {
  if (offset + std::ssize(plain) > body_.plain_bytes) return DamagedPage();
  while (!plain.empty()) {
    while (offset >= plain_end_) FF_RETURN_IF_ERROR(NextBlock());
    const size_t count =
        block_.copy(plain.data(), plain.size(), offset - (plain_end_ - std::ssize(block_)));
    offset += static_cast<int64_t>(count);
    plain = plain.subspan(count);
  }
  return absl::OkStatus();
}

absl::StatusOr<std::vector<uint32_t>> SnappyScanner::Finish() {
  while (plain_end_ < body_.plain_bytes) FF_RETURN_IF_ERROR(NextBlock());
  return block_starts_;
}

}  // namespace framefeed::internal
