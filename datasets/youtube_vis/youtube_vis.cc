#include <numeric>
#include <utility>

#include "framefeed/core/config/registry.h"
#include "framefeed/core/warnings.h"
#include "framefeed/datasets/choose_frames.h"
#include "framefeed/datasets/clip_fields.h"
#include "framefeed/datasets/clip_frames.h"
#include "framefeed/datasets/dataset.h"
#include "framefeed/datasets/youtube_vis/clip_tracks.h"
#include "framefeed/datasets/youtube_vis/vis_inspection.h"
#include "framefeed/datasets/youtube_vis/vis_videos.h"
#include "framefeed/datasets/youtube_vis/youtube_vis.pb.h"
#include "framefeed/io/location.h"
#include "framefeed/sampling/group_sampler.h"

namespace framefeed {
namespace {

using internal::VisVideos;

internal::VisSelection SelectionOf(const YouTubeVisOptions& options, const Resources& resources) {
  using enum internal::CocoCrowds;
  internal::VisSelection selection = {
      .annotations = options.annotations(),
      .classes = {options.classes().begin(), options.classes().end()},
      .needs_annotations = !options.test_mode(),
      .needs_masks = options.with_mask(),
      .check_masks_first = options.check_masks_first(),
      .keep_empty = options.keep_empty() || options.test_mode(),
      .allow_truncated = options.allow_truncated(),
      .resources = resources};
  if (options.has_root()) selection.root = options.root();
  if (options.has_crowds())
    selection.crowds = options.crowds() == YouTubeVisOptions::OBJECTS ? kObjects : kIgnore;
  if (options.has_exif_orientation()) selection.exif_orientation = options.exif_orientation();
  return selection;
}

class YouTubeVis final : public Dataset, public Table {
 public:
  static Registry<Dataset>::Result Create(const YouTubeVisOptions& options,
                                          const Resources& resources) {
    std::shared_ptr<const FrameSampler> sampler;
    if (options.has_sampler()) {
      FF_ASSIGN_OR_RETURN(sampler, Registry<FrameSampler>::Create(options.sampler()));
    }
    if (sampler && !options.has_fps() && internal::CountsSeconds(*sampler)) {
      FF_RETURN_IF_ERROR(internal::RefuseToGuess(
          options.annotations(), "its frames have no rate, but the sampler counts in seconds",
          "set fps"));
    }
    FF_ASSIGN_OR_RETURN(VisVideos videos, VisVideos::Open(SelectionOf(options, resources)));
    return std::make_shared<YouTubeVis>(options, std::move(videos), std::move(sampler));
  }

  YouTubeVis(const YouTubeVisOptions& options, VisVideos videos,
             std::shared_ptr<const FrameSampler> sampler)
      : options_(options), videos_(std::move(videos)), sampler_(std::move(sampler)) {
    for (int64_t i = 0; i < videos_.size() && numbered_; ++i)
      numbered_ = internal::NumberOfId(videos_.IdOf(i)).has_value();
  }

  const Table& table() const override { return *this; }
  int64_t size() const override { return videos_.size(); }
  std::string NameOf(int64_t index) const override { return ParentPath(videos_.PathOf(index, 0)); }

  std::vector<std::string> classes() const override {
    std::vector<std::string> names(options_.first_label(), "background");
    for (auto& category : videos_.Categories()) names.push_back(std::move(category.name));
    return names;
  }

  std::vector<std::string> category_ids() const override {
    std::vector<std::string> ids(options_.first_label());
    for (auto& category : videos_.Categories()) ids.push_back(std::move(category.id));
    return ids;
  }

  std::vector<uint8_t> AspectGroups() const override {
    std::vector<uint8_t> groups;
    for (int64_t index = 0; index < size(); ++index)
      groups.push_back(AspectGroup(videos_.SizeOf(index).height, videos_.SizeOf(index).width));
    return groups;
  }

  absl::StatusOr<SampleShape> ShapeOf(int64_t index) const override {
    const VideoExtent extent = ExtentOf(index);
    return SampleShape{videos_.SizeOf(index),
                       sampler_ ? sampler_->LongestClipOf(extent) : extent.frames};
  }

  absl::StatusOr<Sample> Load(const Request& request) const override {
    const int64_t index = request.index;
    internal::ClipFacts facts = {.clips = sampler_ ? sampler_->num_clips() : 1};
    FF_ASSIGN_OR_RETURN(facts.frames, FramesFor(request));
    if (options_.has_fps()) {
      facts.fps = options_.fps();
      for (const int64_t frame : facts.frames)
        facts.times.push_back(static_cast<double>(frame) / options_.fps());
    }
    FF_ASSIGN_OR_RETURN(Picture clip, videos_.ClipOf(index, facts.frames, facts.clips));
    const std::string id(videos_.IdOf(index));
    const std::optional<int64_t> number = numbered_ ? internal::NumberOfId(id) : std::nullopt;
    Sample sample = {.fields = {{"original_size", SizeTensor(clip.size())},
                                {"video_id", number ? Value(*number) : Value(id)}},
                     .meta = {{"video_path", NameOf(index)}}};
    FF_RETURN_IF_ERROR(internal::AddClip(std::move(clip), facts, sample));
    if (options_.test_mode()) return sample;
    FF_RETURN_IF_ERROR(internal::AddTracks(videos_, index, facts.frames, facts.clips,
                                           {.with_mask = options_.with_mask(),
                                            .with_crowd = options_.with_crowd(),
                                            .first_label = options_.first_label()},
                                           sample));
    return sample;
  }

  absl::StatusOr<Sample> LoadEveryFrame(const Request& request) const override {
    FF_ASSIGN_OR_RETURN(Picture clip,
                        videos_.ClipOf(request.index, AllFramesOf(request.index), /*clips=*/1));
    return Sample{.fields = {{"video", std::move(clip)}}};
  }

  absl::Status Inspect(int64_t index, Findings& findings) const override {
    return internal::InspectVisVideo(videos_, index, findings);
  }

 private:
  // Without `fps` the sampler counts in frames, so any rate serves.
  VideoExtent ExtentOf(int64_t index) const {
    return {videos_.LengthOf(index), options_.has_fps() ? options_.fps() : 1};
  }

  std::vector<int64_t> AllFramesOf(int64_t index) const {
    std::vector<int64_t> frames(videos_.LengthOf(index));
    std::iota(frames.begin(), frames.end(), 0);
    return frames;
  }

  absl::StatusOr<std::vector<int64_t>> FramesFor(const Request& request) const {
    VideoExtent extent = ExtentOf(request.index);
    if (request.context.bucket) extent.wanted_frames = request.context.bucket->num_frames;
    if (sampler_) return SampleClips(*sampler_, extent, request.frames_random);
    if (extent.wanted_frames > 0 && extent.wanted_frames != extent.frames) {
      return InvalidArgument("its bucket has ", extent.wanted_frames, " of its ", extent.frames,
                             " frames; give the dataset a sampler to choose them");
    }
    return AllFramesOf(request.index);
  }

  YouTubeVisOptions options_;
  VisVideos videos_;
  std::shared_ptr<const FrameSampler> sampler_;  // Null for whole videos.
  bool numbered_ = true;                         // Every video's id is a whole number.
};

FRAMEFEED_REGISTER(Dataset, "YouTubeVis", YouTubeVis, YouTubeVisOptions);

}  // namespace
}  // namespace framefeed
