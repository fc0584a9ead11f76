#pragma once

#include <atomic>
#include <memory>
#include <string>
#include <utility>

#include "framefeed/io/byte_source.h"

namespace framefeed::test {

// Counts the bytes read from another source.
class CountingSource final : public ByteSource {
 public:
  explicit CountingSource(std::shared_ptr<const ByteSource> inner) : inner_(std::move(inner)) {}

  const std::string& name() const override { return inner_->name(); }
  int64_t size() const override { return inner_->size(); }
  std::string identity() const override { return inner_->identity(); }
  std::string version() const override { return inner_->version(); }
  absl::StatusOr<int64_t> ReadAt(int64_t offset, std::span<std::byte> buffer) const override {
    if (failing) return absl::UnavailableError("the disk is away");
    absl::StatusOr<int64_t> count = inner_->ReadAt(offset, buffer);
    bytes_read += count.value_or(0);
    return count;
  }

  mutable std::atomic<int64_t> bytes_read = 0;
  std::atomic<bool> failing = false;

 private:
  std::shared_ptr<const ByteSource> inner_;
};

}  // namespace framefeed::test
