#pragma once

#include <cstdint>
#include <deque>
#include <optional>
#include <string>
#include <utility>

#include "absl/status/statusor.h"
#include "framefeed/core/data/buffer_pool.h"
#include "framefeed/core/data/picture.h"
#include "framefeed/core/threads/per_process.h"

namespace framefeed::internal {

// The images that were last rendered for mosaics, so that the other mosaics that show one need not
// decode and scale it again. A key always stands for the same pixels, so the buffer changes only
// the time that a render takes. Thread-safe. No thread waits for another, so two that miss an image
// at once both render it.
class TileBuffer {
 public:
  // It keeps at most `count` images that fit `largest`, and fewer if they could exceed a gibibyte.
  TileBuffer(int count, Size largest);

  // Whether the picture is one image straight from a file, which another sample may show too.
  static bool Suits(const Picture& picture);

  // The pixels of a picture that suits, in the layout kTCHW. They must not be changed. Those of
  // another epoch are never given, as the file may have been replaced since.
  absl::StatusOr<Tensor> Render(const Picture& picture, int64_t row, int64_t epoch) const;

 private:
  struct Key {
    bool operator==(const Key&) const = default;

    int64_t row;
    int64_t epoch;
    int64_t frame;
    PixelRecipe recipe;
    std::string source;
  };
  using Entries = std::deque<std::pair<Key, Tensor>>;  // The oldest first.

  static std::optional<Tensor> Find(const Key& key, const Entries& entries);

  int64_t capacity_;
  BufferPool pool_;
  PerProcess<Entries> entries_;
};

}  // namespace framefeed::internal
