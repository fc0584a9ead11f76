#include "framefeed/tools/command/pack/pack_video.h"

#include <fcntl.h>
#include <unistd.h>

#include <algorithm>
#include <cmath>
#include <numeric>
#include <optional>

#include "absl/cleanup/cleanup.h"
#include "absl/strings/numbers.h"
#include "absl/strings/str_format.h"
#include "framefeed/core/status.h"
#include "framefeed/decode/audio_reader.h"
#include "framefeed/decode/internal/video/decode_session.h"
#include "framefeed/io/location.h"
#include "framefeed/tools/command/pack/frame_shrinker.h"
#include "framefeed/tools/command/pack/packed_file.h"

namespace framefeed::command {

namespace {

namespace fs = std::filesystem;

// A packed file's comment is this word, a version, what it was made from and how, and its PSNR.
constexpr std::string_view kMark = "framefeed-pack ";
constexpr std::string_view kOfSound = "its sound, which --no-audio leaves out";

std::string StampOf(int64_t bytes, const std::string& edition, const PackSettings& settings) {
  return absl::StrFormat("%s1 bytes=%d %s short_side=%d gop=%d crf=%g audio=%d psnr=", kMark, bytes,
                         edition, settings.short_side, settings.gop, settings.crf, settings.audio);
}

std::string CommentOf(const fs::path& path) {
  const auto file = OpenFile(path);
  if (!file.ok()) return "";
  const auto demuxer = internal::Demuxer::Open(*file, AVMEDIA_TYPE_VIDEO);
  const AVDictionaryEntry* const entry =
      demuxer.ok() ? av_dict_get((*demuxer)->format().metadata, "comment", nullptr, 0) : nullptr;
  return entry ? entry->value : "";
}

// A file's sound, handed over in step with its frames.
class Sound {
 public:
  static absl::StatusOr<std::optional<Sound>> Open(const std::shared_ptr<const ByteSource>& source,
                                                   const internal::VideoFile& file) {
    AudioReaderOptions options = {.channels = 0, .origin = file.Seconds(file.index.origin)};
    absl::StatusOr<AudioReader> reader = AudioReader::Open(source, options);
    if (IsNoAudio(reader.status())) return std::nullopt;
    FF_RETURN_IF_ERROR(reader.status());
    constexpr int kRatesOfAac[] = {8000,  11025, 12000, 16000, 22050, 24000,
                                   32000, 44100, 48000, 64000, 88200, 96000};
    if (std::ranges::count(kRatesOfAac, reader->sample_rate()) == 0) {
      options.sample_rate = 48000;
      FF_ASSIGN_OR_RETURN(reader, AudioReader::Open(source, options));
    }
    const auto last = file.index.frames.back();
    return Sound{*reader, reader->SampleAt(file.Seconds(last.time + last.duration))};
  }

  absl::Status WriteUntil(double seconds, Mp4Writer& writer) {
    while (written < std::min(total, reader.SampleAt(seconds))) {
      const int64_t count = std::min<int64_t>(256 * Mp4Writer::kAudioBlock, total - written);
      FF_ASSIGN_OR_RETURN(
          const Tensor samples,
          reader.ReadSamples(static_cast<double>(written) / reader.sample_rate(), count));
      FF_RETURN_IF_ERROR(writer.AddAudio(samples));
      written += count;
    }
    return absl::OkStatus();
  }

