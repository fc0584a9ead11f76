#include <utility>

#include "framefeed/core/config/registry.h"
#include "framefeed/datasets/images/images.pb.h"
#include "framefeed/datasets/inspection.h"
#include "framefeed/datasets/listed_dataset.h"
#include "framefeed/decode/image_reader.h"
#include "framefeed/io/remote_source.h"
#include "framefeed/transforms/image_options.h"

namespace framefeed {
namespace {

class Images final : public internal::ListedDataset {
 public:
  static Registry<Dataset>::Result Create(const ImagesOptions& options) {
    FF_ASSIGN_OR_RETURN(auto files,
                        internal::LabelledFiles::Load(options, {"image", IsImageName, false}));
    return std::make_shared<Images>(options, std::move(files));
  }

  Images(const ImagesOptions& options, internal::LabelledFiles files)
      : ListedDataset(std::move(files)),
        loads_(options.load()),
        has_shards_(!options.shards().empty()),
        decoding_(internal::ImageOptionsOf(options)) {}

  absl::StatusOr<std::optional<SampleShape>> KnownShapeOf(int64_t index) const override {
    const internal::KnownFiles::Scope scope(files().known());
    if (const std::optional<Size> stated = StatedSizeOf(index)) return SampleShape{*stated};
    FF_ASSIGN_OR_RETURN(const auto pixels, OpenImage(NameOf(index), decoding_));
    return SampleShape{pixels->frame_size()};
  }

  // Only the tables of `shards` are known by now, and looking ahead must not wait for one.
  bool Expect(int64_t index) const override {
    const internal::KnownFiles::Scope scope(files().known());
    return loads_ && has_shards_ && internal::AskEarlyForMember(NameOf(index));
  }

  absl::StatusOr<Sample> Get(int64_t index, Random) const override {
    const internal::KnownFiles::Scope scope(files().known());
    const std::string path = NameOf(index);
    Sample sample;
    if (loads_) {
      FF_ASSIGN_OR_RETURN(auto pixels, OpenImage(path, decoding_));
      sample.fields["image"] = Picture::Images(std::move(pixels));
    }
    FF_RETURN_IF_ERROR(files().Describe(index, sample));
    sample.meta["img_path"] = path;
    return sample;
  }

  absl::Status Inspect(int64_t index, Findings& findings) const override {
    const internal::KnownFiles::Scope scope(files().known());
    return internal::InspectImage(NameOf(index), decoding_, findings).status();
  }

 private:
  bool loads_;
  bool has_shards_;
  ImageOptions decoding_;
};

FRAMEFEED_REGISTER(Dataset, "Images", Images, ImagesOptions);

}  // namespace
}  // namespace framefeed
