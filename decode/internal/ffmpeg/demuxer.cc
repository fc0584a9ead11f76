#include "framefeed/decode/internal/ffmpeg/demuxer.h"

#include <algorithm>
#include <string_view>
#include <utility>
#include <vector>

#include "framefeed/core/limits.h"
#include "framefeed/core/precondition.h"
#include "framefeed/core/status.h"
#include "framefeed/core/threads/interrupt.h"

namespace framefeed::internal {
namespace {

constexpr int kBufferBytes = 32 << 10;

int RefuseToOpen(AVFormatContext*, AVIOContext**, const char*, int, AVDictionary**) {
  return AVERROR(EPERM);
}

bool IsMp4(const AVInputFormat& container) { return &container == av_find_input_format("mov"); }

// With these codecs an MP4's samples need not be whole pictures, so FFmpeg parses them again.
bool SplitsSamplesAnew(const AVFormatContext& format) {
  return std::any_of(format.streams, format.streams + format.nb_streams, [](const AVStream* s) {
    return s->codecpar->codec_id == AV_CODEC_ID_MPEG1VIDEO ||
           s->codecpar->codec_id == AV_CODEC_ID_VC1;
  });
}

// Whether FFmpeg would give each audio sample of an MP4 as it is, without parsing it into others.
bool HasWholeAudioSamples(const AVFormatContext& format) {
  constexpr AVCodecID kCodecs[] = {AV_CODEC_ID_AAC,  AV_CODEC_ID_AC3,  AV_CODEC_ID_ALAC,
                                   AV_CODEC_ID_EAC3, AV_CODEC_ID_FLAC, AV_CODEC_ID_OPUS};
  return std::all_of(format.streams, format.streams + format.nb_streams, [&](const AVStream* s) {
    const AVCodecID codec = s->codecpar->codec_id;
    const bool is_pcm = codec >= AV_CODEC_ID_PCM_S16LE && codec < AV_CODEC_ID_ADPCM_IMA_QT;
    return s->codecpar->codec_type != AVMEDIA_TYPE_AUDIO || is_pcm ||
           std::ranges::count(kCodecs, codec) > 0;
  });
}

bool HeaderIsEnough(const AVFormatContext& format, AVMediaType type) {
  if (format.ctx_flags & AVFMTCTX_NOHEADER) return false;
  return std::none_of(format.streams, format.streams + format.nb_streams, [&](const AVStream* s) {
    const AVCodecParameters& codec = *s->codecpar;
    if (codec.codec_type != type || (s->disposition & AV_DISPOSITION_ATTACHED_PIC)) return false;
    return codec.codec_id == AV_CODEC_ID_NONE || (codec.width <= 0 && codec.sample_rate <= 0);
  });
}

}  // namespace

Demuxer::Demuxer(std::shared_ptr<const ByteSource> source, AVMediaType type)
    : source_(std::move(source)), type_(type) {}

Demuxer::~Demuxer() { Close(); }

void Demuxer::Close() {
  avformat_close_input(&format_);
  if (io_ != nullptr) av_freep(&io_->buffer);
  avio_context_free(&io_);
}

absl::StatusOr<std::unique_ptr<Demuxer>> Demuxer::Open(std::shared_ptr<const ByteSource> source,
                                                       AVMediaType type) {
  QuietenFfmpeg();
  if (source->size() == 0) return DataLoss("the file is empty");
  std::unique_ptr<Demuxer> demuxer(new Demuxer(std::move(source), type));
  FF_RETURN_IF_ERROR(demuxer->ReadHeader());
  if (!HeaderIsEnough(demuxer->format(), type)) FF_RETURN_IF_ERROR(demuxer->Probe());
  return demuxer;
}

absl::Status Demuxer::ReadHeader() {
  position_ = 0;
  next_row_ = 0;
  reading_header_ = type_ == AVMEDIA_TYPE_VIDEO;
  read_failure_ = absl::OkStatus();
  auto* const buffer = static_cast<uint8_t*>(Allocated(av_malloc(kBufferBytes)));
  io_ = avio_alloc_context(buffer, kBufferBytes, 0, this, ReadBytes, nullptr, SeekBytes);
  if (io_ == nullptr) {
    av_free(buffer);
    return OutOfMemory();
  }
  // No file name is passed on, so the content alone decides the format.
  const AVInputFormat* container = nullptr;
  const int score = Watched(av_probe_input_buffer2(io_, &container, "", nullptr, 0, 0));
  FF_RETURN_IF_ERROR(read_failure_);
  if (score < 0) return DataLoss("not a video or audio file: its format is not recognised");
  has_table_ = IsMp4(*container);
  reading_header_ = reading_header_ && has_table_;

  format_ = Allocated(avformat_alloc_context());
  format_->pb = io_;
  format_->flags |= AVFMT_FLAG_CUSTOM_IO;
  format_->io_open = RefuseToOpen;
  format_->protocol_whitelist = Allocated(av_strdup("none"));
  const int error = avformat_open_input(&format_, "", container, nullptr);
  reading_header_ = false;
  // FFmpeg also says "no memory" of an absurd size in a damaged header, so only errno counts here.
  ShortageWatch::Poll();
  FF_RETURN_IF_ERROR(read_failure_);
  if (error >= 0) {
    has_table_ = has_table_ && (type_ == AVMEDIA_TYPE_VIDEO ? !SplitsSamplesAnew(*format_)
                                                            : HasWholeAudioSamples(*format_));
    if (has_table_) format_->flags |= AVFMT_FLAG_NOPARSE | AVFMT_FLAG_NOFILLIN;
    return absl::OkStatus();
  }
  if (has_table_) {
    return DataLoss("the MP4 header (moov) is missing or damaged; the file may be cut short");
  }
  return DataLoss("cannot be read as ", container->name, ": ", ErrorText(error));
}

void Demuxer::KeepForHeader(std::span<const std::byte> bytes) {
  constexpr size_t kMostKept = 32 << 20;
  if (position_ != header_start_ + std::ssize(header_) || header_.size() > kMostKept) {
    header_.clear();
    header_start_ = position_;
  }
  header_.insert(header_.end(), bytes.begin(), bytes.end());
}

absl::StatusOr<int64_t> Demuxer::ReadInHeader(int64_t offset, std::span<std::byte> buffer) const {
  const int64_t first = offset - header_start_;
  if (first < 0 || first + std::ssize(buffer) > std::ssize(header_))
    return source_->ReadAt(offset, buffer);
  std::copy_n(header_.begin() + first, buffer.size(), buffer.begin());
  return std::ssize(buffer);
}

absl::Status Demuxer::Probe() {
  if (std::exchange(probed_, true)) return absl::OkStatus();
  std::vector<AVDictionary*> options(format_->nb_streams);
  for (AVDictionary*& entry : options)
    av_dict_set_int(&entry, "max_pixels", limits::kFramePixels, 0);
  // It also fails over streams that are of no interest; a failure that matters shows in decoding.
  avformat_find_stream_info(format_, options.empty() ? nullptr : options.data());
  for (AVDictionary*& entry : options) av_dict_free(&entry);
  return read_failure_;
}

absl::Status Demuxer::Select(int stream) {
  if (stream >= static_cast<int>(format_->nb_streams)) return DataLoss("it changed while open");
  stream_ = stream;
  for (int i = 0; i < static_cast<int>(format_->nb_streams); ++i) {
    format_->streams[i]->discard = i == stream ? AVDISCARD_DEFAULT : AVDISCARD_ALL;
  }
  return absl::OkStatus();
}

absl::StatusOr<bool> Demuxer::Read(AVPacket& packet) {
  untouched_ = false;
  for (int retries = 0; retries < 1000;) {
    FF_RETURN_IF_ERROR(CheckInterrupt());
    av_packet_unref(&packet);
    const int error = av_read_frame(format_, &packet);
    // As for the header, only errno counts: a damaged table can make FFmpeg say "no memory" too.
    ShortageWatch::Poll();
    FF_RETURN_IF_ERROR(read_failure_);
    if (error == AVERROR(EAGAIN)) {
      ++retries;
    } else if (error < 0) {
      break;
    } else if (packet.stream_index == stream_ && packet.size > 0) {
      return true;
    }
  }
  return false;
}

absl::StatusOr<bool> Demuxer::ReadTableRow(AVPacket& packet) {
  FF_REQUIRE(has_table());
  // FFmpeg gives out presentation times only with packets. Unbuffered, it asks for exactly each
  // packet's bytes, and ReadBytes pretends to deliver them.
  io_->direct = 1;
  skipping_payload_ = true;
  const absl::StatusOr<bool> more = Read(packet);
  skipping_payload_ = false;
  io_->direct = 0;
  return more;
}

absl::StatusOr<std::optional<int>> Demuxer::SeekToTableRow(int row) {
  FF_REQUIRE(has_table());
  const int64_t timestamp = avformat_index_get_entry(&stream(), row)->timestamp;
  if (!SeekToTimestamp(timestamp)) return std::nullopt;
  // FFmpeg does not tell where it landed, but by the packet that it gives next.
  const PacketPtr landed = NewPacket();
  FF_ASSIGN_OR_RETURN(const bool more, Read(*landed));
  if (!more) return std::nullopt;
  next_row_ = av_index_search_timestamp(&stream(), landed->dts, AVSEEK_FLAG_ANY) + 1;
  return next_row_ > 0 && next_row_ <= row + 1 ? std::optional(next_row_) : std::nullopt;
}

bool Demuxer::SeekToTimestamp(int64_t timestamp) {
  untouched_ = false;
  return timestamp != AV_NOPTS_VALUE &&
         av_seek_frame(format_, stream_, timestamp, AVSEEK_FLAG_BACKWARD) >= 0;
}

bool Demuxer::SeekToByte(int64_t position) {
  untouched_ = false;
  return position >= 0 && av_seek_frame(format_, stream_, position, AVSEEK_FLAG_BYTE) >= 0;
}

bool Demuxer::SeekToCluster(int64_t cluster, int64_t timestamp) {
  if (cluster <= 0 || timestamp == AV_NOPTS_VALUE) return false;
  format_->flags |= AVFMT_FLAG_IGNIDX;
  // FFmpeg trusts an entry only if a later one follows, and would otherwise read on to find one.
  constexpr int64_t kNever = int64_t{1} << 60;
  return av_add_index_entry(&stream(), source_->size(), kNever, 0, 0, AVINDEX_KEYFRAME) >= 0 &&
         av_add_index_entry(&stream(), cluster, timestamp, 0, 0, AVINDEX_KEYFRAME) >= 0 &&
         SeekToTimestamp(timestamp);
}

int64_t Demuxer::ClusterOf(const AVPacket& packet) const {
  if (!std::string_view(format_->iformat->name).starts_with("matroska")) return 0;
  // FFmpeg notes the cluster of each key packet that it passes.
  const AVIndexEntry* const noted =
      avformat_index_get_entry_from_timestamp(&stream(), packet.pts, AVSEEK_FLAG_BACKWARD);
  return noted != nullptr && noted->pos <= packet.pos ? noted->pos : 0;
}

absl::Status Demuxer::Rewind() {
  if (untouched_) return absl::OkStatus();
  Close();
  FF_RETURN_IF_ERROR(ReadHeader());
  if (std::exchange(probed_, false)) FF_RETURN_IF_ERROR(Probe());
  untouched_ = true;
  return Select(stream_);
}

int Demuxer::ReadBytes(void* opaque, uint8_t* buffer, int size) try {
  Demuxer& self = *static_cast<Demuxer*>(opaque);
  ShortageWatch::Poll();
  if (self.skipping_payload_) {
    // Any other read is for a fragment's header, and is real.
    const AVIndexEntry* row = nullptr;
    while ((row = avformat_index_get_entry(&self.stream(), self.next_row_)) && row->size == 0) {
      ++self.next_row_;
    }
    if (row != nullptr && row->pos == self.position_ && row->size == size) {
      ++self.next_row_;
      self.position_ += size;
      return size;
    }
  }
  absl::StatusOr<int64_t> count =
      self.source_->ReadAt(self.position_, std::as_writable_bytes(std::span(buffer, size)));
  self.read_failure_.Update(count.status());
  self.read_failure_.Update(CheckInterrupt());
  if (!self.read_failure_.ok()) return AVERROR_EXIT;
  if (self.reading_header_) self.KeepForHeader(std::as_bytes(std::span(buffer, *count)));
  self.position_ += *count;
  return *count > 0 ? static_cast<int>(*count) : AVERROR_EOF;
} catch (...) {
  // No exception may pass through FFmpeg.
  static_cast<Demuxer*>(opaque)->read_failure_.Update(StatusOfException());
  return AVERROR_EXIT;
}

int64_t Demuxer::SeekBytes(void* opaque, int64_t offset, int whence) {
  Demuxer& self = *static_cast<Demuxer*>(opaque);
  whence &= ~AVSEEK_FORCE;
  if (whence == AVSEEK_SIZE) return self.source_->size();
  const int64_t base = whence == SEEK_END   ? self.source_->size()
                       : whence == SEEK_CUR ? self.position_
                                            : 0;
  if (offset < -base || offset > (int64_t{1} << 61)) return AVERROR(EINVAL);
  return self.position_ = base + offset;
}

}  // namespace framefeed::internal
