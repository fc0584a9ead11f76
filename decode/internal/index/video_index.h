#pragma once

#include <cstdint>
#include <vector>

#include "framefeed/core/data/pixel_source.h"
#include "framefeed/core/packed_rows.h"
#include "framefeed/kernels/image_view.h"

namespace framefeed::internal {

// Maps the frames that a sequential decode shows to the packets that hold them. Plain data.
struct VideoIndex {
  enum class Method { kTable, kScan, kDecode };

  struct Packet {
    int64_t position = -1;  // In the file, if known.
    int64_t seek_time = 0;  // What the demuxer seeks by. Not kept if the index is `in_place`.
    int32_t size = 0;
    int32_t frame = -1;    // The first frame that it shows, if any.
    bool leading = false;  // It follows an entry but is shown before it.

    bool operator==(const Packet&) const = default;
  };

  struct Frame {
    int64_t time = 0;  // From the first frame, strictly increasing. See time_scale for its unit.
    int64_t duration = 0;
    uint64_t hash = 0;  // Of its planes; kDecode only.
    int32_t packet = 0;
    bool lost = false;

    bool operator==(const Frame&) const = default;
  };

  // A place to start decoding, good for frames from `first_frame` on. The first is packet 0.
  struct Entry {
    int32_t packet = 0;
    int32_t first_frame = 0;
    int64_t cluster = 0;  // Where the Matroska cluster with its packet starts. 0 if unknown.

    bool operator==(const Entry&) const = default;
  };

  // A packet whose headers differ from those that were in force before it.
  struct HeaderChange {
    int32_t packet = 0;
    uint64_t headers = 0;  // As in PacketFacts.

    bool operator==(const HeaderChange&) const = default;
  };

  // FFmpeg's colour tags for the frames from `first_frame` on.
  struct ColorTags {
    int32_t first_frame = 0;
    int32_t matrix = 0;
    int32_t range = 0;
    int32_t transfer = 0;
    int32_t primaries = 0;

    bool operator==(const ColorTags&) const = default;
  };

  // Packed, a frame takes about six bytes in all.
  using Packets = PackedRows<Packet, &Packet::position, &Packet::seek_time, &Packet::size,
                             &Packet::frame, &Packet::leading>;
  using Frames =
      PackedRows<Frame, &Frame::time, &Frame::duration, &Frame::hash, &Frame::packet, &Frame::lost>;

  int64_t bytes() const {
    const size_t lists = entries.capacity() * sizeof(Entry) +
                         header_changes.capacity() * sizeof(HeaderChange) +
                         color_tags.capacity() * sizeof(ColorTags);
    return packets.bytes() + frames.bytes() + static_cast<int64_t>(lists);
  }
  bool operator==(const VideoIndex&) const = default;

  Method method = Method::kTable;
  Packets packets;  // In decoding order.
  Frames frames;
  std::vector<Entry> entries;
  // Empty if every entry brings the headers that it needs, or the container does.
  std::vector<HeaderChange> header_changes;
  // For kTable: the headers that each key packet is taken to bring, as in PacketFacts.
  uint64_t key_headers = 0;
  // For kDecode, whose hashes do not cover them. A decoder may keep tags from an earlier packet.
  std::vector<ColorTags> color_tags;
  int time_scale = 1;                // Frames count in this many parts of the stream's time base.
  int64_t origin = 0;                // The first frame's timestamp in the file.
  Size coded_size;                   // Of the first frame, as stored.
  kernels::Orientation orientation;  // What the first frame states, rather than the container.
  bool in_place = false;  // Each packet is `size` bytes at `position`, so no demuxer is needed.
  bool may_skip = true;   // Disposable packets can be left out.
  int reorder_depth = 0;  // How many frames the decoder must hold back.
  int x264_build = -1;
};

}  // namespace framefeed::internal
