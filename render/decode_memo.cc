#include "framefeed/render/decode_memo.h"

namespace framefeed::internal {

namespace {

thread_local DecodeMemo* innermost = nullptr;

}  // namespace

DecodeMemo::DecodeMemo(bool keeps)
    : outer_(std::exchange(innermost, this)),
      outermost_(outer_ ? outer_->outermost_ : this),
      keeps_(keeps || (outer_ != nullptr && outer_->keeps_)) {}

DecodeMemo::~DecodeMemo() { innermost = outer_; }

bool DecodeMemo::InUse() {
  return innermost != nullptr && (innermost->keeps_ || innermost->outermost_->bytes_ > 0);
}

bool DecodeMemo::Wants(int64_t bytes) {
  return innermost != nullptr && innermost->keeps_ &&
         innermost->outermost_->bytes_ + bytes <= kMostBytes;
}

void DecodeMemo::Keep(Key key, std::shared_ptr<const void> frame, int64_t bytes) {
  if (!Wants(bytes)) return;
  DecodeMemo& memo = *innermost->outermost_;
  if (memo.frames_.emplace(std::move(key), std::move(frame)).second) memo.bytes_ += bytes;
}

std::shared_ptr<const void> DecodeMemo::Find(const Key& key) {
  if (innermost == nullptr) return nullptr;
  const auto& frames = innermost->outermost_->frames_;
  const auto found = frames.find(key);
  return found == frames.end() ? nullptr : found->second;
}

}  // namespace framefeed::internal
