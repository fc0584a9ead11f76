#include <algorithm>
#include <utility>
#include <vector>

#include "framefeed/core/status.h"
#include "framefeed/decode/internal/decoder.h"
#include "framefeed/decode/internal/index_builder.h"
#include "framefeed/decode/internal/packet_inspector.h"
#include "framefeed/decode/internal/packet_log.h"

namespace framefeed::internal {
namespace {

class SequentialDecode {
 public:
  SequentialDecode(Demuxer& demuxer, Decoder decoder)
      : demuxer_(demuxer),
        decoder_(std::move(decoder)),
        inspector_(*demuxer.stream().codecpar),
        log_(demuxer, VideoIndex::Method::kDecode) {}

  absl::StatusOr<VideoIndex> Run() && {
    for (const PacketPtr packet(av_packet_alloc());;) {
      FF_ASSIGN_OR_RETURN(const bool more, demuxer_.Read(*packet));
      if (!more) break;
      FF_RETURN_IF_ERROR(Decode(*packet));
    }
    if (notes_.empty()) return DataLoss("its video stream has no packets");
    decoder_.Drain();
    CollectFrames();
    if (log_.index.frames.empty()) return DataLoss("none of its frames can be decoded");
    MarkLostFrames();
    log_.Finish();
    log_.index.follows_repeats = true;
    return std::move(log_.index);
  }

 private:
  struct Note {
    bool promises_frame = false;  // If it gives none near damage, that frame is lost.
    bool key = false;
    bool damaged = false;
    bool gave_frame = false;
  };

  absl::Status Decode(AVPacket& packet) {
    const auto number = static_cast<int32_t>(notes_.size());
    FF_RETURN_IF_ERROR(log_.Add(packet));
    const PacketFacts facts = inspector_.Inspect(BytesOf(packet));
    if (facts.shown_pictures > 1 || facts.irregular) log_.index.may_skip = false;
    if (number == 0 && demuxer_.stream().codecpar->codec_id == AV_CODEC_ID_H264) {
      log_.index.x264_build = X264Build(BytesOf(packet));
    }
    const bool key = (packet.flags & AV_PKT_FLAG_KEY) != 0;
    if (key && !first_key_time_) first_key_time_ = packet.pts;
    // A stream that was cut begins with packets that were never meant to decode.
    const bool before_start =
        !first_key_time_ || (packet.pts != AV_NOPTS_VALUE && packet.pts < *first_key_time_);
    const bool placeholder = facts.irregular && packet.size <= kMpeg4PlaceholderBytes;
    const bool promises_frame = !before_start && !placeholder && facts.shown_pictures > 0;
    packet.flags &= ~AV_PKT_FLAG_DISCARD;
    const bool accepted = decoder_.Send(packet, number);
    notes_.push_back(
        {.promises_frame = promises_frame, .key = key, .damaged = promises_frame && !accepted});
    CollectFrames();
    return absl::OkStatus();
  }

  void CollectFrames() {
    for (int errors = 0; errors < 64;) {
      const Decoder::Output output = decoder_.Receive(*frame_);
      if (output == Decoder::Output::kError) {
        notes_.back().damaged = notes_.back().promises_frame;
        ++errors;
        continue;
      }
      if (output != Decoder::Output::kFrame) return;
      const int32_t tagged = Decoder::PacketOf(*frame_);
      const int32_t packet = tagged >= 0 ? tagged : static_cast<int32_t>(notes_.size()) - 1;
      notes_[packet].gave_frame = true;
      notes_[packet].damaged = notes_[packet].damaged || Decoder::IsDamaged(*frame_);
      if (!log_.rows[packet].shown) continue;
      if (log_.index.frames.empty()) log_.index.coded_size = {frame_->height, frame_->width};
      log_.index.frames.push_back({.time = frame_->best_effort_timestamp,
                                   .duration = frame_->duration,
                                   .hash = HashPlanes(*frame_),
                                   .packet = packet});
    }
  }

  // From a damaged packet to the next key packet, frames are lost, and so are those that lead it.
  // One that never came out still gets its place.
  void MarkLostFrames() {
    std::vector<VideoIndex::Frame>& frames = log_.index.frames;
    std::vector<bool> tainted(notes_.size());
    std::vector<VideoIndex::Frame> missing;
    for (int32_t i = 0; i < std::ssize(notes_); ++i) {
      tainted[i] = notes_[i].damaged || (i > 0 && tainted[i - 1] && !notes_[i].key);
      if (tainted[i] && notes_[i].promises_frame && !notes_[i].gave_frame && log_.rows[i].shown) {
        missing.push_back({.time = AV_NOPTS_VALUE, .packet = i, .lost = true});
      }
    }
    std::vector<VideoIndex::Frame> merged;
    auto gap = missing.begin();
    bool awaiting_key = false;
    for (VideoIndex::Frame frame : frames) {
      // All frames from here to the next key frame are lost, so their order does not matter.
      while (gap != missing.end() && gap->packet < frame.packet) merged.push_back(*gap++);
      if (!merged.empty() && merged.back().lost) awaiting_key = true;
      if (notes_[frame.packet].key) awaiting_key = false;
      frame.lost = tainted[frame.packet] || awaiting_key;
      merged.push_back(frame);
    }
    merged.insert(merged.end(), gap, missing.end());
    frames = std::move(merged);
  }

  Demuxer& demuxer_;
  Decoder decoder_;
  PacketInspector inspector_;
  PacketLog log_;
  FramePtr frame_{av_frame_alloc()};
  std::vector<Note> notes_;
  std::optional<int64_t> first_key_time_;
};

}  // namespace

absl::StatusOr<VideoIndex> IndexFromDecode(Demuxer& demuxer) {
  FF_RETURN_IF_ERROR(demuxer.Rewind());
  FF_RETURN_IF_ERROR(demuxer.Probe());
  const AVStream& stream = demuxer.stream();
  // One thread, so that each error is reported with its own packet.
  FF_ASSIGN_OR_RETURN(Decoder decoder, Decoder::Open(*stream.codecpar, stream.time_base, 1));
  return SequentialDecode(demuxer, std::move(decoder)).Run();
}

}  // namespace framefeed::internal
