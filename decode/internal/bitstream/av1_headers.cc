#include "framefeed/decode/internal/bitstream/av1_headers.h"

#include "framefeed/decode/internal/bitstream/bit_reader.h"

namespace framefeed::internal {

// The steps follow sections 5.5.1 and 5.9.2 of the AV1 specification.
std::optional<Av1Sequence> Av1Sequence::Parse(std::span<const uint8_t> header) {
  BitReader bits(header);
  bits.Bits(4);                          // The profile, and whether it is a still.
  if (bits.Flag()) return std::nullopt;  // A still's reduced header.
  if (bits.Flag()) {                     // Timing.
    bits.Bits(64);
    if (bits.Flag()) bits.Golomb();
    if (bits.Flag()) return std::nullopt;  // A decoder model.
  }
  const bool has_delays = bits.Flag();
  if (bits.Bits(5 + 12) != 0) return std::nullopt;  // Several operating points, or layers.
  if (bits.Bits(5) > 7) bits.Flag();                // The level and its tier.
  if (has_delays && bits.Flag()) bits.Bits(4);
  const int64_t width_bits = bits.Bits(4) + 1;
  bits.Bits(width_bits + bits.Bits(4) + 1);
  if (bits.Flag()) return std::nullopt;  // Frame ids.
  bits.Bits(7);                          // Coding tools.
  const bool has_order_hints = bits.Flag();
  if (has_order_hints) bits.Bits(2);
  Av1Sequence sequence;
  if (!bits.Flag()) sequence.screen_content = bits.Flag();
  if (sequence.screen_content > 0 && !bits.Flag()) sequence.integer_vectors = bits.Flag();
  if (has_order_hints) sequence.order_hint_bits = static_cast<int>(bits.Bits(3)) + 1;
  return bits.ok() ? std::optional(sequence) : std::nullopt;
}

bool Av1Sequence::IsDisposable(std::span<const uint8_t> frame_header) const {
  BitReader bits(frame_header);
  // A new frame, predicted, shown, and not error-resilient, which could reset references.
  if (bits.Bits(5) != 0b00110) return false;
  bits.Flag();  // Whether probabilities adapt.
  const bool screen = screen_content == kPerFrame ? bits.Flag() : screen_content == 1;
  if (screen && integer_vectors == kPerFrame) bits.Flag();
  bits.Bits(1 + order_hint_bits +
            3);  // Whether it has its own size, its order and its main reference.
  return bits.Bits(8) == 0 && bits.ok();
}

}  // namespace framefeed::internal
