#include <algorithm>
#include <cstdlib>
#include <set>
#include <utility>

#include "framefeed/core/config/registry.h"
#include "framefeed/core/config/unused_options.h"
#include "framefeed/core/data/render_pass.h"
#include "framefeed/core/data/short_side.h"
#include "framefeed/datasets/clip_fields.h"
#include "framefeed/datasets/clip_frames.h"
#include "framefeed/datasets/dataset.h"
#include "framefeed/datasets/inspection.h"
#include "framefeed/datasets/mask_file.h"
#include "framefeed/datasets/vos/clip_objects.h"
#include "framefeed/datasets/vos/vos.pb.h"
#include "framefeed/datasets/vos/vos_inspection.h"
#include "framefeed/datasets/vos/vos_layouts.h"
#include "framefeed/decode/clip_runs.h"
#include "framefeed/io/location.h"
#include "framefeed/sampling/frame_sampler.h"
#include "framefeed/transforms/geometry.h"
#include "framefeed/transforms/picture_edits.h"

namespace framefeed {
namespace {

using internal::VosVideo;

// Apart from the streams of a sampler's clips.
enum Stream : uint64_t { kRedraws = 1 << 16, kObjectDraws };
constexpr int kMostRedraws = 1000;

internal::VosVideos ListVideos(const VosOptions& options) {
  constexpr auto kFiles = internal::VideoFiles::kYes;
  if (options.layout() == VosOptions::FOLDERS)
    return internal::ListPlainVos(options.root(), kFiles);
  if (options.layout() == VosOptions::YOUTUBE_VOS)
    return internal::ListYouTubeVos(options.root(), options.split(), kFiles);
  return internal::ListDavis(
      options.root(), options.has_image_set() ? std::optional(options.image_set()) : std::nullopt,
      options.size(), options.has_resolution() ? std::optional(options.resolution()) : std::nullopt,
      kFiles);
}

// Some options are only for video files, and some only for folders of frames.
void WarnOfOptionsForOthers(const VosOptions& options, std::span<const VosVideo> videos) {
  const auto warn = [](bool is_set, std::string_view key, std::string_view where) {
    if (is_set) internal::WarnOfUnusedOption("Vos", key, where);
  };
  if (std::ranges::all_of(videos, &VosVideo::is_file)) {
    warn(options.has_fps(), "fps", "on video files");
    warn(options.has_exif_orientation(), "exif_orientation", "on video files");
  } else if (std::ranges::none_of(videos, &VosVideo::is_file)) {
    warn(options.has_first_frame_number(), "first_frame_number", "on folders of frames");
    warn(options.has_frames_per_number(), "frames_per_number", "on folders of frames");
  }
}

// The mean number of frames from one mask to the next.
double FramesPerMask(const VosVideo& video) {
  const std::vector<int32_t>& frames = video.frames_with_masks();
  if (frames.size() < 2) return 1;
  return (frames.back() - frames.front()) / static_cast<double>(frames.size() - 1);
}

Tensor Reshaped(const Tensor& tensor, Shape shape) {
  return {tensor.dtype(), std::move(shape), tensor.owner()};
}

// A clip's masks need one size, so one that is a pixel off its frame is stretched to fit.
absl::Status ReadFittedMask(const std::string& path, internal::SoftEdges soft_edges,
                            const Resources& resources, Size size, const Tensor& into) {
  FF_ASSIGN_OR_RETURN(const auto file, internal::MaskFile::Read(path, soft_edges, resources));
  FF_ASSIGN_OR_RETURN(Picture mask, PictureOf(file.labels, Layout::kTHW, /*is_clip=*/false));
  if (std::abs(mask.size().height - size.height) > 1 ||
      std::abs(mask.size().width - size.width) > 1) {
    return DataLoss(path, ": ", internal::SizesDiffer(mask.size(), "its frame is", size));
  }
  FF_RETURN_IF_ERROR(ResizePicture(mask, size, Filter::kNearest));
  internal::RenderPass pass;
  pass.Add(mask, into.data());
  return pass.Run();
}

// A mask of a smaller or larger copy of its frame fits it after any resize, and no other does.
absl::StatusOr<Tensor> ReadMaskOfShape(const std::string& path, internal::SoftEdges soft_edges,
                                       const Resources& resources, Size frame) {
  FF_ASSIGN_OR_RETURN(const auto file, internal::MaskFile::Read(path, soft_edges, resources));
  const Size mask = file.size();
  const int64_t skew = int64_t{mask.width} * frame.height - int64_t{mask.height} * frame.width;
  if (std::abs(skew) > std::max(mask.width + mask.height, frame.width + frame.height))
    return DataLoss(path, ": ", internal::SizesDiffer(mask, "its frame is", frame));
  return file.labels;
}

// Without a sampler, a video none of whose masks is given would have no object to follow.
absl::StatusOr<VosVideo> OpenVideo(internal::VosFolders folders, const VosOptions& options) {
  folders.all_masks = folders.all_masks || options.use_all_mask() || options.has_sampler();
  folders.upright =
      options.has_exif_orientation() ? std::optional(options.exif_orientation()) : std::nullopt;
  if (options.has_first_frame_number()) folders.numbers.first = options.first_frame_number();
  if (options.has_frames_per_number()) folders.numbers.step = options.frames_per_number();
  FF_ASSIGN_OR_RETURN(VosVideo video, VosVideo::Open(std::move(folders)));
  if (video.frames_with_masks().empty() && !options.has_sampler())
    return InvalidArgument(video.first_mask_path(), ": no frame has this mask's name");
  return video;
}

class Vos final : public Dataset, public Table {
 public:
  static Registry<Dataset>::Result Create(const VosOptions& options, const Resources& resources) {
    auto vos = std::make_shared<Vos>(options);
    if (options.has_sampler()) {
      FF_ASSIGN_OR_RETURN(vos->sampler_, Registry<FrameSampler>::Create(options.sampler()));
    }
    FF_ASSIGN_OR_RETURN(std::vector<internal::VosFolders> listed, ListVideos(options));
    if (options.layout() == VosOptions::FOLDERS &&
        std::ranges::count(listed, "480p", &internal::VosFolders::name) > 0) {
      return InvalidArgument(options.root(), ": it has DAVIS's folders; set layout to davis");
    }
    const VideoReaderOptions reading = internal::ReadingForSamples(resources);
    absl::Status first_fault;
    for (internal::VosFolders& folders : listed) {
      const std::string masks = folders.masks;
      folders.resources = resources;
      folders.reading = reading;
      absl::StatusOr<VosVideo> video = OpenVideo(std::move(folders), options);
      if (!video.ok()) {
        FF_RETURN_IF_ERROR(internal::UnlessChecking(
            video.status(), masks, "give the video frames, and masks that are named after them"));
        if (first_fault.ok()) first_fault = video.status();
        continue;
      }
      vos->starts_.push_back(vos->starts_.back() + (options.has_sampler() ? 1 : video->size()));
      vos->videos_.push_back(*std::move(video));
    }
    if (vos->videos_.empty()) return first_fault;
    WarnOfOptionsForOthers(options, vos->videos_);
    return vos;
  }

