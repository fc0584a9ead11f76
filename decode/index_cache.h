#pragma once

#include <cstdint>
#include <memory>
#include <string>

#include "absl/status/statusor.h"
#include "framefeed/io/byte_source.h"

namespace framefeed {

namespace internal {
class Demuxer;
struct VideoFile;
}  // namespace internal

// Remembers the indexes of videos, so that each slow scan is paid once. An index is rebuilt when
// its video changed or its saved copy is damaged. Safe to share between threads and processes.
class IndexCache {
 public:
  // Keeps up to `memory_bytes` of indexes in memory, and all of them in `folder` unless that is
  // empty. The folder is created when first written to.
  explicit IndexCache(std::string folder, int64_t memory_bytes = 256 << 20);
  ~IndexCache();

  // The first failure to save an index. It prints a warning, and does not stop the reading.
  absl::Status write_status() const;

 private:
  friend class VideoReader;
  struct State;

  // Sets `demuxer` if it had to open one.
  absl::StatusOr<std::shared_ptr<const internal::VideoFile>> Describe(
      const std::shared_ptr<const ByteSource>& source, int stream, bool by_decoding,
      std::unique_ptr<internal::Demuxer>& demuxer) const;

  std::string folder_;
  int64_t memory_bytes_;
  std::unique_ptr<State> state_;
};

}  // namespace framefeed
