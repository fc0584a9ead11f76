#include "framefeed/decode/internal/bitstream/packet_inspector.h"

#include <algorithm>
#include <charconv>
#include <string_view>
#include <utility>

#include "framefeed/core/precondition.h"
#include "framefeed/decode/internal/bitstream/bit_reader.h"

namespace framefeed::internal {
namespace {

using Entry = PacketFacts::Entry;

// The types of NAL units.
constexpr int kH264Slice = 1;
constexpr int kH264IdrSlice = 5;
constexpr int kH264Sei = 6;
constexpr int kH264Sps = 7;
constexpr int kH264Pps = 8;
constexpr int kHevcBrokenLink = 16;
constexpr int kHevcCra = 21;
constexpr int kHevcVps = 32;
constexpr int kHevcSps = 33;
constexpr int kHevcPps = 34;
constexpr int kHevcEndOfSequence = 36;
constexpr int kHevcEndOfStream = 37;
constexpr int kHevcSei = 39;

// Fewer zeros than this may be a packet that says "no change".
constexpr size_t kShortestZeroedPacket = 4;

// The result is never 0, which stands for nothing.
uint64_t Combined(uint64_t hash, uint64_t next) { return (hash * 31 + next) | 1; }

bool IsIntraOnly(AVCodecID id) {
  const AVCodecDescriptor* codec = avcodec_descriptor_get(id);
  return codec != nullptr && (codec->props & AV_CODEC_PROP_INTRA_ONLY);
}

// Black may be all zeros in raw video, which is among the intra-only codecs.
bool IsZeroed(Bytes packet, AVCodecID codec) {
  const auto is_zero = [](uint8_t byte) { return byte == 0; };
  const bool may_be_short = codec == AV_CODEC_ID_AV1 || codec == AV_CODEC_ID_VP9;
  return (may_be_short || packet.size() >= kShortestZeroedPacket) &&
         std::ranges::all_of(packet, is_zero) && !IsIntraOnly(codec);
}

// Whether FFmpeg takes an MPEG-4 object layer to have no B-frames. Where the header does not say,
// it guesses so for the simple and the advanced simple type.
bool HasLowDelay(NalUnit object_layer) {
  constexpr int kSimple = 1;
  constexpr int kAdvancedSimple = 17;
  constexpr int kStatedAspect = 15;
  BitReader bits(object_layer.subspan(1));
  bits.Flag();
  const uint32_t type = bits.Bits(8);
  if (bits.Flag()) bits.Bits(7);  // The version and the priority.
  if (bits.Bits(4) == kStatedAspect) bits.Bits(16);
  if (!bits.Flag()) return type == kSimple || type == kAdvancedSimple;
  bits.Bits(2);  // The chroma format.
  return bits.Flag();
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

}  // namespace

bool KeepsHeaders(AVCodecID codec) {
  return codec == AV_CODEC_ID_H264 || codec == AV_CODEC_ID_HEVC || codec == AV_CODEC_ID_MPEG4;
}

PacketInspector::PacketInspector(const AVCodecParameters& codec)
    : codec_(codec.codec_id), has_extradata_(codec.extradata_size > 0) {
  if (!KeepsHeaders(codec_)) return;
  const Bytes extradata = {codec.extradata, static_cast<size_t>(codec.extradata_size)};
  if (codec_ == AV_CODEC_ID_MPEG4) {
    // The profile is unknown before decoding, and all but the simplest have B-frames.
    sequence_.reorders = !(extradata.size() > 4 && extradata[3] == 0xB0 && extradata[4] < 16);
    SplitNalUnits(extradata, 0, units_);
  } else {
    NalHeader header = ParseNalHeader(extradata, codec_ == AV_CODEC_ID_HEVC);
    length_size_ = header.length_size;
    sequence_.top_temporal_layer = codec_ == AV_CODEC_ID_HEVC ? 7 : 0;
    units_ = std::move(header.parameter_sets);
  }
  ReadUnits();
  history_ = 0;
}

PacketFacts PacketInspector::Inspect(Bytes packet) {
  if (packet.empty()) return {.malformed = true};
  if (IsZeroed(packet, codec_)) return {.malformed = true, .zeroed = true};
  if (KeepsHeaders(codec_)) return InspectUnits(packet, /*whole=*/true);
  switch (codec_) {
    case AV_CODEC_ID_VP8:
      return InspectVp8(packet);
    case AV_CODEC_ID_VP9:
      return InspectVp9(packet);
    case AV_CODEC_ID_AV1:
      return InspectAv1(packet);
    default:
      const bool intra_only = IsIntraOnly(codec_);
      return {.entry = intra_only ? Entry::kClosed : Entry::kNo, .irregular = !intra_only};
  }
}

PacketFacts PacketInspector::InspectStart(Bytes start) {
  FF_REQUIRE(KeepsHeaders(codec_));
  return InspectUnits(start, /*whole=*/false);
}

PacketInspector::UnitKind PacketInspector::KindOf(NalUnit start) const {
  FF_REQUIRE(length_size_ > 0 && !start.empty());
  constexpr int kUserData = 5;
  const bool hevc = codec_ == AV_CODEC_ID_HEVC;
  const int type = hevc ? start[0] >> 1 & 63 : start[0] & 31;
  if (type < (hevc ? kHevcVps : kH264Sei)) return UnitKind::kSlice;
  if (type == (hevc ? kHevcSei : kH264Sei)) {
    const size_t message = hevc ? 2 : 1;
    const bool is_note = start.size() > message && start[message] == kUserData;
    return is_note ? UnitKind::kOther : UnitKind::kHeader;
  }
  return type <= (hevc ? kHevcPps : kH264Pps) ? UnitKind::kHeader : UnitKind::kOther;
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

PacketFacts PacketInspector::InspectUnits(Bytes packet, bool whole) {
  units_.clear();
  if (!SplitNalUnits(packet, length_size_, units_) && whole) return {.malformed = true};
  PacketFacts facts = ReadUnits();
  if (codec_ == AV_CODEC_ID_MPEG4) {
    // Without a header of its own, the stream's first packet tunes the decoder for the rest.
    facts.irregular =
        facts.irregular || std::ssize(packet) <= kMpeg4PlaceholderBytes || !has_extradata_;
  }
  facts.disposable = facts.disposable && facts.shown_pictures > 0 && facts.headers == 0 &&
                     !facts.irregular && !facts.ends_sequence;
  return facts;
}

PacketFacts PacketInspector::ReadUnits() {
  PacketFacts facts = {.shown_pictures = 0, .disposable = true};
  bool recovery_point = false;
  in_packet_ = {};
  for (const NalUnit unit : units_) {
    if (codec_ == AV_CODEC_ID_H264) ReadH264(unit, facts, recovery_point);
    if (codec_ == AV_CODEC_ID_HEVC) ReadHevc(unit, facts);
    if (codec_ == AV_CODEC_ID_MPEG4) ReadMpeg4(unit, facts);
  }
  if (facts.entry == Entry::kOpen && codec_ == AV_CODEC_ID_H264 && !recovery_point) {
    facts.entry = Entry::kNo;
  }
  // Each kind counts apart, as some encoders repeat only the picture's set with every packet.
  for (int kind = 0; kind < kHeaderKinds; ++kind) {
    if (in_packet_[kind] == 0 || in_packet_[kind] == in_force_[kind]) continue;
    in_force_[kind] = in_packet_[kind];
    facts.changes_headers = true;
  }
  if (facts.changes_headers) history_ = Combined(history_, facts.headers);
  return facts;
}

void PacketInspector::AddHeader(HeaderKind kind, Bytes header, PacketFacts& facts) {
  const uint64_t hash = StableHash(header);
  in_packet_[kind] = Combined(in_packet_[kind], hash);
  facts.headers = Combined(facts.headers, hash);
  facts.has_sequence_header = facts.has_sequence_header || kind == kSequenceSet;
}

void PacketInspector::ReadSei(Bytes messages, PacketFacts& facts) {
  if (FindSeiMessage(messages, SeiMessage::kDisplayOrientation)) facts.states_orientation = true;
  if (auto message = FindSeiMessage(messages, SeiMessage::kAlternativeTransfer)) {
    const auto transfer = static_cast<uint8_t>(message->Bits(8));
    AddHeader(kMessage, {&transfer, 1}, facts);
  }
}

void PacketInspector::ReadMpeg4(NalUnit unit, PacketFacts& facts) {
  enum { kUserData = 0xB2, kVisualObject = 0xB5, kPicture };
  const bool is_object_layer = unit[0] >> 4 == 2;
  if (is_object_layer) {
    AddHeader(kSequenceSet, unit, facts);
    sequence_.low_delay = HasLowDelay(unit);
  }
  if (unit[0] == kVisualObject) AddHeader(kVideoSet, unit, facts);
  if (unit[0] == kUserData) AddHeader(kMessage, unit, facts);
  if (unit[0] == kPicture && unit.size() > 1) {
    ++facts.shown_pictures;
    facts.entry = unit[1] >> 6 == 0 ? Entry::kOpen : Entry::kNo;
    const bool bidirectional = unit[1] >> 6 == 2;
    facts.disposable = bidirectional;
    if (bidirectional && sequence_.low_delay) facts.irregular = true;
  }
}

void PacketInspector::ReadH264(NalUnit unit, PacketFacts& facts, bool& recovery_point) {
  const int type = unit[0] & 31;
  if (type >= kH264Slice && type <= kH264IdrSlice)
    facts.disposable = facts.disposable && (unit[0] & 0x60) == 0;
  if (type == kH264Slice || type == kH264IdrSlice) {
    BitReader bits(unit.subspan(1), /*escaped=*/true);
    const bool starts_picture = bits.Golomb() == 0;
    const bool intra = bits.Golomb() % 5 == 2;
    if (starts_picture && facts.shown_pictures++ == 0) {
      facts.entry = type == kH264IdrSlice ? Entry::kClosed : Entry::kOpen;
    }
    if (!intra && facts.entry == Entry::kOpen) facts.entry = Entry::kNo;
  }
  if (type == kH264Sei) {
    ReadSei(unit.subspan(1), facts);
    // Its first fields are the count of frames until the pictures are right, and whether exactly.
    auto recovery = FindSeiMessage(unit.subspan(1), SeiMessage::kRecoveryPoint);
    if (recovery && recovery->Golomb() == 0 && recovery->Flag()) recovery_point = true;
  }
  if (type == kH264Pps) AddHeader(kPictureSet, unit, facts);
  if (type == kH264Sps) {
    AddHeader(kSequenceSet, unit, facts);
    sequence_ = ParseH264Sps(unit);
  }
}

void PacketInspector::ReadHevc(NalUnit unit, PacketFacts& facts) {
  const int type = unit[0] >> 1 & 63;
  // Both can drop the pictures that lead an open entry, and those that still wait before it.
  if (type == kHevcEndOfSequence || type == kHevcEndOfStream)
    (facts.shown_pictures > 0 ? facts.ends_sequence : facts.irregular) = true;
  if (type == kHevcBrokenLink) facts.irregular = true;
  if (unit.size() < 3 || (unit[0] & 1) != 0 || unit[1] >> 3 != 0) return;  // Base layer only.
  if (type <= kHevcCra) {
    facts.shown_pictures += unit[2] >> 7;
    if (type >= kHevcBrokenLink) facts.entry = type == kHevcCra ? Entry::kOpen : Entry::kClosed;
    // A picture that its own temporal layer does not use may still be used by a higher one.
    facts.disposable = facts.disposable && type < kHevcBrokenLink && type % 2 == 0 &&
                       (unit[1] & 7) - 1 == sequence_.top_temporal_layer;
  }
  if (type == kHevcSei) ReadSei(unit.subspan(2), facts);
  if (type == kHevcVps) AddHeader(kVideoSet, unit, facts);
  if (type == kHevcPps) AddHeader(kPictureSet, unit, facts);
  if (type == kHevcSps) {
    AddHeader(kSequenceSet, unit, facts);
    sequence_ = ParseHevcSps(unit);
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
