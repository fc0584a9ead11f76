#pragma once

#include <cstdint>
#include <optional>
#include <span>

namespace framefeed::internal {

// What a sequence header says about how its frame headers begin.
struct Av1Sequence {
  static constexpr int kPerFrame = 2;

  // Nothing for a stream with layers, frame ids or a decoder model, whose frames are never skipped.
  static std::optional<Av1Sequence> Parse(std::span<const uint8_t> header);

  // Whether a frame is shown at once and replaces no reference. All that an AV1 decoder remembers
  // is kept with its references, so such a frame changes nothing.
  bool IsDisposable(std::span<const uint8_t> frame_header) const;

  int screen_content = kPerFrame;
  int integer_vectors = kPerFrame;
  int order_hint_bits = 0;
};

}  // namespace framefeed::internal
