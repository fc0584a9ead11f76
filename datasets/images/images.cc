#include <utility>

#include "framefeed/core/config/registry.h"
#include "framefeed/core/config/unused_options.h"
#include "framefeed/datasets/images/images.pb.h"
#include "framefeed/datasets/inspection.h"
#include "framefeed/datasets/listed_dataset.h"
#include "framefeed/decode/image_reader.h"
#include "framefeed/io/location.h"
#include "framefeed/transforms/base/image_options.h"

namespace framefeed {
namespace {

bool IsImageOrArrayName(std::string_view name) {
  constexpr std::string_view kArrays[] = {".npy"};
  return IsImageName(name) || HasExtension(name, kArrays);
}

class Images final : public internal::ListedDataset {
 public:
  static Registry<Dataset>::Result Create(const ImagesOptions& options,
                                          const Resources& resources) {
    // Arrays beside photos are seldom pictures, so they are listed only on request.
    const bool lists_arrays = options.mode() == ImageMode::UNCHANGED;
    const auto list = [&](bool with_arrays) {
      return internal::LabelledFiles::Load(
          options, {"image", with_arrays ? IsImageOrArrayName : IsImageName, false}, resources);
    };
    auto listed = list(lists_arrays);
    if (absl::IsInvalidArgument(listed.status()) && !lists_arrays && options.has_root() &&
        !options.has_list() && list(true).ok()) {
      return InvalidArgument(listed.status().message(),
                             "; to take its .npy files, set mode to unchanged");
    }
    FF_ASSIGN_OR_RETURN(auto files, std::move(listed));
    if (files.ignores_columns()) internal::WarnOfUnusedOption("Images", "columns", "without list");
    return std::make_shared<Images>(options, std::move(files));
  }

  Images(const ImagesOptions& options, internal::LabelledFiles files)
      : ListedDataset(std::move(files)),
        loads_(options.load()),
        has_shards_(!options.shards().empty()),
        decoding_(internal::ImageOptionsOf(options, this->files().resources())) {}

  absl::StatusOr<SampleShape> ShapeOf(int64_t index) const override {
    if (const std::optional<Size> stated = StatedSizeOf(index)) return SampleShape{*stated};
    FF_ASSIGN_OR_RETURN(const auto pixels, OpenImage(NameOf(index), decoding_));
    return SampleShape{pixels->frame_size()};
  }

  // Only the tables of `shards` are known by now, and looking ahead must not wait for one.
  void WillLoad(const Request& request) const override {
    if (loads_ && has_shards_) internal::AskEarlyForImage(NameOf(request.index), decoding_);
  }

  absl::StatusOr<Sample> Load(const Request& request) const override {
    const std::string path = NameOf(request.index);
    Sample sample;
    if (loads_) {
      FF_ASSIGN_OR_RETURN(auto pixels, OpenImage(path, decoding_));
      sample.fields["image"] = Picture::Images(std::move(pixels));
    }
    FF_RETURN_IF_ERROR(files().Describe(request.index, sample));
    sample.meta["img_path"] = path;
    return sample;
  }

  absl::Status Inspect(int64_t index, Findings& findings) const override {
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
