#include <cstring>

#include "framefeed/core/precondition.h"
#include "framefeed/datasets/clip_fields.h"
#include "framefeed/decode/audio_reader.h"
#include "framefeed/decode/clip_reader.h"
#include "framefeed/decode/file_header.h"
#include "framefeed/decode/frame_folder_reader.h"
#include "framefeed/decode/video_reader.h"
#include "framefeed/python/native/bindings.h"
#include "framefeed/python/native/sources.h"
#include "framefeed/python/native/values.h"
#include "nanobind/stl/optional.h"
#include "nanobind/stl/string.h"
#include "nanobind/stl/vector.h"

namespace framefeed::python {
namespace {

// Reads through a Python function from (offset, count) to bytes.
class CallbackSource final : public ByteSource {
 public:
  CallbackSource(std::string name, int64_t size, nb::object read)
      : name_(std::move(name)), size_(size), read_(Hold(std::move(read))) {}

  const std::string& name() const override { return name_; }
  int64_t size() const override { return size_; }

  absl::StatusOr<int64_t> ReadAt(int64_t offset, std::span<std::byte> buffer) const override {
    FF_REQUIRE(offset >= 0);
    size_t count = 0;
    if (offset >= size_) return 0;
    FF_RETURN_IF_ERROR(WithPython(absl::StatusCode::kUnavailable, [&] {
      const nb::bytes bytes(Call(Held(read_), nb::make_tuple(offset, buffer.size())));
      count = std::min(bytes.size(), buffer.size());
      std::memcpy(buffer.data(), bytes.data(), count);
    }));
    return count;
  }

