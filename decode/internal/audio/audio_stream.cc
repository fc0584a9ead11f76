#include "framefeed/decode/internal/audio/audio_stream.h"

#include <algorithm>
#include <utility>

#include "framefeed/core/status.h"

namespace framefeed::internal {

absl::StatusOr<std::shared_ptr<const AudioFile>> AudioFile::Describe(
    const std::shared_ptr<const ByteSource>& source) {
  FF_ASSIGN_OR_RETURN(auto demuxer, Demuxer::Open(source, AVMEDIA_TYPE_AUDIO));
  const auto file = std::make_shared<AudioFile>();
  file->stream = av_find_best_stream(&demuxer->format(), AVMEDIA_TYPE_AUDIO, -1, -1, nullptr, 0);
  if (file->stream < 0) return file;
  FF_RETURN_IF_ERROR(demuxer->Select(file->stream));
  file->time_base = demuxer->stream().time_base;
  file->codec.reset(Allocated(avcodec_parameters_alloc()));
  if (avcodec_parameters_copy(file->codec.get(), demuxer->stream().codecpar) < 0)
    return OutOfMemory();
  FF_ASSIGN_OR_RETURN(file->table, AudioTable::Of(*demuxer));
  if (!file->table) FF_RETURN_IF_ERROR(demuxer->Rewind());

  FF_ASSIGN_OR_RETURN(AudioStream stream, AudioStream::Open(source, *file, std::move(demuxer)));
  FF_ASSIGN_OR_RETURN(const AVFrame* const frame, stream.Next());
  if (frame == nullptr) return DataLoss("none of its audio can be decoded");
  file->sample_rate = frame->sample_rate;
  file->channels = frame->ch_layout.nb_channels;
  file->first_time = stream.TimeOf(*frame).value_or(0);
  return file;
}

absl::StatusOr<AudioStream> AudioStream::Open(std::shared_ptr<const ByteSource> source,
                                              const AudioFile& file,
                                              std::unique_ptr<Demuxer> demuxer) {
  FF_ASSIGN_OR_RETURN(Decoder decoder, Decoder::Open(*file.codec, file.time_base, 1));
  if (!file.table && !demuxer) {
    FF_ASSIGN_OR_RETURN(demuxer, Demuxer::Open(source, AVMEDIA_TYPE_AUDIO));
    FF_RETURN_IF_ERROR(demuxer->Select(file.stream));
  }
  auto packets = file.table ? AudioPackets::From(std::move(source), *file.table)
                            : AudioPackets::From(std::move(demuxer));
  return AudioStream(std::move(packets), std::move(decoder), file.tick());
}

int64_t AudioStream::TimestampOf(double seconds) const {
  return static_cast<int64_t>(std::clamp(seconds / tick_, -0x1p59, 0x1p59));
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
      FF_ASSIGN_OR_RETURN(const bool more, packets_->Read(*packet_));
      if (!more) decoder_.Drain();
      damaged = more && !decoder_.Send(*packet_, 0);
    }
    // A stream that was cut or sought may begin and end in the middle of a packet.
    if (!damaged || !gave_frame_) continue;
    const int64_t position = packet_->pos;
    FF_ASSIGN_OR_RETURN(const bool more, packets_->Read(*packet_));
    if (!more) return nullptr;
    return DataLoss("its audio is damaged near byte ", position);
  }
}

std::optional<double> AudioStream::TimeOf(const AVFrame& frame) const {
  if (frame.best_effort_timestamp == AV_NOPTS_VALUE) return std::nullopt;
  return static_cast<double>(frame.best_effort_timestamp) * tick_;
}

}  // namespace framefeed::internal
