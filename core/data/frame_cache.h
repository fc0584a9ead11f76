#pragma once

#include <cstdint>
#include <map>
#include <memory>
#include <string>
#include <utility>

#include "framefeed/core/threads/per_process.h"

namespace framefeed {

// Decoded frames, kept so that a later render need not decode them again. A step that needs pixels
// at once renders its picture alone, and the sample's other views and repeats then find its frames
// here. A key always stands for the same pixels, so a cache changes only the time that a render
// takes. A full cache declines new frames. Thread-safe.
class FrameCache {
 public:
  static constexpr int64_t kDefaultCapacity = 256 << 20;

  // A source's identity, and the number that the source gives the frame.
  using Key = std::pair<std::string, int64_t>;
  // Only the sources of a key's identity know its type.
  using Frame = std::shared_ptr<const void>;

  explicit FrameCache(int64_t capacity_bytes = kDefaultCapacity) : capacity_(capacity_bytes) {}

  bool empty() const { return contents_.Lock()->frames.empty(); }
  bool HasRoomFor(int64_t bytes) const { return contents_.Lock()->bytes + bytes <= capacity_; }
  // Null if the frame is not kept.
  Frame Find(const Key& key) const;
  // A frame that is kept already is replaced by this one, which must be as large.
  void Insert(Key key, Frame frame, int64_t bytes);

 private:
  struct Contents {
    std::map<Key, Frame> frames;
    int64_t bytes = 0;
  };

  int64_t capacity_;
  PerProcess<Contents> contents_;
};

}  // namespace framefeed