  explicit Vos(const VosOptions& options)
      : options_(options), soft_edges_(internal::SoftEdgesOf(options)) {}

  const Table& table() const override { return *this; }
  int64_t size() const override { return starts_.back(); }

  std::string NameOf(int64_t index) const override {
    const int64_t video = VideoOf(index);
    const std::string path = videos_[video].PathOf(index - starts_[video]);
    return sampler_ && !videos_[video].is_file() ? ParentPath(path) : path;
  }

  absl::StatusOr<SampleShape> ShapeOf(int64_t index) const override {
    return ShapeByLoading(*this, index);
  }

  absl::StatusOr<Sample> Load(const Request& request) const override {
    const int64_t number = VideoOf(request.index);
    const VosVideo& video = videos_[number];
    FF_ASSIGN_OR_RETURN(Sample sample,
                        sampler_ ? GetClip(video, request.frames_random) : GetFrame(request));
    sample.fields["video_index"] = number;
    sample.meta["video_name"] = video.name();
    sample.meta["first_mask_path"] = video.first_mask_path();
    if (!options_.has_size()) return sample;
    const std::string key = sampler_ ? "video" : "image";
    Geometry geometry(sample, key, std::get<Picture>(sample.fields[key]));
    FF_ASSIGN_OR_RETURN(const Size size, internal::WithShortSide(geometry.size(), options_.size()));
    FF_RETURN_IF_ERROR(
        geometry.Resize(size, options_.antialias() ? Filter::kAntialiasLinear : Filter::kLinear));
    return sample;
  }

