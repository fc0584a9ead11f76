#pragma once

#include <cstdint>
#include <vector>

#include "framefeed/core/data/pixel_source.h"

namespace framefeed::internal {

// Maps the frames that a sequential decode shows to the packets that hold them. Plain data.
struct VideoIndex {
  enum class Method { kTable, kScan, kDecode };

  struct Packet {
    int64_t position = -1;  // In the file, if known.
    int64_t seek_time = 0;  // What the demuxer seeks by.
    int32_t size = 0;
    int32_t frame = -1;    // The first frame that it shows, if any.
    bool leading = false;  // It follows an entry but is shown before it.

    bool operator==(const Packet&) const = default;
  };

  struct Frame {
    int64_t time = 0;  // From the first frame, strictly increasing, in the stream's time base.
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

    bool operator==(const Entry&) const = default;
  };

  bool operator==(const VideoIndex&) const = default;

  Method method = Method::kTable;
  std::vector<Packet> packets;  // In decoding order.
  std::vector<Frame> frames;
  std::vector<Entry> entries;
  int64_t origin = 0;     // The first frame's timestamp in the file.
  Size coded_size;        // Of the first frame, as stored.
  bool in_place = false;  // Each packet is `size` bytes at `position`, so no demuxer is needed.
  bool may_skip = true;   // Disposable packets can be left out.
  int reorder_depth = 0;  // How many frames the decoder must hold back.
  int x264_build = -1;
  // Under kDecode, a frame that is shown again has the packet that does so. In some saved indexes
  // of VP9 it has the one that first held it, and those are of no use.
  bool follows_repeats = false;
};

}  // namespace framefeed::internal
