#pragma once

#include <cstdint>
#include <span>
#include <string>
#include <vector>

// The framing and sequence headers of H.264 and HEVC.
namespace framefeed::internal {

using NalUnit = std::span<const uint8_t>;

// Appends the non-empty units of `bytes`. Each follows its length in `length_size` bytes, or a
// start code if that is 0. False if the framing is broken.
bool SplitNalUnits(std::span<const uint8_t> bytes, int length_size, std::vector<NalUnit>& units);

struct NalHeader {
  int length_size = 0;
  std::vector<NalUnit> parameter_sets;
};

// From a stream's extradata: avcC, hvcC or start codes.
NalHeader ParseNalHeader(std::span<const uint8_t> extradata, bool hevc);

struct SequenceFacts {
  bool reorders = false;    // It declares that pictures are shown in another order.
  bool interlaced = false;  // Pictures may be single fields.
  int top_temporal_layer = 0;
  int reference_frames = 0;  // For H.264.
  // Equal for two sequences if a hardware decoder of one can go on with the other, given enough
  // reference frames. Empty if that is unknown.
  std::string picture_format;
};

// From a sequence parameter set. One that cannot be read gives the most cautious answers.
SequenceFacts ParseH264Sps(NalUnit unit);
SequenceFacts ParseHevcSps(NalUnit unit);

// Whether an H.264 SEI unit promises exact pictures from this one on.
bool IsExactRecoveryPoint(NalUnit sei);

}  // namespace framefeed::internal
