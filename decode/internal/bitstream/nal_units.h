#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "framefeed/decode/internal/bitstream/bit_reader.h"

// The framing and sequence headers of H.264 and HEVC.
namespace framefeed::internal {

using NalUnit = std::span<const uint8_t>;

// Appends the non-empty units of `bytes`. Each follows its length in `length_size` bytes, or a
// start code if that is 0. False if the framing is broken or ends early; what there is of the last
// unit is appended then too.
bool SplitNalUnits(std::span<const uint8_t> bytes, int length_size, std::vector<NalUnit>& units);

struct NalHeader {
  int length_size = 0;
  std::vector<NalUnit> parameter_sets;
};

// From a stream's extradata: avcC, hvcC or start codes.
NalHeader ParseNalHeader(std::span<const uint8_t> extradata, bool hevc);

struct SequenceFacts {
  bool reorders = false;  // It declares that pictures are shown in another order.
  // For MPEG-4: a decoder takes it to have no B-frames, and so shows a frame twice if it has.
  bool low_delay = false;
  bool interlaced = false;  // Pictures may be single fields.
  int top_temporal_layer = 0;
  int reference_frames = 0;  // For H.264.
  // Equal for two sequences only if their colour tags are.
  std::string color_tags;
  // Equal for two sequences if a hardware decoder of one can go on with the other, given enough
  // reference frames. Empty if that is unknown.
  std::string picture_format;
};

// From a sequence parameter set. One that cannot be read gives the most cautious answers.
SequenceFacts ParseH264Sps(NalUnit unit);
SequenceFacts ParseHevcSps(NalUnit unit);

enum class SeiMessage { kRecoveryPoint = 6, kDisplayOrientation = 47, kAlternativeTransfer = 147 };

// A reader at the start of that message. `messages` is an SEI unit without its header.
std::optional<BitReader> FindSeiMessage(std::span<const uint8_t> messages, SeiMessage wanted);

}  // namespace framefeed::internal
