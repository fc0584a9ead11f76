// A dataset. It describes each sample, and the loader decodes after the transforms have had their
// say.

#include <memory>
#include <string>
#include <utility>
#include <vector>

#include "framefeed/core/config/registry.h"
#include "framefeed/datasets/dataset.h"
#include "framefeed/decode/video_reader.h"
#include "frames.pb.h"

namespace example {

class Frames : public framefeed::Dataset, public framefeed::Table {
 public:
  static absl::StatusOr<std::shared_ptr<const Dataset>> Create(
      const FramesOptions& options, const framefeed::Resources& resources) {
    // The resources bring the config's `cache` to the reader.
    FF_ASSIGN_OR_RETURN(auto video, framefeed::VideoReader::Open(
                                        options.path(), {.threads = 1, .resources = resources}));
    return std::make_shared<Frames>(std::move(video), options.stride());
  }

  Frames(std::shared_ptr<const framefeed::VideoReader> video, int stride)
      : video_(std::move(video)), stride_(stride) {}

  const Table& table() const override { return *this; }
  int64_t size() const override { return (video_->size() + stride_ - 1) / stride_; }
  std::string NameOf(int64_t) const override { return video_->name(); }

  absl::StatusOr<framefeed::Sample> Load(const framefeed::Request& request) const override {
    framefeed::Sample sample;
    FF_ASSIGN_OR_RETURN(sample.fields["video"],
                        video_->Defer(std::vector<int64_t>{request.index * stride_}));
    const auto height = static_cast<float>(video_->frame_size().height);
    const auto width = static_cast<float>(video_->frame_size().width);
    sample.fields["boxes"] =
        framefeed::Boxes{"video", {{width / 4, height / 4, width * 3 / 4, height * 3 / 4}}};
    return sample;
  }

 private:
  std::shared_ptr<const framefeed::VideoReader> video_;
  int stride_;
};

FRAMEFEED_REGISTER(framefeed::Dataset, "Frames", Frames, FramesOptions);

}  // namespace example
