#include "framefeed/decode/internal/audio_stream.h"

#include <algorithm>
#include <utility>

#include "framefeed/core/status.h"
#include "framefeed/core/status_marks.h"

namespace framefeed::internal {

absl::StatusOr<AudioStream> AudioStream::Open(std::shared_ptr<const ByteSource> source) {
  FF_ASSIGN_OR_RETURN(auto demuxer, Demuxer::Open(std::move(source), AVMEDIA_TYPE_AUDIO));
  const int best = av_find_best_stream(&demuxer->format(), AVMEDIA_TYPE_AUDIO, -1, -1, nullptr, 0);
  if (best < 0) return Marked(DataLoss("it has no audio stream"), Mark::kNoAudio);
  FF_RETURN_IF_ERROR(demuxer->Select(best));
  const AVStream& stream = demuxer->stream();
  FF_ASSIGN_OR_RETURN(Decoder decoder, Decoder::Open(*stream.codecpar, stream.time_base, 1));
  return AudioStream(std::move(demuxer), std::move(decoder));
}

bool AudioStream::Seek(double seconds) {
  return demuxer_->SeekToTimestamp(
      static_cast<int64_t>(std::clamp(seconds / tick(), -0x1p60, 0x1p60)));
}

absl::StatusOr<AVFrame*> AudioStream::Next() {
  while (true) {
    const Decoder::Output output = decoder_.Receive(*frame_);
    if (output == Decoder::Output::kEnd) return nullptr;
    if (output == Decoder::Output::kFrame) {
      gave_frame_ = true;
      return frame_.get();
    }
    bool damaged = output == Decoder::Output::kError;
    if (!damaged) {
      FF_ASSIGN_OR_RETURN(const bool more, demuxer_->Read(*packet_));
      if (!more) decoder_.Drain();
      damaged = more && !decoder_.Send(*packet_, 0);
    }
    // A stream that was cut or sought may begin and end in the middle of a packet.
    if (!damaged || !gave_frame_) continue;
    const int64_t position = packet_->pos;
    FF_ASSIGN_OR_RETURN(const bool more, demuxer_->Read(*packet_));
    if (!more) return nullptr;
    return DataLoss("its audio is damaged near byte ", position);
  }
}

std::optional<double> AudioStream::TimeOf(const AVFrame& frame) const {
  if (frame.best_effort_timestamp == AV_NOPTS_VALUE) return std::nullopt;
  return static_cast<double>(frame.best_effort_timestamp) * tick();
}

}  // namespace framefeed::internal
