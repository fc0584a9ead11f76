#pragma once

#include <cstdint>
#include <map>
#include <memory>
#include <string>
#include <utility>

namespace framefeed::internal {

// A step that needs pixels at once, such as a Python function, renders its picture alone. A memo
// keeps the frames decoded for that, so that the other views and repeats of the sample need not
// decode them again. It serves its own thread while it lives, and one inside another shares that
// one's frames.
class DecodeMemo {
 public:
  static constexpr int64_t kMostBytes = 256 << 20;
  using Key = std::pair<std::string, int64_t>;  // A source's identity, and a frame.

  // Without `keeps` it only holds what inner memos keep.
  explicit DecodeMemo(bool keeps);
  DecodeMemo(const DecodeMemo&) = delete;
  DecodeMemo& operator=(const DecodeMemo&) = delete;
  ~DecodeMemo();

  // Whether Find or Keep could do anything on this thread.
  static bool InUse();
  // Whether Keep would take a frame of this size.
  static bool Wants(int64_t bytes);
  static void Keep(Key key, std::shared_ptr<const void> frame, int64_t bytes);
  // Null if it is not kept.
  static std::shared_ptr<const void> Find(const Key& key);

 private:
  DecodeMemo* outer_;
  DecodeMemo* outermost_;  // It has the frames.
  bool keeps_;
  std::map<Key, std::shared_ptr<const void>> frames_;
  int64_t bytes_ = 0;
};

}  // namespace framefeed::internal
