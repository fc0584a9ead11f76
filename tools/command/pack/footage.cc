#include "framefeed/tools/command/pack/footage.h"

#include <algorithm>
#include <numeric>
#include <utility>
#include <vector>

#include "absl/crc/crc32c.h"
#include "framefeed/core/status.h"
#include "framefeed/decode/internal/video/decode_session.h"
#include "framefeed/io/location.h"
#include "framefeed/tools/command/pack/packed_file.h"

namespace framefeed::command {

namespace {

// An MP4 counts a frame's delay in 31 bits, so a rate's terms must stay well below that.
AVRational RateOf(Rational rate) {
  AVRational reduced;
  av_reduce(&reduced.num, &reduced.den, rate.numerator, rate.denominator, 1 << 24);
  return reduced;
}

class VideoFootage final : public Footage {
 public:
  VideoFootage(std::string path, std::shared_ptr<const ByteSource> source,
               const VideoReaderOptions& options)
      : path_(std::move(path)),
        source_(std::move(source)),
        stream_(options.stream),
        by_decoding_(options.index_by_decoding) {}

  const std::string& path() const override { return path_; }

  absl::StatusOr<Stamp::Source> SourceOf(const Cut&) const override {
    return Stamp::Source{source_->size(), EditionOf(path_, *source_),
                         absl::StrCat(stream_ < 0 ? "" : absl::StrCat(" stream=", stream_),
                                      by_decoding_ ? " index_by_decoding=1" : "")};
  }

  absl::StatusOr<Form> Describe() override {
    using Method = internal::VideoIndex::Method;
    if (!file_) {
      FF_ASSIGN_OR_RETURN(demuxer_, internal::OpenVideoStream(source_, stream_));
      FF_ASSIGN_OR_RETURN(
          file_, internal::VideoFile::Describe(
                     *demuxer_, by_decoding_ ? Method::kDecode : Method::kTable, std::nullopt));
    }
    const internal::VideoStream& stream = file_->stream;
    return Form{{file_->visible_size, stream.crop, stream.orientation, stream.pixel_aspect},
                std::ssize(file_->index.frames),
                av_div_q(stream.time_base, {file_->index.time_scale, 1}),
                RateOf(file_->frame_rate)};
  }

  Time TimeOf(int64_t frame) const override {
    const internal::VideoIndex::Frame known = file_->index.frames[frame];
    return {known.time, known.duration};
  }

  absl::StatusOr<std::optional<AudioReader>> Sound() override {
    if (sound_) return sound_;
    AudioReaderOptions options = {.channels = 0, .origin = file_->start_time};
    absl::StatusOr<AudioReader> reader = AudioReader::Open(source_, options);
    if (IsNoAudio(reader.status())) return std::nullopt;
    FF_RETURN_IF_ERROR(reader.status());
    constexpr int kRatesOfAac[] = {8000,  11025, 12000, 16000, 22050, 24000,
                                   32000, 44100, 48000, 64000, 88200, 96000};
    if (std::ranges::count(kRatesOfAac, reader->sample_rate()) == 0) {
      options.sample_rate = 48000;
      FF_ASSIGN_OR_RETURN(reader, AudioReader::Open(source_, options));
    }
    return sound_ = *reader;
  }

  absl::Status Decode(FrameRange range, const Sink& sink) override {
    int64_t next = range.first;
    const auto lost = [&] {
      return DataLoss("frame ", next, " of ", file_->index.frames.size(),
                      " is lost: the video is damaged or cut short there");
    };
    const auto in_turn = [&](int64_t frame, const AVFrame& pixels) {
      return frame == next ? sink(next++, pixels) : lost();
    };
    std::vector<int64_t> frames(range.last - range.first + 1);
    std::iota(frames.begin(), frames.end(), range.first);
    internal::DecodeSession session(source_, file_, std::move(demuxer_), /*threads=*/1,
                                    /*skip_unwanted=*/range.first > 0);
    FF_RETURN_IF_ERROR(session.Decode(frames, /*sequential=*/true, in_turn).status());
    return next > range.last ? absl::OkStatus() : lost();
  }

