#pragma once

#include <cstdint>
#include <deque>
#include <memory>

#include "framefeed/core/data/pixel_source.h"
#include "framefeed/decode/internal/bitstream/packet_inspector.h"
#include "framefeed/decode/internal/ffmpeg/ffmpeg.h"

namespace framefeed::internal {

// Follows a stream's packets from the first, and tells whether they can stand for its frames: each
// shows at most one, the timestamps are in the order that a decoder shows them, and each key packet
// is a clean place to start.
class PacketChecker {
 public:
  struct Verdict {
    bool trusted = false;
    bool shows_frame = true;
    bool is_entry = false;
    PacketFacts facts;
  };

  explicit PacketChecker(const AVCodecParameters& codec);

  Verdict Check(const AVPacket& packet);

  PacketInspector& inspector() { return inspector_; }
  // From the first entry's headers; zero if they do not tell.
  Size coded_size() const { return coded_size_; }
  int x264_build() const { return x264_build_; }

 private:
  struct Picture {
    int64_t order;
    int64_t timestamp;
  };

  bool FollowsInOrder(const AVPacket& packet, const PacketFacts& facts);

  PacketInspector inspector_;
  CodecContextPtr context_;
  std::unique_ptr<AVCodecParserContext, decltype(&av_parser_close)> parser_;
  int64_t packets_ = 0;
  std::deque<Picture> recent_;  // Since the last closed entry.
  int64_t latest_timestamp_ = INT64_MIN;
  int64_t anchors_ = 0;
  bool saw_entry_ = false;
  bool sequence_ended_ = false;  // With the last packet.
  std::string color_tags_;       // Of the first entry.
  Size coded_size_;
  int x264_build_ = -1;
};

}  // namespace framefeed::internal
