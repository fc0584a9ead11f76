#include "framefeed/decode/internal/audio/video_start.h"

#include <utility>

#include "framefeed/core/status.h"
#include "framefeed/decode/internal/ffmpeg/decoder.h"
#include "framefeed/decode/internal/ffmpeg/demuxer.h"
#include "framefeed/decode/internal/ffmpeg/video_stream.h"

namespace framefeed::internal {

absl::StatusOr<std::optional<double>> VideoStart(std::shared_ptr<const ByteSource> source) {
  FF_ASSIGN_OR_RETURN(const auto demuxer, Demuxer::Open(std::move(source), AVMEDIA_TYPE_VIDEO));
  const absl::StatusOr<int> chosen = ChooseVideoStream(demuxer->format(), -1);
  if (!chosen.ok()) return std::nullopt;
  FF_RETURN_IF_ERROR(demuxer->Select(*chosen));
  const AVStream& stream = demuxer->stream();
  absl::StatusOr<Decoder> decoder = Decoder::Open(*stream.codecpar, stream.time_base, 1);
  if (!decoder.ok()) return std::nullopt;

  // The first packets of a stream that was cut show nothing, so their times do not count.
  const PacketPtr packet = NewPacket();
  const FramePtr frame = NewFrame();
  for (bool more = true; decoder->Receive(*frame) != Decoder::Output::kFrame;) {
    if (!more) return std::nullopt;
    FF_ASSIGN_OR_RETURN(more, demuxer->Read(*packet));
    if (more) std::ignore = decoder->Send(*packet, 0);
    if (!more) decoder->Drain();
  }
  const int64_t time = TimeOfFirstFrame(demuxer->format(), stream, frame->best_effort_timestamp);
  return static_cast<double>(time) * stream.time_base.num / stream.time_base.den;
}

}  // namespace framefeed::internal
