#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <unordered_set>

namespace framefeed::internal {

// How much of what a loader reads its cache has room for. Not thread-safe.
class CacheCoverage {
 public:
  // `frames` were wanted of planes that were found or added.
  void NoteCovered(int64_t frames, int64_t raw_bytes, int64_t packed_bytes);
  // `frames` were wanted of an entry that would have held `raw_bytes` of planes.
  void NoteDeclined(int64_t frames, uint64_t entry, int64_t raw_bytes);

  // The share that is covered, and the size that would cover all if each of `ranks` lacks as much
  // as this process. It is given only once, and only if something was declined.
  std::optional<std::string> TakeReport(int64_t used_bytes, int ranks);

 private:
  int64_t covered_frames_ = 0;
  int64_t declined_frames_ = 0;
  double raw_bytes_ = 0;
  double packed_bytes_ = 0;
  double declined_bytes_ = 0;
  std::unordered_set<uint64_t> declined_;
  bool reported_ = false;
};

}  // namespace framefeed::internal
