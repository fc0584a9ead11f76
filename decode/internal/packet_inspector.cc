#include "framefeed/decode/internal/packet_inspector.h"

#include <algorithm>
#include <charconv>
#include <string_view>
#include <utility>

#include "framefeed/decode/internal/bit_reader.h"

namespace framefeed::internal {
namespace {

using Entry = PacketFacts::Entry;

void AddHeader(Bytes unit, PacketFacts& facts) {
  facts.headers = (facts.headers * 31 + StableHash(unit)) | 1;
}

PacketFacts InspectVp8(Bytes packet) {
  return {.entry = (packet[0] & 1) == 0 ? Entry::kClosed : Entry::kNo,
          .shown_pictures = packet[0] >> 4 & 1};
}

PacketFacts InspectVp9Frame(Bytes frame) {
  BitReader bits(frame);
  if (bits.Bits(2) != 2) return {.malformed = true};
  if (bits.Bits(2) == 3) bits.Flag();  // The profile.
  if (bits.Flag()) return {.only_repeats = true};
  const bool key = !bits.Flag();
  const bool shown = bits.Flag();
  return {.entry = key ? Entry::kClosed : Entry::kNo,
          .shown_pictures = shown,
          .stores_picture = !shown};
}

// A superframe ends in a marker, the sizes of its frames and the marker again.
PacketFacts InspectVp9(Bytes packet) {
  const uint8_t marker = packet.back();
  const size_t frames = (marker & 7) + 1;
  const size_t width = (marker >> 3 & 3) + 1;
  const size_t trailer = 2 + frames * width;
  PacketFacts facts = InspectVp9Frame(packet);
  if (marker >> 5 != 6 || packet.size() < trailer || packet.last(trailer)[0] != marker)
    return facts;
  facts.only_repeats = false;
  size_t offset = 0;
  for (size_t i = 0; i + 1 < frames; ++i) {
    for (size_t byte = 0; byte < width; ++byte) {
      offset += size_t{packet.last(trailer)[1 + i * width + byte]} << (8 * byte);
    }
    if (offset >= packet.size()) return {.malformed = true};
    const PacketFacts frame = InspectVp9Frame(packet.subspan(offset));
    facts.shown_pictures += frame.shown_pictures;
    facts.stores_picture = facts.stores_picture || frame.stores_picture;
  }
  return facts;
}

PacketFacts InspectMpeg4(Bytes packet, std::vector<NalUnit>& units) {
  constexpr uint8_t kPicture = 0xB6;
  constexpr uint8_t kUserData = 0xB2;
  if (!SplitNalUnits(packet, 0, units)) return {.malformed = true};
  PacketFacts facts = {.shown_pictures = 0,
                       .irregular = std::ssize(packet) <= kMpeg4PlaceholderBytes};
  for (const NalUnit unit : units) {
    if (unit[0] == kPicture && unit.size() > 1) {
      ++facts.shown_pictures;
      facts.entry = unit[1] >> 6 == 0 ? Entry::kOpen : Entry::kNo;
      facts.disposable = unit[1] >> 6 == 2;
    } else if (unit[0] == kUserData || unit[0] >> 4 == 2) {
      AddHeader(unit, facts);
      facts.has_sequence_header = true;
    }
  }
  return facts;
}

}  // namespace

PacketInspector::PacketInspector(const AVCodecParameters& codec)
    : codec_(codec.codec_id), has_extradata_(codec.extradata_size > 0) {
  // The profile is unknown before decoding, and all but the simplest have B-frames.
  sequence_.reorders =
      codec_ == AV_CODEC_ID_MPEG4 &&
      !(codec.extradata_size > 4 && codec.extradata[3] == 0xB0 && codec.extradata[4] < 16);
  if (codec_ != AV_CODEC_ID_H264 && codec_ != AV_CODEC_ID_HEVC) return;
  const NalHeader header = ParseNalHeader(
      {codec.extradata, static_cast<size_t>(codec.extradata_size)}, codec_ == AV_CODEC_ID_HEVC);
  length_size_ = header.length_size;
  sequence_.top_temporal_layer = codec_ == AV_CODEC_ID_HEVC ? 7 : 0;
  PacketFacts unused;
  bool recovery_point = false;
  for (const NalUnit unit : header.parameter_sets) {
    codec_ == AV_CODEC_ID_HEVC ? ReadHevc(unit, unused) : ReadH264(unit, unused, recovery_point);
  }
}

PacketFacts PacketInspector::Inspect(Bytes packet) {
  if (packet.empty()) return {.malformed = true};
  units_.clear();
  switch (codec_) {
    case AV_CODEC_ID_H264:
    case AV_CODEC_ID_HEVC:
      return InspectNalUnits(packet);
    case AV_CODEC_ID_MPEG4: {
      PacketFacts facts = InspectMpeg4(packet, units_);
      // Without a header of its own, the stream's first packet tunes the decoder for the rest.
      facts.irregular = facts.irregular || !has_extradata_;
      facts.disposable = facts.disposable && !facts.irregular && facts.headers == 0;
      return facts;
    }
    case AV_CODEC_ID_VP8:
      return InspectVp8(packet);
    case AV_CODEC_ID_VP9:
      return InspectVp9(packet);
    case AV_CODEC_ID_AV1:
      return InspectAv1(packet);
    default:
      const AVCodecDescriptor* codec = avcodec_descriptor_get(codec_);
      const bool intra_only = codec != nullptr && (codec->props & AV_CODEC_PROP_INTRA_ONLY);
      return {.entry = intra_only ? Entry::kClosed : Entry::kNo, .irregular = !intra_only};
  }
}

PacketFacts PacketInspector::InspectAv1(Bytes packet) {
  constexpr int kSequenceHeader = 1;
  constexpr int kDelimiter = 2;
  constexpr int kFrameHeader = 3;
  constexpr int kFrame = 6;
  PacketFacts facts = {.shown_pictures = 0, .disposable = true};
  bool first = true;
  while (!packet.empty()) {
    const int type = packet[0] >> 3 & 15;
    size_t start = packet[0] & 4 ? 2 : 1;
    uint64_t size = 0;
    if (packet[0] & 2) {
      for (int shift = 0; shift < 56 && start < packet.size(); shift += 7) {
        size |= static_cast<uint64_t>(packet[start] & 127) << shift;
        if (packet[start++] < 128) break;
      }
    } else {
      size = packet.size() - start;
    }
    if (start > packet.size() || size > packet.size() - start) return {.malformed = true};
    const Bytes content = packet.subspan(start, size);
    if (type == kSequenceHeader) {
      av1_sequence_ = Av1Sequence::Parse(content);
      sequence_.picture_format.assign(content.begin(), content.end());
    }
    facts.disposable = facts.disposable &&
                       (type == kDelimiter ||
                        (type == kFrame && av1_sequence_ && av1_sequence_->IsDisposable(content)));
    if ((type == kFrameHeader || type == kFrame) && size > 0) {
      // The bits are show_existing_frame, two of frame_type, and show_frame.
      const int bits = packet[start] >> 4;
      // Showing a stored key frame resets the decoder's references.
      av1_stores_key_frames_ = av1_stores_key_frames_ || bits == 0b0000;
      facts.only_repeats = first && bits >= 0b1000 && !av1_stores_key_frames_;
      if (std::exchange(first, false) && bits == 0b0001) facts.entry = Entry::kClosed;
      const bool shown = (bits & 0b1001) != 0;
      facts.shown_pictures += shown;
      facts.stores_picture = facts.stores_picture || !shown;
    }
    packet = packet.subspan(start + size);
  }
  facts.irregular = facts.shown_pictures != 1;
  facts.disposable = facts.disposable && !facts.irregular;
  return facts;
}

PacketFacts PacketInspector::InspectNalUnits(Bytes packet) {
  if (!SplitNalUnits(packet, length_size_, units_)) return {.malformed = true};
  PacketFacts facts = {.shown_pictures = 0, .disposable = true};
  bool recovery_point = false;
  for (const NalUnit unit : units_) {
    codec_ == AV_CODEC_ID_HEVC ? ReadHevc(unit, facts) : ReadH264(unit, facts, recovery_point);
  }
  if (facts.entry == Entry::kOpen && codec_ == AV_CODEC_ID_H264 && !recovery_point) {
    facts.entry = Entry::kNo;
  }
  facts.disposable =
      facts.disposable && facts.shown_pictures > 0 && facts.headers == 0 && !facts.irregular;
  return facts;
}

void PacketInspector::ReadH264(NalUnit unit, PacketFacts& facts, bool& recovery_point) {
  enum { kSlice = 1, kIdrSlice = 5, kSei, kSps, kPps };
  const int type = unit[0] & 31;
  if (type >= kSlice && type <= kIdrSlice)
    facts.disposable = facts.disposable && (unit[0] & 0x60) == 0;
  if (type == kSlice || type == kIdrSlice) {
    BitReader bits(unit.subspan(1), /*escaped=*/true);
    const bool starts_picture = bits.Golomb() == 0;
    const bool intra = bits.Golomb() % 5 == 2;
    if (starts_picture && facts.shown_pictures++ == 0) {
      facts.entry = type == kIdrSlice ? Entry::kClosed : Entry::kOpen;
    }
    if (!intra && facts.entry == Entry::kOpen) facts.entry = Entry::kNo;
  }
  if (type == kSei) recovery_point = recovery_point || IsExactRecoveryPoint(unit);
  if (type == kSps || type == kPps) AddHeader(unit, facts);
  if (type == kSps) {
    sequence_ = ParseH264Sps(unit);
    facts.has_sequence_header = true;
  }
}

void PacketInspector::ReadHevc(NalUnit unit, PacketFacts& facts) {
  enum {
    kBrokenLink = 16,
    kIdr = 19,
    kCra = 21,
    kVps = 32,
    kSps,
    kPps,
    kEndOfSequence = 36,
    kEndOfStream
  };
  const int type = unit[0] >> 1 & 63;
  // Both can drop the pictures that lead the next key frame.
  if (type == kEndOfSequence || type == kEndOfStream || type == kBrokenLink) facts.irregular = true;
  if (unit.size() < 3 || (unit[0] & 1) != 0 || unit[1] >> 3 != 0) return;  // Base layer only.
  if (type <= kCra) {
    facts.shown_pictures += unit[2] >> 7;
    if (type >= kBrokenLink) facts.entry = type == kCra ? Entry::kOpen : Entry::kClosed;
    // A picture that its own temporal layer does not use may still be used by a higher one.
    facts.disposable = facts.disposable && type < kBrokenLink && type % 2 == 0 &&
                       (unit[1] & 7) - 1 == sequence_.top_temporal_layer;
  }
  if (type >= kVps && type <= kPps) AddHeader(unit, facts);
  if (type == kSps) {
    sequence_ = ParseHevcSps(unit);
    facts.has_sequence_header = true;
  }
}

int X264Build(Bytes first_packet) {
  constexpr std::string_view kMark = "x264 - core ";
  const std::string_view text(reinterpret_cast<const char*>(first_packet.data()),
                              std::min<size_t>(first_packet.size(), 4096));
  int build = -1;
  if (const size_t at = text.find(kMark); at != std::string_view::npos) {
    std::from_chars(text.data() + at + kMark.size(), text.data() + text.size(), build);
  }
  return build;
}

}  // namespace framefeed::internal