  absl::StatusOr<Sample> LoadEveryFrame(const Request& request) const override {
    const VosVideo& video = videos_[VideoOf(request.index)];
    const std::vector<int64_t> frames(video.frames_with_masks().begin(),
                                      video.frames_with_masks().end());
    if (!sampler_ || frames.empty()) return Load(request);
    // Reading a mask puts it into the cache.
    for (const int64_t frame : frames)
      FF_RETURN_IF_ERROR(
          internal::MaskFile::Read(*video.MaskPathOf(frame), soft_edges_, video.resources())
              .status());
    FF_ASSIGN_OR_RETURN(const auto reader, ReaderOf(video));
    return SampleOfFrames(video, reader.get(), frames, /*clips=*/1);
  }

  absl::Status Inspect(int64_t index, Findings& findings) const override {
    const int64_t number = VideoOf(index);
    const int64_t first = index - starts_[number];
    for (int64_t frame = first; frame < (sampler_ ? videos_[number].size() : first + 1); ++frame) {
      FF_RETURN_IF_ERROR(internal::InspectVosFrame(videos_[number], frame, soft_edges_, findings));
    }
    return absl::OkStatus();
  }

 private:
  int64_t VideoOf(int64_t index) const {
    return std::ranges::upper_bound(starts_, index) - starts_.begin() - 1;
  }

  // Null for a folder of frames.
  static absl::StatusOr<std::shared_ptr<VideoReader>> ReaderOf(const VosVideo& video) {
    if (!video.is_file()) return nullptr;
    return video.OpenReader();
  }

  // Frames that are read in order share one decoder, whichever threads want them.
  absl::StatusOr<Picture> FrameOfFile(const Request& request) const {
    const int64_t number = VideoOf(request.index);
    const int64_t start = starts_[number];
    FF_ASSIGN_OR_RETURN(const auto reader, videos_[number].OpenReader());
    if (request.in_order && request.attempt == 0) {
      runs_.Join(*reader, request.index,
                 {.count = size(),
                  .continues = [&](int64_t row) { return starts_[VideoOf(row)] != row; },
                  .frames_of = [&](int64_t row) { return std::vector{row - start}; },
                  .threads = request.in_order->threads,
                  .runs = request.in_order->runs});
    }
    FF_ASSIGN_OR_RETURN(const Picture clip, reader->Defer(std::vector{request.index - start}));
    const internal::View& view = clip.internal_views()[0];
    return Picture::Images(view.source, view.frames);
  }

  absl::StatusOr<Sample> GetFrame(const Request& request) const {
    const int64_t number = VideoOf(request.index);
    const VosVideo& video = videos_[number];
    const int64_t frame = request.index - starts_[number];
    FF_ASSIGN_OR_RETURN(const Picture image,
                        video.is_file() ? FrameOfFile(request) : video.PictureOf(frame));
    FF_ASSIGN_OR_RETURN(const Size original, video.OriginalSizeOf(frame, image.size()));
    const std::optional<std::string> path = video.MaskPathOf(frame);
    FF_ASSIGN_OR_RETURN(
        const Tensor labels,
        path ? ReadMaskOfShape(*path, soft_edges_, video.resources(), image.size())
             : Tensor::Allocate(DType::kUint8, {0, image.size().height, image.size().width}));
    Shape shape = labels.shape();
    if (path) shape.insert(shape.begin(), 1);
    FF_ASSIGN_OR_RETURN(Picture masks, PictureOf(Reshaped(labels, std::move(shape)), Layout::kTHW,
                                                 /*is_clip=*/true));
    return Sample{.fields = {{"image", image},
                             {"masks", Masks{{.picture_key = "image", .axes = {.objects = true}},
                                             std::move(masks)}},
                             {"frame_index", frame},
                             {"original_size", SizeTensor(original)},
                             {"save", int64_t{video.Saves(frame)}}},
                  .meta = {{video.is_file() ? "video_path" : "img_path", video.PathOf(frame)}}};
  }

  // `video` and the fields that go with it. `reader` is that of ReaderOf.
  absl::StatusOr<Sample> SampleOfFrames(const VosVideo& video, const VideoReader* reader,
                                        const std::vector<int64_t>& frames, int clips) const {
    Sample sample;
    if (reader != nullptr) {
      FF_RETURN_IF_ERROR(internal::AddClip(*reader, frames, clips, sample));
      return sample;
    }
    internal::ClipFacts facts = {frames, clips};
    if (options_.has_fps()) {
      const double rate = options_.fps() * FramesPerMask(video);
      facts.fps = rate;
      for (const int64_t frame : frames) facts.times.push_back(static_cast<double>(frame) / rate);
    }
    FF_ASSIGN_OR_RETURN(Picture clip, video.ClipOf(frames, clips));
    FF_RETURN_IF_ERROR(internal::AddClip(std::move(clip), facts, sample));
    return sample;
  }

