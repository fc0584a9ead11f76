#include "framefeed/core/data/frame_cache.h"

namespace framefeed {

FrameCache::Frame FrameCache::Find(const Key& key) const {
  const auto contents = contents_.Lock();
  const auto found = contents->frames.find(key);
  return found == contents->frames.end() ? nullptr : found->second;
}

void FrameCache::Insert(Key key, Frame frame, int64_t bytes) {
  const auto contents = contents_.Lock();
  if (const auto found = contents->frames.find(key); found != contents->frames.end()) {
    found->second = std::move(frame);
  } else if (contents->bytes + bytes <= capacity_) {
    contents->frames.emplace(std::move(key), std::move(frame));
    contents->bytes += bytes;
  }
}

}  // namespace framefeed
