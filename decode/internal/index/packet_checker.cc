#include "framefeed/decode/internal/index/packet_checker.h"

#include <algorithm>
#include <utility>

namespace framefeed::internal {
namespace {

using Entry = PacketFacts::Entry;

// No decoder holds back more pictures than this.
constexpr size_t kReorderWindow = 17;

}  // namespace

PacketChecker::PacketChecker(const AVCodecParameters& codec)
    : inspector_(codec),
      context_(Allocated(avcodec_alloc_context3(nullptr))),
      parser_(av_parser_init(codec.codec_id), av_parser_close) {
  avcodec_parameters_to_context(context_.get(), &codec);
  if (parser_) parser_->flags |= PARSER_FLAG_COMPLETE_FRAMES;
}

PacketChecker::Verdict PacketChecker::Check(const AVPacket& packet) {
  const bool first = packets_++ == 0;
  const bool key = (packet.flags & AV_PKT_FLAG_KEY) != 0;
  const PacketFacts facts = inspector_.Inspect(BytesOf(packet));
  const bool spliced =
      std::exchange(sequence_ended_, facts.ends_sequence) && facts.entry != Entry::kClosed;
  // Damage changes no frame's number, so the packet still stands for one.
  if (facts.malformed) {
    // It may have restarted the picture order.
    recent_.clear();
    latest_timestamp_ = INT64_MIN;
    // A stream that was cut may begin with a piece of a packet, which stands for nothing.
    const bool was_whole = !first || key || facts.zeroed;
    return {.trusted = was_whole && packet.pts != AV_NOPTS_VALUE, .facts = facts};
  }

  const AVCodecID codec = context_->codec_id;
  const bool has_order_count = codec == AV_CODEC_ID_H264 || codec == AV_CODEC_ID_HEVC;
  if (has_order_count && !parser_) throw std::bad_alloc();  // Both codecs have a parser.
  const bool first_entry = facts.entry != Entry::kNo && !std::exchange(saw_entry_, true);
  if (parser_ && (first_entry || has_order_count)) {
    uint8_t* unused = nullptr;
    int unused_size = 0;
    av_parser_parse2(parser_.get(), context_.get(), &unused, &unused_size, packet.data, packet.size,
                     packet.pts, packet.dts, packet.pos);
    if (parser_->picture_structure == AV_PICTURE_STRUCTURE_TOP_FIELD ||
        parser_->picture_structure == AV_PICTURE_STRUCTURE_BOTTOM_FIELD) {
      return {};
    }
  }
  if (first_entry) {
    if (parser_) coded_size_ = {parser_->height, parser_->width};
    if (codec == AV_CODEC_ID_H264) x264_build_ = X264Build(BytesOf(packet));
  }
  if (first_entry) color_tags_ = inspector_.sequence().color_tags;
  // FFmpeg lets one sequence's tags reach the frames of another.
  const bool retagged = saw_entry_ && color_tags_ != inspector_.sequence().color_tags;
  const bool may_hide = codec == AV_CODEC_ID_VP8 || codec == AV_CODEC_ID_VP9;
  const bool trusted =
      !facts.irregular && !spliced && !retagged && facts.shown_pictures <= 1 &&
      (facts.shown_pictures == 1 || may_hide) && (facts.entry != Entry::kNo || !(first || key)) &&
      av_packet_get_side_data(&packet, AV_PKT_DATA_NEW_EXTRADATA, nullptr) == nullptr &&
      av_packet_get_side_data(&packet, AV_PKT_DATA_PALETTE, nullptr) == nullptr &&
      (facts.shown_pictures == 0 || FollowsInOrder(packet, facts));
  return {.trusted = trusted,
          .shows_frame = facts.shown_pictures == 1,
          .is_entry = key && facts.shown_pictures == 1,
          .facts = facts};
}

bool PacketChecker::FollowsInOrder(const AVPacket& packet, const PacketFacts& facts) {
  if (packet.pts == AV_NOPTS_VALUE) return false;
  if (packet.flags & AV_PKT_FLAG_DISCARD) {
    if (facts.entry == Entry::kClosed) recent_.clear();
    return true;
  }
  int64_t order = packets_;
  if (context_->codec_id == AV_CODEC_ID_H264 || context_->codec_id == AV_CODEC_ID_HEVC) {
    order = parser_->output_picture_number;
  } else if (context_->codec_id == AV_CODEC_ID_MPEG4) {
    // B-frames are shown in order, just before the last other frame.
    order = facts.disposable ? ((anchors_ - 1) << 32) + packets_ : ++anchors_ << 32;
  }
  if (facts.entry == Entry::kClosed) recent_.clear();
  if (recent_.empty() && packet.pts <= latest_timestamp_) return false;
  for (const Picture& earlier : recent_) {
    if (earlier.order == order || (earlier.order <=> order) != (earlier.timestamp <=> packet.pts)) {
      return false;
    }
  }
  latest_timestamp_ = std::max(latest_timestamp_, packet.pts);
  recent_.push_back({order, packet.pts});
  if (recent_.size() > kReorderWindow) recent_.pop_front();
  return true;
}

}  // namespace framefeed::internal
