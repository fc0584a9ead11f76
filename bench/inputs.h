#pragma once

#include <cstdint>
#include <stdexcept>
#include <string>

#include "absl/status/status.h"
#include "benchmark/benchmark.h"

namespace framefeed::bench {

// Ten seconds at 30 fps, 256, 720 or 1080 pixels high, encoded with libx264's defaults. They come
// from the footage that FRAMEFEED_BENCH_FOOTAGE names, or else from a test pattern, and are kept in
// the user's cache folder.
std::string InputVideo(int64_t height);

// A folder with `count` links to InputVideo(height).
std::string InputFolder(int64_t height, int count);

// A frame of the 720p video as a 500x375 image, in the format that `extension` names.
std::string InputImage(const std::string& extension);

// A folder in the layout of Vos, whose one video has `count` such frames, each with a mask.
std::string InputFrames(int count);

inline void Check(const absl::Status& status) {
  if (!status.ok()) throw std::runtime_error(status.ToString());
}

// Reports items/s and bytes/s, given what one iteration makes.
inline void Report(benchmark::State& state, int64_t items, int64_t bytes) {
  state.SetItemsProcessed(state.iterations() * items);
  state.SetBytesProcessed(state.iterations() * bytes);
}

}  // namespace framefeed::bench