  AudioReader reader;
  int64_t total = 0;
  int64_t written = 0;
};

// Returns the PSNR.
absl::StatusOr<double> Transcode(const std::shared_ptr<const ByteSource>& source,
                                 const fs::path& to, const PackSettings& settings,
                                 const std::string& stamp) {
  FF_ASSIGN_OR_RETURN(auto demuxer, internal::OpenVideoStream(source, -1));
  FF_ASSIGN_OR_RETURN(
      const auto file,
      internal::VideoFile::Describe(*demuxer, internal::VideoIndex::Method::kTable, std::nullopt));
  FF_ASSIGN_OR_RETURN(
      std::optional<Sound> sound,
      settings.audio ? WithContext(Sound::Open(source, *file), kOfSound) : std::nullopt);
  FrameShrinker shrinker(*file, settings.short_side);
  std::unique_ptr<Mp4Writer> writer;
  int64_t next = 0;
  const auto lost = [&] {
    return DataLoss("frame ", next, " of ", file->index.frames.size(),
                    " is lost: the video is damaged or cut short there");
  };
  const auto encode = [&](int64_t number, const AVFrame& decoded) -> absl::Status {
    if (number != next) return lost();
    FF_ASSIGN_OR_RETURN(const internal::FramePtr frame, shrinker.Shrink(decoded));
    if (!writer) {
      const AVRational unit = av_div_q(file->stream.time_base, {file->index.time_scale, 1});
      const AVRational rate = {static_cast<int>(file->frame_rate.numerator),
                               static_cast<int>(file->frame_rate.denominator)};
      FF_ASSIGN_OR_RETURN(
          writer, Mp4Writer::Open(to,
                                  {frame.get(), unit, rate, sound ? sound->reader.sample_rate() : 0,
                                   sound ? sound->reader.channels() : 0},
                                  settings));
    }
    // MP4 keeps the duration of only the last packet, so that must be the last frame.
    if (next > 0 && next + 2 >= std::ssize(file->index.frames))
      frame->pict_type = AV_PICTURE_TYPE_P;
    frame->pts = file->index.frames[next].time;
    frame->duration = file->index.frames[next++].duration;
    if (sound)
      FF_RETURN_IF_ERROR(WithContext(
          sound->WriteUntil(file->Seconds(frame->pts + frame->duration), *writer), kOfSound));
    return writer->AddFrame(*frame);
  };
  std::vector<int64_t> frames(file->index.frames.size());
  std::iota(frames.begin(), frames.end(), 0);
  internal::DecodeSession session(source, file, std::move(demuxer), /*threads=*/1,
                                  /*skip_unwanted=*/false);
  FF_RETURN_IF_ERROR(session.Decode(frames, /*sequential=*/true, encode).status());
  if (next < std::ssize(frames)) return lost();
  FF_ASSIGN_OR_RETURN(const double psnr, writer->Drain());
  FF_RETURN_IF_ERROR(writer->Close(absl::StrFormat("%s%.2f", stamp, psnr)));
  return psnr;
}

absl::Status Flush(const fs::path& file) {
  const int descriptor = open(file.c_str(), O_RDONLY | O_CLOEXEC);
  const absl::Cleanup closer = [&] { close(descriptor); };
  const bool done = descriptor >= 0 && fsync(descriptor) == 0;
  return done ? absl::OkStatus() : internal::ErrorOfCall(errno, file.string());
}

// The part of a comment that tells the source from others. It is empty without an edition.
std::string OriginIn(std::string_view comment) {
  const std::string_view origin = comment.substr(0, comment.find(" short_side="));
  return std::string(origin.ends_with(' ') ? "" : origin);
}

}  // namespace

std::optional<std::string> OriginOfPackedVideo(const fs::path& path) {
  const std::string comment = CommentOf(path);
  return comment.starts_with(kMark) ? std::optional(OriginIn(comment)) : std::nullopt;
}

absl::StatusOr<Packed> PackVideo(const std::string& location, const fs::path& target,
                                 const PackSettings& settings) {
  const std::string path = LocalIfFileUrl(location);
  FF_ASSIGN_OR_RETURN(const auto source, OpenFile(path));
  const std::string edition = EditionOf(path, *source);
  const std::string stamp = StampOf(source->size(), edition, settings);
  std::error_code error;
  Packed packed = {.source_bytes = source->size(), .origin = OriginIn(stamp)};
  if (fs::exists(target, error)) {
    const std::string comment = CommentOf(target);
    if (fs::equivalent(path, target, error) || !comment.starts_with(kMark)) {
      return absl::FailedPreconditionError(absl::StrCat(source->name(), ": ", target.string(),
                                                        " exists, and is not a packed copy of it"));
    }
    packed.existed = !edition.empty() && comment.starts_with(stamp) &&
                     absl::SimpleAtod(comment.substr(stamp.size()), &packed.psnr);
  }
  if (!packed.existed) {
    FF_RETURN_IF_ERROR(WriteWhole(target, [&](const fs::path& part) -> absl::Status {
      FF_ASSIGN_OR_RETURN(packed.psnr,
                          WithContext(Transcode(source, part, settings, stamp), source->name()));
      return Flush(part);
    }));
  }
  packed.bytes = static_cast<int64_t>(fs::file_size(target, error));
  return packed;
}

}  // namespace framefeed::command
