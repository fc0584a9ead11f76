#include "framefeed/decode/stretch.h"
#include "framefeed/decode/video_reader.h"
#include "framefeed/transforms/scepter/clip_choice.h"
#include "framefeed/transforms/scepter/load_video_from_file.pb.h"
#include "framefeed/transforms/scepter/meta_values.h"
#include "framefeed/transforms/scepter/registration.h"
#include "framefeed/transforms/transform.h"

namespace framefeed {
namespace {

class LoadVideoFromFile final : public Transform {
 public:
  static Registry<Transform>::Result Create(const LoadVideoFromFileOptions& options,
                                            const Resources& resources) {
    FF_ASSIGN_OR_RETURN(const auto choice, internal::ClipChoice::Of(options));
    return std::make_shared<LoadVideoFromFile>(choice, resources);
  }

  LoadVideoFromFile(const internal::ClipChoice& choice, const Resources& resources)
      : choice_(choice), reading_(internal::ReadingForSamples(resources)) {}

  absl::Status Apply(Sample& sample, Random random) const override {
    FF_ASSIGN_OR_RETURN(const std::string path, internal::MetaPath(sample, "video_path"));
    FF_ASSIGN_OR_RETURN(const auto video, VideoReader::Open(path, reading_));
    FF_ASSIGN_OR_RETURN(const auto whole, internal::Stretch::Of(*video));
    FF_ASSIGN_OR_RETURN(const auto frames,
                        WithContext(choice_.Frames(sample, whole.extent(), random), path));
    FF_ASSIGN_OR_RETURN(Picture clip, video->Defer(frames));
    internal::SetVideo(sample, std::move(clip), frames);
    return absl::OkStatus();
  }

 private:
  internal::ClipChoice choice_;
  VideoReaderOptions reading_;
};

FF_REGISTER_FOR_SCEPTER("LoadVideoFromFile", LoadVideoFromFile, LoadVideoFromFileOptions);

}  // namespace
}  // namespace framefeed
