#include "framefeed/tools/command/pack/pack_video.h"

#include <fcntl.h>
#include <unistd.h>

#include <algorithm>
#include <optional>

#include "absl/cleanup/cleanup.h"
#include "framefeed/core/status.h"
#include "framefeed/tools/command/pack/mp4_writer.h"

namespace framefeed::command {

namespace {

namespace fs = std::filesystem;

constexpr std::string_view kOfSound = "its sound, which --no-audio leaves out";

// A cut's sound, handed over in step with its frames.
class Sound {
 public:
  static absl::StatusOr<std::optional<Sound>> Of(Footage& footage, const Footage::Form& form,
                                                 FrameRange frames, double sound_after) {
    FF_ASSIGN_OR_RETURN(const std::optional<AudioReader> reader, footage.Sound());
    if (!reader) return std::nullopt;
    const auto seconds = [&](int64_t units) {
      return static_cast<double>(units) * form.time_base.num / form.time_base.den;
    };
    const Footage::Time last = footage.TimeOf(frames.last);
    const double end = seconds(last.start + last.duration);
    const int64_t first = reader->SampleAt(seconds(footage.TimeOf(frames.first).start));
    Sound sound = {*reader, first, reader->SampleAt(end) - first};
    if (const double later = seconds(last.start) + sound_after; later > end) {
      FF_ASSIGN_OR_RETURN(const Tensor rest, reader->ReadAtMost(end, later));
      sound.total += rest.shape()[1];
    }
    return sound;
  }

  absl::Status WriteUntil(int64_t samples, Mp4Writer& writer) {
    while (written < std::min(total, samples)) {
      const int64_t count = std::min<int64_t>(256 * Mp4Writer::kAudioBlock, total - written);
      const double start = static_cast<double>(first + written) / reader.sample_rate();
      FF_ASSIGN_OR_RETURN(const Tensor block,
                          WithContext(reader.ReadSamples(start, count), kOfSound));
      FF_RETURN_IF_ERROR(writer.AddAudio(block));
      written += count;
    }
    return absl::OkStatus();
  }

  AudioReader reader;
  int64_t first = 0;  // The source's number for the cut's first sample.
  int64_t total = 0;
  int64_t written = 0;
};

// Returns the PSNR.
absl::StatusOr<double> Transcode(Footage& footage, const Cut& cut, const fs::path& to,
                                 const PackSettings& settings, const Stamp& stamp) {
  FF_ASSIGN_OR_RETURN(const PackCodec codec, Mp4Writer::CodecFor(settings));
  FF_ASSIGN_OR_RETURN(const Footage::Form form, footage.Describe());
  const FrameRange frames = cut.frames.value_or(FrameRange{0, form.frames - 1});
  if (frames.last >= form.frames) return Unavailable("it changed while it was being read");
  FF_ASSIGN_OR_RETURN(std::optional<Sound> sound,
                      settings.audio
                          ? WithContext(Sound::Of(footage, form, frames, cut.sound_after), kOfSound)
                          : std::nullopt);
  const AVRational unit = cut.evens_times ? av_inv_q(form.frame_rate) : form.time_base;
  const int64_t origin = footage.TimeOf(frames.first).start;
  FrameShrinker shrinker(form.shape, settings.short_side,
                         /*keeps_depth=*/codec == PackCodec::kH264);
  std::unique_ptr<Mp4Writer> writer;
  const auto encode = [&](int64_t number, const AVFrame& decoded) -> absl::Status {
    FF_ASSIGN_OR_RETURN(const internal::FramePtr frame, shrinker.Shrink(decoded));
    if (!writer) {
      FF_ASSIGN_OR_RETURN(writer, Mp4Writer::Open(to,
                                                  {frame.get(), unit, form.frame_rate,
                                                   sound ? sound->reader.sample_rate() : 0,
                                                   sound ? sound->reader.channels() : 0},
                                                  settings));
    }
    // MP4 keeps the duration of only the last packet, so that must be the last frame.
    if (number > frames.first && number + 1 >= frames.last) frame->pict_type = AV_PICTURE_TYPE_P;
    const Footage::Time time = footage.TimeOf(number);
    frame->pts = cut.evens_times ? number - frames.first : time.start - origin;
    frame->duration = cut.evens_times ? 1 : time.duration;
    if (sound) {
      const double end = static_cast<double>(frame->pts + frame->duration) * av_q2d(unit);
      FF_RETURN_IF_ERROR(sound->WriteUntil(sound->reader.SampleAt(end), *writer));
    }
    return writer->AddFrame(*frame);
  };
  FF_RETURN_IF_ERROR(footage.Decode(frames, encode));
  if (sound) FF_RETURN_IF_ERROR(sound->WriteUntil(sound->total, *writer));
  FF_ASSIGN_OR_RETURN(const double psnr, writer->Drain());
  FF_RETURN_IF_ERROR(writer->Close(stamp.Comment(codec, psnr)));
  return psnr;
}

absl::Status Flush(const fs::path& file) {
  const int descriptor = open(file.c_str(), O_RDONLY | O_CLOEXEC);
  const absl::Cleanup closer = [&] { close(descriptor); };
  const bool done = descriptor >= 0 && fsync(descriptor) == 0;
  return done ? absl::OkStatus() : internal::ErrorOfCall(errno, file.string());
}

}  // namespace

absl::StatusOr<Packed> PackVideo(Footage& footage, const Cut& cut, const fs::path& target,
                                 const PackSettings& settings) {
  FF_ASSIGN_OR_RETURN(const Stamp::Source source, footage.SourceOf(cut));
  const Stamp stamp(source, cut, settings);
  std::error_code error;
  Packed packed = {.source_bytes = source.bytes, .origin = stamp.origin()};
  if (fs::exists(target, error)) {
    const std::optional<std::string> comment = CommentOfPackedVideo(target);
    if (fs::equivalent(footage.path(), target, error) || !comment)
      return NotOursToReplace(footage.path(), target, "a packed copy");
    const std::optional<double> psnr = stamp.PsnrIfCurrent(*comment);
    packed.existed = psnr.has_value();
    packed.psnr = psnr.value_or(0);
  }
  if (!packed.existed) {
    FF_RETURN_IF_ERROR(WriteWhole(target, [&](const fs::path& part) -> absl::Status {
      FF_ASSIGN_OR_RETURN(
          packed.psnr, WithContext(Transcode(footage, cut, part, settings, stamp), footage.path()));
      return Flush(part);
    }));
  }
  packed.bytes = static_cast<int64_t>(fs::file_size(target, error));
  return packed;
}

absl::StatusOr<Packed> PackVideo(const std::string& source, const fs::path& target,
                                 const PackSettings& settings) {
  FF_ASSIGN_OR_RETURN(const auto footage, Footage::OfVideo(source));
  return PackVideo(*footage, {}, target, settings);
}

}  // namespace framefeed::command