 private:
  std::string name_;
  int64_t size_;
  std::shared_ptr<void> read_;
};

using Indices = std::vector<int64_t>;

struct Frames {
  std::shared_ptr<FrameSource> source;
};

struct Video : Frames {
  std::shared_ptr<VideoReader> reader;
};

void BindSource(nb::module_& module) {
  nb::class_<Source>(module, "Source")
      .def("size", [](const Source& source) { return source.bytes->size(); })
      .def("read",
           [](const Source& source, int64_t offset, int64_t count) {
             const Tensor bytes = Check(
                 Tensor::Allocate(DType::kUint8, {std::min(count, source.bytes->size() - offset)}));
             return nb::bytes(bytes.data(), Unlocked([&] {
                                return source.bytes->ReadAt(offset, bytes.values<std::byte>());
                              }));
           })
      .def("header",
           [](const Source& source) {
             const auto header = Unlocked([&] { return internal::FileHeader::Read(source.bytes); });
             nb::list streams;
             for (const Fields& stream : header.streams) streams.append(ToDict(stream));
             return nb::make_tuple(ToDict(header.container), streams);
           })
      .def_static("file",
                  [](nb::handle path) {
                    return Source{Unlocked([name = FromText(path)] { return OpenFile(name); })};
                  })
      .def_static(
          "memory",
          [](nb::handle name, const nb::bytes& bytes) {
            return Source{MemorySource(FromText(name), {bytes.c_str(), bytes.size()}, Hold(bytes))};
          })
      .def_static("callback", [](nb::handle name, int64_t size, nb::object read) {
        return Source{std::make_shared<CallbackSource>(FromText(name), size, std::move(read))};
      });
}

void BindVideoOptions(nb::module_& module) {
  using Options = VideoReaderOptions;
  nb::class_<Options>(module, "VideoOptions")
      .def(nb::init<>())
      .def_rw("width", &Options::width)
      .def_rw("height", &Options::height)
      .def_rw("threads", &Options::threads)
      .def_rw("stream", &Options::stream)
      .def_rw("tone_map", &Options::tone_map)
      .def_rw("square_pixels", &Options::square_pixels)
      .def_rw("fault_tolerance", &Options::fault_tolerance)
      .def_rw("tolerate_cut_end", &Options::tolerate_cut_end)
      .def_rw("index_by_decoding", &Options::index_by_decoding)
      .def("use_dtype",
           [](Options& options, const std::string& name) {
             for (const DType dtype :
                  {DType::kUint8, DType::kFloat32, DType::kFloat16, DType::kBfloat16}) {
               if (name == DTypeName(dtype)) options.dtype = dtype;
             }
             if (name != DTypeName(options.dtype))
               Check(InvalidArgument("dtype must be uint8 or float32, or float16 or bfloat16, not ",
                                     name));
           })
      .def("use_device",
           [](Options& options, const std::string& name) {
             options.device = Check(Device::Parse(name));
           })
      .def("use_index_cache", [](Options& options, nb::handle folder) {
        options.index_cache = std::make_shared<IndexCache>(FromText(folder));
      });
}

// Whatever takes the reader's lock runs without the GIL, which the lock's holder may be waiting
// for.
void BindFrames(nb::module_& module) {
  nb::class_<Frames>(module, "Frames")
      .def("size", [](const Frames& f) { return f.source->size(); })
      .def("frame_size",
           [](const Frames& f) {
             return nb::make_tuple(f.source->frame_size().height, f.source->frame_size().width);
           })
      .def("fps", [](const Frames& f) { return f.source->fps(); })
      .def("duration", [](const Frames& f) { return f.source->duration(); })
      .def("get_batch",
           [](const Frames& f, const Indices& indices) {
             return ToArray(Unlocked([&] { return f.source->GetBatch(indices); }));
           })
      .def("get_resized",
           [](const Frames& f, const Indices& indices, int height, int width) {
             return ToArray(
                 Unlocked([&] { return f.source->GetResized(indices, {height, width}); }));
           })
      .def("defer",
           [](const Frames& f, const Indices& indices) { return Check(f.source->Defer(indices)); })
      .def("get_clips",
           [](const Frames& f, const std::vector<Indices>& clips) {
             nb::list arrays;
             for (const Tensor& clip : Unlocked([&] { return f.source->GetClips(clips); }))
               arrays.append(ToArray(clip));
             return arrays;
           })
      .def("timestamps",
           [](const Frames& f, const Indices& indices) {
             const Tensor times =
                 Check(Tensor::Allocate(DType::kFloat64, {std::ssize(indices), 2}));
             for (size_t i = 0; i < indices.size(); ++i) {
               const TimeSpan span = Check(f.source->Timestamp(indices[i]));
               times.values<double>()[2 * i] = span.start;
               times.values<double>()[2 * i + 1] = span.end;
             }
             return ToArray(times);
           })
      .def("fields_of_clip",
           [](const Frames& f, const Indices& indices) {
             const internal::ClipFacts facts =
                 Check(internal::FactsOf(*f.source, indices, /*clips=*/1, /*has_rate=*/true));
             return ToDict(Check(internal::FieldsOfClip("video", facts, /*owns_indices=*/true)));
           })
      .def("index_at",
           [](const Frames& f, double seconds) { return Check(f.source->IndexAt(seconds)); })
      .def(
          "index_nearest",
          [](const Frames& f, double seconds, std::optional<double> tolerance) {
            return Check(f.source->IndexNearest(seconds, tolerance));
          },
          nb::arg(), nb::arg().none())
      .def(
          "indices_at_rate",
          [](const Frames& f, double fps, double start, std::optional<double> end) {
            return Check(f.source->IndicesAtRate(fps, start, end));
          },
          nb::arg(), nb::arg(), nb::arg().none());
  module.def("open_frame_folder", [](nb::handle folder, double fps, nb::handle suffix,
                                     int64_t cache_bytes, bool as_opencv,
                                     const std::string& device) {
    FrameFolderOptions options = {
        fps, FromText(suffix), cache_bytes, {}, Check(Device::Parse(device))};
    if (as_opencv)
      options.image = {
          .alpha = ImageOptions::Alpha::kDrop, .opencv_cmyk = true, .opencv_quirks = true};
    return Frames{
        Unlocked([&, path = FromText(folder)] { return FrameFolderReader::Open(path, options); })};
  });
}

void BindVideo(nb::module_& module) {
  nb::class_<Video, Frames>(module, "Video")
      .def("__init__",
           [](Video* self, const Source& source, const VideoReaderOptions& options) {
             const auto reader = Unlocked([&] { return VideoReader::Open(source.bytes, options); });
             new (self) Video{{reader}, reader};
           })
      .def("start_time", [](const Video& v) { return v.reader->info().start_time; })
      .def("stream", [](const Video& v) { return v.reader->info().stream; })
      .def("audio",
           [](const Video& v, int rate, int channels) {
             return Unlocked([&] { return v.reader->Audio({rate, channels}); });
           })
      .def("next",
           [](const Video& v) {
             const std::optional<Tensor> frame = Unlocked([&] { return v.reader->Next(); });
             return frame ? ToArray(*frame) : nb::none();
           })
      .def("position", [](const Video& v) { return v.reader->position(); })
      .def("seek", [](const Video& v, int64_t index) { Check(v.reader->Seek(index)); })
      .def("seek_to_key_frame",
           [](const Video& v, int64_t index) { Check(v.reader->SeekToKeyFrame(index)); })
      .def("skip", [](const Video& v, int64_t count) { Check(v.reader->Skip(count)); })
      .def("key_frames", [](const Video& v) { return v.reader->KeyFrames(); })
      .def("frames_uploaded",
           [](const Video& v) {
             return Unlocked([&] { return absl::StatusOr<int64_t>(v.reader->FramesUploaded()); });
           })
      .def("cpu_fallback_reason",
           [](const Video& v) {
             return ToText(Unlocked(
                 [&] { return absl::StatusOr<std::string>(v.reader->CpuFallbackReason()); }));
           })
      .def("substituted_frames", [](const Video& v) {
        return Unlocked([&] { return absl::StatusOr<Indices>(v.reader->SubstitutedFrames()); });
      });
}

}  // namespace

void BindReaders(nb::module_& module) {
  BindSource(module);
  BindVideoOptions(module);
  BindFrames(module);
  BindVideo(module);
  nb::class_<ClipReader>(module, "Clips")
      .def("__init__",
           [](ClipReader* self, const Frames& video, int frames, const std::string& duration,
              const std::string& overlap) {
             new (self)
                 ClipReader(Check(ClipReader::Create(video.source, frames, duration, overlap)));
           })
      .def("size", &ClipReader::size)
      .def("get", [](const ClipReader& clips, int64_t number) {
        const ClipReader::Clip clip = Unlocked([&] { return clips.Get(number); });
        return nb::make_tuple(ToArray(clip.frames), clip.indices, clip.time.start, clip.time.end);
      });
  nb::class_<AudioReader>(module, "Audio")
      .def(
          "__init__",
          [](AudioReader* self, const Source& source, int rate, int channels,
             std::optional<double> origin, bool averages_channels) {
            new (self) AudioReader(Unlocked([&] {
              return AudioReader::Open(source.bytes, {rate, channels, origin, averages_channels});
            }));
          },
          nb::arg(), nb::arg(), nb::arg(), nb::arg().none(), nb::arg())
      .def("sample_rate", &AudioReader::sample_rate)
      .def("channels", &AudioReader::channels)
      .def("start_time", &AudioReader::start_time)
      .def("sample_at", &AudioReader::SampleAt)
      .def("read",
           [](const AudioReader& audio, double start, double end) {
             return ToArray(Unlocked([&] { return audio.Read(start, end); }));
           })
      .def("read_at_most",
           [](const AudioReader& audio, double start, double end) {
             return ToArray(Unlocked([&] { return audio.ReadAtMost(start, end); }));
           })
      .def("read_all", [](const AudioReader& audio) {
        return ToArray(Unlocked([&] { return audio.ReadAll(); }));
      });
  module.def("set_ffmpeg_log_level", SetFfmpegLogLevel);
}

}  // namespace framefeed::python
