#include <algorithm>
#include <functional>
#include <ranges>
#include <set>
#include <utility>
#include <vector>

#include "framefeed/core/status.h"
#include "framefeed/decode/internal/bitstream/packet_inspector.h"
#include "framefeed/decode/internal/ffmpeg/decoder.h"
#include "framefeed/decode/internal/ffmpeg/video_stream.h"
#include "framefeed/decode/internal/index/index_builder.h"
#include "framefeed/decode/internal/index/packet_log.h"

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
    for (const PacketPtr packet = NewPacket();;) {
      FF_ASSIGN_OR_RETURN(const bool more, demuxer_.Read(*packet));
      if (!more) break;
      FF_RETURN_IF_ERROR(Decode(*packet));
    }
    if (notes_.empty()) return DataLoss("its video stream has no packets");
    decoder_.Drain();
    CollectFrames();
    if (log_.frames.empty()) return DataLoss("none of its frames can be decoded");
    MarkLostFrames();
    if (demuxer_.is_bare() && !HasOwnClock()) ForgetTimes();
    NoteColorTags();
    return std::move(log_).Finish();
  }

 private:
  struct Note {
    bool promises_frame = false;  // If it gives none near damage, that frame is lost.
    bool key = false;
    bool damaged = false;
    bool gave_frame = false;
    bool leads = false;        // It is shown before the key packet that precedes it.
    size_t frames_before = 0;  // How many had come out when it was sent.
    VideoIndex::ColorTags tags;
  };

  absl::Status Decode(AVPacket& packet) {
    const auto number = static_cast<int32_t>(notes_.size());
    FF_RETURN_IF_ERROR(log_.Add(packet));
    const PacketFacts facts = inspector_.Inspect(BytesOf(packet));
    log_.NoteHeaders(number, facts);
    if (facts.shown_pictures > 1 || facts.irregular) log_.index.may_skip = false;
    if (number == 0 && demuxer_.stream().codecpar->codec_id == AV_CODEC_ID_H264) {
      log_.index.x264_build = X264Build(BytesOf(packet));
    }
    const bool key = (packet.flags & AV_PKT_FLAG_KEY) != 0;
    const bool was_key = key || (number == 0 && facts.zeroed);
    if (was_key && !first_key_time_) first_key_time_ = packet.pts;
    if (key) last_key_time_ = packet.pts;
    // A stream that was cut begins with packets that were never meant to decode.
    const bool before_start =
        !first_key_time_ || (packet.pts != AV_NOPTS_VALUE && packet.pts < *first_key_time_);
    const bool placeholder = facts.irregular && packet.size <= kMpeg4PlaceholderBytes;
    const bool promises_frame = !before_start && !placeholder && facts.shown_pictures > 0;
    packet.flags &= ~AV_PKT_FLAG_DISCARD;
    const bool accepted = !facts.zeroed && decoder_.Send(packet, number);
    notes_.push_back({.promises_frame = promises_frame,
                      .key = key,
                      .damaged = promises_frame && !accepted,
                      .leads = packet.pts != AV_NOPTS_VALUE && packet.pts < last_key_time_,
                      .frames_before = log_.frames.size()});
    CollectFrames();
    // An edit list may send a packet again while the decoder still has its picture. The decoder
    // then refuses it, and nothing is lost.
    if (decoded_positions_.contains(packet.pos)) {
      notes_.back().damaged = false;
    } else if (demuxer_.has_table() && promises_frame && !notes_.back().damaged) {
      decoded_positions_.insert(packet.pos);
    }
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
      notes_[packet].tags = {.matrix = frame_->colorspace,
                             .range = frame_->color_range,
                             .transfer = frame_->color_trc,
                             .primaries = frame_->color_primaries};
      if (log_.index.orientation == kernels::Orientation() && log_.frames.empty())
        log_.index.orientation = OrientationOf(*frame_);
      if (!log_.rows[packet].shown) continue;
      if (log_.frames.empty()) log_.index.coded_size = {frame_->height, frame_->width};
      log_.frames.push_back({.time = frame_->best_effort_timestamp,
                             .duration = DurationOf(*frame_),
                             .hash = HashPlanes(*frame_),
                             .packet = packet});
    }
  }

  // For a bare stream FFmpeg's packets may last a tick each, so the codec's rate counts, or else
  // the rate that FFmpeg assumes.
  int64_t DurationOf(const AVFrame& frame) const {
    if (!demuxer_.is_bare()) return frame.duration;
    constexpr double kHighestRate = 1000;
    const AVStream& stream = demuxer_.stream();
    for (const AVRational rate : {decoder_.context().framerate, stream.avg_frame_rate}) {
      if (rate.num > 0 && rate.den > 0 && av_q2d(rate) < kHighestRate) {
        const AVRational field = av_div_q({1, 2}, rate);
        return av_rescale_q(2 + frame.repeat_pict, field, stream.time_base);
      }
    }
    return frame.duration;
  }

  // Of bare streams, only MPEG-4 stamps its pictures. A frame that is shown twice spoils the order.
  bool HasOwnClock() const {
    if (demuxer_.stream().codecpar->codec_id != AV_CODEC_ID_MPEG4) return false;
    const auto is_stamped = [](int64_t time) { return time != AV_NOPTS_VALUE; };
    auto times = log_.frames | std::views::transform(&VideoIndex::Frame::time) |
                 std::views::filter(is_stamped);
    return std::ranges::adjacent_find(times, std::greater_equal()) == times.end();
  }

  // Each frame then follows the one before it.
  void ForgetTimes() {
    for (VideoIndex::Frame& frame : log_.frames) frame.time = AV_NOPTS_VALUE;
  }

  // From a damaged packet to the next key packet, frames are lost, and so are those that lead it.
  void MarkLostFrames() {
    std::vector<bool> tainted(notes_.size());
    std::vector<int32_t> missing;
    bool references_lost = false;
    bool leading_lost = false;
    for (int32_t i = 0; i < std::ssize(notes_); ++i) {
      const Note& note = notes_[i];
      if (note.key) leading_lost = std::exchange(references_lost, false);
      // Only leading pictures refer to leading pictures.
      if (note.damaged) (note.leads ? leading_lost : references_lost) = true;
      tainted[i] = references_lost || (note.leads && leading_lost);
      if (tainted[i] && note.promises_frame && !note.gave_frame && log_.rows[i].shown)
        missing.push_back(i);
    }
    for (VideoIndex::Frame& frame : log_.frames) frame.lost = tainted[frame.packet];
    if (log_.HasSeveralEdits()) {
      // FFmpeg does not show a frame that a jump between edits has robbed of its references. The
      // hidden frames' times go back, which misleads a decoder's own guess at the others'.
      if (HasTimesInOrder()) TakeTimesFromPackets();
    } else if (!missing.empty() && HasTimesInOrder()) {
      PlaceByTime(missing);
    } else {
      PlaceByArrival(missing);
    }
  }

  bool HasTimesInOrder() const {
    int64_t last = AV_NOPTS_VALUE;
    for (const VideoIndex::Frame& frame : log_.frames) {
      const int64_t time = log_.rows[frame.packet].pts;
      if (!frame.lost && std::exchange(last, time) >= time) return false;
    }
    return std::ranges::count(log_.rows, AV_NOPTS_VALUE, &PacketLog::Row::pts) == 0;
  }

  void TakeTimesFromPackets() {
    for (VideoIndex::Frame& frame : log_.frames) frame.time = log_.rows[frame.packet].pts;
  }

  // These two give a place to each packet whose frame never came out.
  void PlaceByTime(const std::vector<int32_t>& missing) {
    std::vector<VideoIndex::Frame>& frames = log_.frames;
    for (const int32_t packet : missing) frames.push_back({.packet = packet, .lost = true});
    TakeTimesFromPackets();
    std::ranges::stable_sort(frames, {}, &VideoIndex::Frame::time);
  }

  // Frames that a decoder still held when it met the damage may belong before the gap or after it,
  // so all up to the next key frame are lost.
  void PlaceByArrival(const std::vector<int32_t>& missing) {
    std::vector<VideoIndex::Frame> merged;
    auto gap = missing.begin();
    std::optional<int32_t> awaiting_key_after;
    const auto add_gaps = [&](size_t arrived) {
      for (; gap != missing.end() && notes_[*gap].frames_before <= arrived; ++gap) {
        merged.push_back({.time = AV_NOPTS_VALUE, .packet = *gap, .lost = true});
        if (notes_[*gap].damaged) awaiting_key_after = *gap;
      }
    };
    for (size_t arrived = 0; VideoIndex::Frame frame : log_.frames) {
      add_gaps(arrived++);
      if (frame.lost && !awaiting_key_after) awaiting_key_after = -1;
      if (notes_[frame.packet].key && !frame.lost && frame.packet > awaiting_key_after)
        awaiting_key_after.reset();
      frame.lost = frame.lost || awaiting_key_after;
      merged.push_back(frame);
    }
    add_gaps(SIZE_MAX);
    log_.frames = std::move(merged);
  }

  void NoteColorTags() {
    std::optional<VideoIndex::ColorTags> last;
    for (int32_t i = 0; i < std::ssize(log_.frames); ++i) {
      const VideoIndex::Frame& frame = log_.frames[i];
      if (frame.lost || last == notes_[frame.packet].tags) continue;
      last = notes_[frame.packet].tags;
      log_.index.color_tags.emplace_back(*last).first_frame = i;
    }
  }

  Demuxer& demuxer_;
  Decoder decoder_;
  PacketInspector inspector_;
  PacketLog log_;
  FramePtr frame_ = NewFrame();
  std::vector<Note> notes_;
  std::set<int64_t> decoded_positions_;  // Of an MP4's packets that the decoder has taken.
  std::optional<int64_t> first_key_time_;
  int64_t last_key_time_ = AV_NOPTS_VALUE;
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
