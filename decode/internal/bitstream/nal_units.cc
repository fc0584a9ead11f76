#include "framefeed/decode/internal/bitstream/nal_units.h"

#include <algorithm>
#include <cstring>

namespace framefeed::internal {
namespace {

SequenceFacts Cautious() { return {.reorders = true, .interlaced = true, .top_temporal_layer = 7}; }

// Passes a field's value on, and appends it to a SequenceFacts::picture_format.
uint32_t Noted(uint32_t value, std::string& picture_format) {
  picture_format += std::to_string(value) + " ";
  return value;
}

// Takes one length-prefixed unit off the front.
bool TakeUnit(std::span<const uint8_t>& bytes, size_t length_size, std::vector<NalUnit>& units) {
  if (bytes.size() < length_size) return false;
  const size_t length = BitReader(bytes).Bits(8 * static_cast<int64_t>(length_size));
  const size_t present = std::min(length, bytes.size() - length_size);
  if (present > 0) units.push_back(bytes.subspan(length_size, present));
  bytes = bytes.subspan(length_size + present);
  return present == length;
}

void SkipScalingList(BitReader& bits, int size) {
  int64_t scale = 8;
  for (int i = 0; i < size && scale != 0; ++i) scale = (scale + bits.SignedGolomb()) & 255;
}

bool SkipHrd(BitReader& bits) {
  if (!bits.Flag()) return false;
  const uint32_t schedules = bits.Golomb() + 1;
  bits.Bits(8);
  for (uint32_t i = 0; i < schedules && bits.ok(); ++i) {
    bits.SkipGolombs(2);
    bits.Flag();
  }
  bits.Bits(20);
  return true;
}

// Reads video usability information up to max_num_reorder_frames.
bool VuiDeclaresReordering(BitReader& bits, SequenceFacts& facts) {
  const auto field = [&](int count) { return Noted(bits.Bits(count), facts.picture_format); };
  if (field(1) && field(8) == 255) field(32);  // Aspect ratio.
  if (bits.Flag()) bits.Flag();                // Overscan.
  const size_t tags_start = facts.picture_format.size();
  if (field(1) && field(5) % 2 == 1) field(24);  // Signal type and colour.
  facts.color_tags = facts.picture_format.substr(tags_start);
  if (bits.Flag()) bits.SkipGolombs(2);  // Chroma location.
  if (bits.Flag()) bits.Bits(65);        // Timing.
  const bool nal_hrd = SkipHrd(bits);
  if (SkipHrd(bits) || nal_hrd) bits.Flag();
  bits.Flag();
  if (!bits.Flag()) return false;  // Bitstream restrictions.
  bits.Flag();
  bits.SkipGolombs(4);
  return bits.Golomb() > 0;
}

}  // namespace

bool SplitNalUnits(std::span<const uint8_t> bytes, int length_size, std::vector<NalUnit>& units) {
  if (length_size > 0) {
    // Like FFmpeg, put up with a few bytes of padding.
    while (bytes.size() >= 4) {
      if (!TakeUnit(bytes, length_size, units)) return false;
    }
    return true;
  }
  if (bytes.empty()) return false;
  const uint8_t* const end = bytes.data() + bytes.size();
  const auto find_start_code = [&](const uint8_t* from) {
    const void* found = memmem(from, end - from, "\0\0\1", 3);
    return found ? static_cast<const uint8_t*>(found) : end;
  };
  const uint8_t* code = find_start_code(bytes.data());
  if (code == end) return false;
  while (code != end) {
    const uint8_t* const start = code + 3;
    code = find_start_code(start);
    const uint8_t* last = code;
    while (last > start && last[-1] == 0) --last;
    if (last > start) units.emplace_back(start, last);
  }
  return true;
}

NalHeader ParseNalHeader(std::span<const uint8_t> extradata, bool hevc) {
  NalHeader header;
  const auto take_units = [&](size_t count) {
    while (count-- > 0 && TakeUnit(extradata, 2, header.parameter_sets)) {
    }
  };
  if (!hevc && extradata.size() >= 7 && extradata[0] == 1) {
    header.length_size = (extradata[4] & 3) + 1;
    const size_t sequence_sets = extradata[5] & 31;
    extradata = extradata.subspan(6);
    take_units(sequence_sets);
    if (extradata.empty()) return header;
    const size_t picture_sets = extradata[0];
    extradata = extradata.subspan(1);
    take_units(picture_sets);
  } else if (hevc && extradata.size() >= 23 && BitReader(extradata).Bits(24) > 1) {
    header.length_size = (extradata[21] & 3) + 1;
    int arrays = extradata[22];
    extradata = extradata.subspan(23);
    while (arrays-- > 0 && extradata.size() >= 3) {
      const size_t count = BitReader(extradata.subspan(1)).Bits(16);
      extradata = extradata.subspan(3);
      take_units(count);
    }
  } else {
    SplitNalUnits(extradata, 0, header.parameter_sets);
  }
  return header;
}

SequenceFacts ParseH264Sps(NalUnit unit) {
  BitReader bits(unit.subspan(1), /*escaped=*/true);
  const uint32_t profile = bits.Bits(8);
  bits.Bits(16);
  bits.Golomb();
  SequenceFacts facts;
  const auto format_field = [&] { return Noted(bits.Golomb(), facts.picture_format); };
  if (profile == 66 || profile == 77 || profile == 88) {
    facts.picture_format = "1 0 0 ";  // What the others state for 4:2:0 with 8 bits.
  } else {
    const bool full_chroma = format_field() == 3;
    if (full_chroma) bits.Flag();
    format_field();  // The bit depths.
    format_field();
    bits.Flag();
    for (int list = 0, lists = bits.Flag() ? (full_chroma ? 12 : 8) : 0; list < lists; ++list) {
      if (bits.Flag()) SkipScalingList(bits, list < 6 ? 16 : 64);
    }
  }
  bits.Golomb();
  const uint32_t order_count_type = bits.Golomb();
  if (order_count_type == 0) bits.Golomb();
  if (order_count_type == 1) {
    bits.Flag();
    bits.SkipGolombs(2);
    bits.SkipGolombs(bits.Golomb());
  }
  facts.reference_frames = static_cast<int>(std::min(bits.Golomb(), 16U));
  bits.Flag();
  format_field();  // The width and the height.
  format_field();
  facts.interlaced = !Noted(bits.Flag(), facts.picture_format);
  bits.Bits(facts.interlaced ? 2 : 1);
  if (bits.Flag()) bits.SkipGolombs(4);  // Cropping.
  facts.reorders = bits.Flag() && VuiDeclaresReordering(bits, facts) && order_count_type != 2;
  return bits.ok() ? facts : Cautious();
}

SequenceFacts ParseHevcSps(NalUnit unit) {
  BitReader bits(unit, /*escaped=*/true);
  bits.Bits(20);
  const int top = static_cast<int>(bits.Bits(3));
  bits.Bits(1 + 96);  // The general profile, tier and level.
  int64_t sub_layer_bits = top > 0 ? 2 * (8 - top) : 0;
  for (int layer = 0; layer < top; ++layer) {
    if (bits.Flag()) sub_layer_bits += 88;
    if (bits.Flag()) sub_layer_bits += 8;
  }
  bits.Bits(sub_layer_bits);
  bits.Golomb();
  if (bits.Golomb() == 3) bits.Flag();
  bits.SkipGolombs(2);                   // Size.
  if (bits.Flag()) bits.SkipGolombs(4);  // Cropping.
  bits.SkipGolombs(3);
  if (bits.Flag()) bits.SkipGolombs(int64_t{3} * top);  // Buffering of the lower layers.
  bits.Golomb();
  const bool reorders = bits.Golomb() > 0;
  if (!bits.ok()) return Cautious();
  // FFmpeg makes a new hardware decoder after any change to the set.
  return {.reorders = reorders,
          .top_temporal_layer = top,
          .color_tags = {unit.begin(), unit.end()},
          .picture_format = {unit.begin(), unit.end()}};
}

std::optional<BitReader> FindSeiMessage(std::span<const uint8_t> messages, SeiMessage wanted) {
  BitReader bits(messages, /*escaped=*/true);
  const auto extended_byte = [&] {
    int64_t total = 0;
    for (uint32_t part = 255; part == 255 && bits.ok(); total += part) part = bits.Bits(8);
    return total;
  };
  while (bits.ok()) {
    const int64_t type = extended_byte();
    const int64_t size = extended_byte();
    if (type == static_cast<int64_t>(wanted) && bits.ok()) return bits;
    bits.SkipBytes(size);
  }
  return std::nullopt;
}

}  // namespace framefeed::internal
