#include <algorithm>

#include "framefeed/core/warnings.h"
#include "framefeed/decode/stretch.h"
#include "framefeed/decode/video_reader.h"
#include "framefeed/sampling/frames/positions.h"
#include "framefeed/transforms/scepter/clip_choice.h"
#include "framefeed/transforms/scepter/decode_video_to_tensor.pb.h"
#include "framefeed/transforms/scepter/meta_values.h"
#include "framefeed/transforms/scepter/registration.h"
#include "framefeed/transforms/transform.h"

namespace framefeed {
namespace {

class DecodeVideoToTensor final : public Transform {
 public:
  static Registry<Transform>::Result Create(const DecodeVideoToTensorOptions& options,
                                            const Resources& resources) {
    if (const std::string& mode = options.sample_mode(); mode != "interval" && mode != "segment") {
      FF_RETURN_IF_ERROR(internal::RefuseToGuess(
          "", absl::StrCat("there is no sample_mode '", mode, "'"), "write interval or segment"));
    }
    return std::make_shared<DecodeVideoToTensor>(options, resources);
  }

  DecodeVideoToTensor(const DecodeVideoToTensorOptions& options, const Resources& resources)
      : options_(options), reading_(internal::ReadingForSamples(resources)) {}

  absl::Status Apply(Sample& sample, Random random) const override {
    FF_ASSIGN_OR_RETURN(const std::string path, internal::MetaPath(sample, "video_path"));
    FF_ASSIGN_OR_RETURN(const auto video, VideoReader::Open(path, reading_));
    FF_ASSIGN_OR_RETURN(const auto whole, internal::Stretch::Of(*video));
    for (int i = 0; i < options_.repeat(); ++i) {
      FF_ASSIGN_OR_RETURN(const auto frames, Choose(sample, whole.extent(), random.Derive(i)));
      FF_ASSIGN_OR_RETURN(Picture clip, video->Defer(frames));
      if (options_.repeat() == 1) {
        internal::SetVideo(sample, std::move(clip), frames);
      } else {
        sample.fields[absl::StrCat("video-", i)] = std::move(clip);
      }
    }
    return absl::OkStatus();
  }

 private:
  absl::StatusOr<std::vector<int64_t>> Choose(const Sample& sample, const VideoExtent& video,
                                              Random random) const {
    const int count = options_.num_frames();
    if (options_.sample_mode() != "interval")
      return internal::ClipChoice{SampleType::SEGMENT, count}.Frames(sample, video, random);
    FF_ASSIGN_OR_RETURN(const auto clip, internal::ClipNumber::Of(sample));
    if (count == 1 && clip.at_random()) return std::vector{random.Integer(0, video.frames - 1)};
    const double span = count * options_.sample_interval() * video.fps / options_.target_fps();
    const double slack = std::max(static_cast<double>(video.frames) - span, 0.0);
    const double start = clip.at_random()  ? random.Real(0, slack)
                         : clip.count == 1 ? slack / 2
                                           : slack * clip.id / clip.count;
    const double end =
        start + span - (options_.sample_minus_interval() ? options_.sample_interval() : 1);
    return internal::SpreadOverTime(count == 1 ? start + (span - 1) / 2 : start, end, count, video);
  }

  DecodeVideoToTensorOptions options_;
  VideoReaderOptions reading_;
};

FF_REGISTER_FOR_SCEPTER("DecodeVideoToTensor", DecodeVideoToTensor, DecodeVideoToTensorOptions);

}  // namespace
}  // namespace framefeed
