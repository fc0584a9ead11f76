#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <vector>

#include "framefeed/decode/internal/bitstream/av1_headers.h"
#include "framefeed/decode/internal/bitstream/nal_units.h"
#include "framefeed/decode/internal/ffmpeg/ffmpeg.h"

namespace framefeed::internal {

// Up to this size, an MPEG-4 packet may be a placeholder that shows nothing.
inline constexpr int kMpeg4PlaceholderBytes = 20;

// What a packet's headers tell without decoding it.
struct PacketFacts {
  enum class Entry {
    kNo,
    kOpen,    // Decoding may start here, for pictures shown from this one on.
    kClosed,  // Nothing before it is needed again.
  };

  Entry entry = Entry::kNo;
  int shown_pictures = 1;
  bool stores_picture = false;  // One that is not shown now, for a later packet to show.
  bool only_repeats = false;    // It shows such a picture, and changes nothing in a decoder.
  bool disposable = false;      // No other packet depends on it.
  bool malformed = false;
  bool zeroed = false;         // It is malformed for certain, as it holds nothing but zeros.
  bool irregular = false;      // It may hide or add frames in a way that only decoding shows.
  bool ends_sequence = false;  // After its picture. Unless a closed entry follows, it is a splice.
  bool states_orientation = false;

  // Headers are what a decoder keeps for later packets, even through a flush: parameter sets, and
  // messages about colour.
  uint64_t headers = 0;  // A hash of those in it, or 0.
  bool has_sequence_header = false;
  bool changes_headers = false;  // They differ from those that were in force.
};

// Whether PacketInspector knows this codec's headers, and a key packet may lack them.
bool KeepsHeaders(AVCodecID codec);

// Knows H.264, HEVC, MPEG-4 Part 2, VP8, VP9, AV1 and the intra-only codecs. A packet of any other
// codec is irregular.
class PacketInspector {
 public:
  explicit PacketInspector(const AVCodecParameters& codec);

  PacketFacts Inspect(Bytes packet);
  // The same for a packet's first bytes, which must reach its picture for the facts to show one.
  // Requires a codec that KeepsHeaders.
  PacketFacts InspectStart(Bytes start);

  // How many bytes give each unit's length, or 0 if start codes part the units.
  int length_size() const { return length_size_; }

  // How much of a unit Inspect needs, by the unit's first bytes. Requires a length_size.
  enum class UnitKind {
    kSlice,   // Its first bytes suffice.
    kHeader,  // All of it counts.
    kOther,   // Only its type counts, as for a message about nothing but its encoder.
  };
  UnitKind KindOf(NalUnit start) const;

  // A hash of every change of headers so far, or 0 if the container's are still in force.
  uint64_t history() const { return history_; }

  // According to the last sequence header seen.
  const SequenceFacts& sequence() const { return sequence_; }

 private:
  enum HeaderKind { kVideoSet, kSequenceSet, kPictureSet, kMessage, kHeaderKinds };
  using HeaderHashes = std::array<uint64_t, kHeaderKinds>;

  PacketFacts InspectAv1(Bytes packet);
  PacketFacts InspectUnits(Bytes packet, bool whole);
  PacketFacts ReadUnits();
  void ReadMpeg4(NalUnit unit, PacketFacts& facts);
  void ReadSei(Bytes messages, PacketFacts& facts);
  void AddHeader(HeaderKind kind, Bytes header, PacketFacts& facts);
  void ReadH264(NalUnit unit, PacketFacts& facts, bool& recovery_point);
  void ReadHevc(NalUnit unit, PacketFacts& facts);

  AVCodecID codec_;
  int length_size_ = 0;
  SequenceFacts sequence_;
  std::optional<Av1Sequence> av1_sequence_;  // From the key frame that decoding started at.
  bool av1_stores_key_frames_ = false;
  bool has_extradata_;
  std::vector<NalUnit> units_;
  HeaderHashes in_packet_ = {};
  HeaderHashes in_force_ = {};
  uint64_t history_ = 0;
};

// The version that x264 wrote into a stream's first packet, or -1.
int X264Build(Bytes first_packet);

}  // namespace framefeed::internal