  // Draws a clip again until its first frame shows an object, and gives the objects of that frame.
  // `places` counts the frames that have masks.
  absl::StatusOr<internal::LabelSet> StartAtAnObject(const VosVideo& video,
                                                     const VideoExtent& extent, int clip,
                                                     Random random,
                                                     std::span<int64_t> places) const {
    const std::vector<int32_t>& annotated = video.frames_with_masks();
    std::set<int64_t> tried;
    for (int draw = 0; draw < kMostRedraws; ++draw) {
      if (tried.insert(places[0]).second) {
        FF_ASSIGN_OR_RETURN(const auto mask,
                            internal::MaskFile::Read(*video.MaskPathOf(annotated[places[0]]),
                                                     soft_edges_, video.resources()));
        const internal::LabelSet objects = internal::ObjectsAmong(mask.present);
        if (objects.any()) return objects;
      }
      FF_ASSIGN_OR_RETURN(const std::vector<int64_t> redrawn,
                          sampler_->Sample(extent, clip, random.Derive(draw)));
      FF_REQUIRE(redrawn.size() == places.size());
      std::ranges::copy(redrawn, places.begin());
    }
    return InvalidArgument("no clip of it starts at a frame with an object, as max_objects needs");
  }

  absl::StatusOr<Sample> GetClip(const VosVideo& video, Random random) const {
    const std::vector<int32_t>& annotated = video.frames_with_masks();
    if (annotated.empty()) return InvalidArgument("no frame has a mask of the same name");
    FF_ASSIGN_OR_RETURN(const auto reader, ReaderOf(video));
    const VideoExtent extent = {std::ssize(annotated),
                                reader ? reader->fps() / FramesPerMask(video) : options_.fps()};
    FF_ASSIGN_OR_RETURN(std::vector<int64_t> frames, SampleClips(*sampler_, extent, random));
    const int clips = sampler_->num_clips();
    std::vector<internal::LabelSet> objects(options_.has_max_objects() ? clips : 0);
    for (int clip = 0; clip < std::ssize(objects); ++clip) {
      const size_t length = frames.size() / clips;
      FF_ASSIGN_OR_RETURN(objects[clip],
                          StartAtAnObject(video, extent, clip, random.Derive(kRedraws).Derive(clip),
                                          std::span(frames).subspan(clip * length, length)));
    }
    for (int64_t& frame : frames) frame = annotated[frame];
    FF_ASSIGN_OR_RETURN(Sample sample, SampleOfFrames(video, reader.get(), frames, clips));
    const Picture& clip = std::get<Picture>(sample.fields.at("video"));
    const Size size = clip.size();
    FF_ASSIGN_OR_RETURN(
        const Tensor labels,
        Tensor::Allocate(DType::kUint8, {std::ssize(frames), size.height, size.width}));
    for (int64_t i = 0; i < std::ssize(frames); ++i)
      FF_RETURN_IF_ERROR(ReadFittedMask(*video.MaskPathOf(frames[i]), soft_edges_,
                                        video.resources(), size, labels.Row(i)));
    const int64_t length = clip.frames_per_view();
    for (int64_t i = 0; i < std::ssize(objects); ++i) {
      internal::KeepSomeObjects(objects[i], options_.max_objects(),
                                random.Derive(kObjectDraws).Derive(i),
                                labels.Rows(i * length, length));
    }
    FF_ASSIGN_OR_RETURN(Picture masks,
                        PictureOf(Reshaped(labels, {clips, length, size.height, size.width}),
                                  Layout::kTHW, /*is_clip=*/true));
    sample.fields["masks"] =
        Masks{{.picture_key = "video", .axes = {.frames = length}}, std::move(masks)};
    return sample;
  }

  VosOptions options_;
  internal::SoftEdges soft_edges_;
  std::shared_ptr<const FrameSampler> sampler_;
  std::vector<VosVideo> videos_;
  std::vector<int64_t> starts_ = {0};  // Each video's first sample, and then the number of all.
  internal::ClipRuns runs_;
};

FRAMEFEED_REGISTER(Dataset, "Vos", Vos, VosOptions);

}  // namespace
}  // namespace framefeed