 private:
  std::string path_;
  std::shared_ptr<const ByteSource> source_;
  int stream_;
  bool by_decoding_;
  std::shared_ptr<const internal::VideoFile> file_;
  std::unique_ptr<internal::Demuxer> demuxer_;  // The first Decode takes it.
  std::optional<AudioReader> sound_;
};

class FolderFootage final : public Footage {
 public:
  FolderFootage(std::shared_ptr<const FrameFolderReader> folder, Resources resources)
      : folder_(std::move(folder)), resources_(std::move(resources)) {}

  const std::string& path() const override { return folder_->name(); }

  absl::StatusOr<Stamp::Source> SourceOf(const Cut& cut) const override {
    const FrameRange frames = cut.frames.value_or(FrameRange{0, folder_->size() - 1});
    const Rational rate = folder_->frame_rate();
    Stamp::Source source = {.reading =
                                absl::StrCat(" fps=", rate.numerator, "/", rate.denominator)};
    absl::crc32c_t editions{0};
    bool tells_changes = true;
    for (int64_t frame = frames.first; frame <= frames.last; ++frame) {
      const std::string path = LocalIfFileUrl(folder_->paths()[frame]);
      FF_ASSIGN_OR_RETURN(const auto image, OpenFile(path, resources_));
      const std::string edition = EditionOf(path, *image);
      tells_changes = tells_changes && !edition.empty();
      editions = absl::ExtendCrc32c(editions, absl::StrCat(image->size(), " ", edition, " "));
      source.bytes += image->size();
    }
    if (tells_changes) source.edition = absl::StrCat("images=", static_cast<uint32_t>(editions));
    return source;
  }

  absl::StatusOr<Form> Describe() override {
    const AVRational rate = RateOf(folder_->frame_rate());
    return Form{{folder_->frame_size()}, folder_->size(), av_inv_q(rate), rate};
  }

  Time TimeOf(int64_t frame) const override { return {frame, 1}; }

  absl::StatusOr<std::optional<AudioReader>> Sound() override { return std::nullopt; }

  absl::Status Decode(FrameRange range, const Sink& sink) override {
    for (int64_t frame = range.first; frame <= range.last; ++frame) {
      FF_ASSIGN_OR_RETURN(const Picture picture, folder_->Defer({&frame, 1}));
      FF_ASSIGN_OR_RETURN(const Tensor rgb, picture.Render());
      const internal::FramePtr pixels = internal::NewFrame();
      pixels->format = AV_PIX_FMT_RGB24;
      pixels->height = picture.size().height;
      pixels->width = picture.size().width;
      if (av_frame_get_buffer(pixels.get(), 0) < 0) throw std::bad_alloc();
      const int64_t row_bytes = int64_t{3} * pixels->width;
      for (int64_t y = 0; y < pixels->height; ++y) {
        std::copy_n(rgb.values<uint8_t>().data() + y * row_bytes, row_bytes,
                    pixels->data[0] + y * pixels->linesize[0]);
      }
      FF_RETURN_IF_ERROR(sink(frame, *pixels));
    }
    return absl::OkStatus();
  }

 private:
  std::shared_ptr<const FrameFolderReader> folder_;
  Resources resources_;
};

}  // namespace

absl::StatusOr<std::unique_ptr<Footage>> Footage::OfVideo(const std::string& location,
                                                          const VideoReaderOptions& options) {
  std::string path = LocalIfFileUrl(location);
  FF_ASSIGN_OR_RETURN(auto source, OpenFile(path, options.resources));
  return std::make_unique<VideoFootage>(std::move(path), std::move(source), options);
}

std::unique_ptr<Footage> Footage::OfFolder(std::shared_ptr<const FrameFolderReader> folder,
                                           const Resources& resources) {
  return std::make_unique<FolderFootage>(std::move(folder), resources);
}

}  // namespace framefeed::command
