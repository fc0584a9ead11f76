#include "framefeed/decode/frame_folder_reader.h"
#include "framefeed/transforms/base/missing_key.h"
#include "framefeed/transforms/scepter/clip_choice.h"
#include "framefeed/transforms/scepter/image_flavour.h"
#include "framefeed/transforms/scepter/load_video_from_frame_list.pb.h"
#include "framefeed/transforms/scepter/meta_values.h"
#include "framefeed/transforms/scepter/registration.h"
#include "framefeed/transforms/transform.h"

namespace framefeed {
namespace {

class LoadVideoFromFrameList final : public Transform {
 public:
  static Registry<Transform>::Result Create(const LoadVideoFromFrameListOptions& options,
                                            const Resources& resources) {
    FF_ASSIGN_OR_RETURN(const auto choice, internal::ClipChoice::Of(options));
    return std::make_shared<LoadVideoFromFrameList>(choice,
                                                    internal::ImageFlavour(options, resources));
  }

  LoadVideoFromFrameList(const internal::ClipChoice& choice, const ImageOptions& decoding)
      : choice_(choice), decoding_(decoding) {}

  absl::Status Apply(Sample& sample, Random random) const override {
    FF_ASSIGN_OR_RETURN(const std::vector<std::string> paths,
                        internal::MetaPaths(sample, "frames"));
    if (!sample.meta.contains("fps")) return internal::MissingKey("the sample's meta", "fps");
    FF_ASSIGN_OR_RETURN(const double fps, internal::MetaNumberOr(sample, "fps", 0));
    if (fps < 1e-6 || fps > 1e6) return InvalidArgument("meta's fps must be from 1e-6 to 1e6");
    FF_ASSIGN_OR_RETURN(const auto frames,
                        choice_.Frames(sample, {std::ssize(paths), fps}, random));

    std::vector<std::string> taken;
    for (const int64_t frame : frames) taken.push_back(paths[frame]);
    FF_ASSIGN_OR_RETURN(Picture clip, DeferFrameFiles(taken, 1, decoding_));
    internal::SetVideo(sample, std::move(clip), frames);
    sample.meta.erase("frames");
    return absl::OkStatus();
  }

 private:
  internal::ClipChoice choice_;
  ImageOptions decoding_;
};

FF_REGISTER_FOR_SCEPTER("LoadVideoFromFrameList", LoadVideoFromFrameList,
                        LoadVideoFromFrameListOptions);

}  // namespace
}  // namespace framefeed
