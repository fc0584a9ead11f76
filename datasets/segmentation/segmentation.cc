#include <algorithm>
#include <utility>
#include <vector>

#include "framefeed/core/config/registry.h"
#include "framefeed/datasets/annotated_image.h"
#include "framefeed/datasets/dataset.h"
#include "framefeed/datasets/inspection.h"
#include "framefeed/datasets/segmentation/label_meanings.h"
#include "framefeed/datasets/segmentation/mask_pairs.h"
#include "framefeed/datasets/segmentation/segmentation.pb.h"
#include "framefeed/decode/image_reader.h"
#include "framefeed/io/location.h"
#include "framefeed/transforms/base/image_options.h"
#include "framefeed/transforms/picture_edits.h"

namespace framefeed {

namespace {

internal::LabelKeys LabelKeysOf(const SegmentationOptions& options, const Resources& resources) {
  return {.masks = options.masks(),
          .classes = {options.classes().begin(), options.classes().end()},
          .ignore = options.has_ignore() ? std::optional(options.ignore()) : std::nullopt,
          .label_map = {options.label_map().begin(), options.label_map().end()},
          .reduce_zero_label = options.has_reduce_zero_label()
                                   ? std::optional(options.reduce_zero_label())
                                   : std::nullopt,
          .soft_edges = internal::SoftEdgesOf(options),
          .resources = resources};
}

std::vector<std::string> ExampleMasks(const std::string& folder,
                                      const std::vector<internal::MaskPair>& pairs) {
  const size_t count = std::min<size_t>(pairs.size(), 16);
  std::vector<std::string> paths;
  for (size_t i = 0; i < count; ++i)
    paths.push_back(JoinListed(folder, pairs[i * pairs.size() / count].mask));
  return paths;
}

class Segmentation final : public Dataset, public Table {
 public:
  static Registry<Dataset>::Result Create(const SegmentationOptions& options,
                                          const Resources& resources) {
    FF_ASSIGN_OR_RETURN(
        auto pairs, internal::ListMaskPairs(
                        {options.images(), options.masks(),
                         options.has_list() ? std::optional(options.list()) : std::nullopt,
                         options.image_suffix(), options.mask_suffix(), options.skip_unpaired()}));
    FF_ASSIGN_OR_RETURN(auto meanings,
                        internal::LabelMeanings::Of(LabelKeysOf(options, resources),
                                                    ExampleMasks(options.masks(), pairs)));
    return std::make_shared<Segmentation>(options, std::move(pairs), std::move(meanings),
                                          resources);
  }

  Segmentation(const SegmentationOptions& options, std::vector<internal::MaskPair> pairs,
               internal::LabelMeanings meanings, Resources resources)
      : options_(options),
        pairs_(std::move(pairs)),
        meanings_(std::move(meanings)),
        resources_(std::move(resources)) {}

  const Table& table() const override { return *this; }
  int64_t size() const override { return std::ssize(pairs_); }
  std::string NameOf(int64_t index) const override {
    return JoinListed(options_.images(), pairs_[index].image);
  }
  std::vector<std::string> classes() const override {
    return {options_.classes().begin(), options_.classes().end()};
  }

  absl::StatusOr<SampleShape> ShapeOf(int64_t index) const override {
    FF_ASSIGN_OR_RETURN(const auto pixels, ImageOf(index));
    return SampleShape{pixels->frame_size()};
  }

  absl::StatusOr<Sample> Load(const Request& request) const override {
    const int64_t index = request.index;
    FF_ASSIGN_OR_RETURN(const auto pixels, ImageOf(index));
    const std::string mask_path = MaskPathOf(index);
    FF_ASSIGN_OR_RETURN(const Tensor labels, meanings_.Read(mask_path));
    FF_ASSIGN_OR_RETURN(Picture map, PictureOf(labels, Layout::kTHW, /*is_clip=*/false));
    const Size size = pixels->frame_size();
    if (map.size() != size) {
      const bool is_turned = map.size() == Size{size.width, size.height};
      return DataLoss(mask_path, ": ", internal::SizesDiffer(map.size(), "its image is", size),
                      is_turned ? "; see exif_orientation" : "");
    }
    Masks masks = {{.picture_key = "image", .holds_classes = true},
                   std::move(map),
                   Filter::kNearestPillow,
                   static_cast<float>(meanings_.ignore())};
    return Sample{.fields = {{"image", Picture::Images(pixels)},
                             {"masks", std::move(masks)},
                             {"original_size", SizeTensor(size)}},
                  .meta = {{"img_path", NameOf(index)}, {"mask_path", mask_path}}};
  }

  absl::Status Inspect(int64_t index, Findings& findings) const override {
    FF_RETURN_IF_ERROR(internal::InspectImage(NameOf(index), decoding(), findings).status());
    const std::string path = MaskPathOf(index);
    return internal::NoteBadMask(path, meanings_.Read(path).status(), findings);
  }

 private:
  ImageOptions decoding() const {
    return {.exif_orientation = !options_.has_exif_orientation() || options_.exif_orientation(),
            .resources = resources_,
            .mode = internal::ImageModeOf(options_)};
  }

  absl::StatusOr<std::shared_ptr<const PixelSource>> ImageOf(int64_t index) const {
    if (options_.has_exif_orientation()) return OpenImage(NameOf(index), decoding());
    FF_ASSIGN_OR_RETURN(const internal::AnnotatedImage image,
                        internal::OpenAsAnnotated(
                            NameOf(index), decoding(),
                            [&] { return internal::SizeOfMask(MaskPathOf(index), resources_); },
                            "set exif_orientation to true or false"));
    return image.pixels;
  }

  std::string MaskPathOf(int64_t index) const {
    return JoinListed(options_.masks(), pairs_[index].mask);
  }

  SegmentationOptions options_;
  std::vector<internal::MaskPair> pairs_;
  internal::LabelMeanings meanings_;
  Resources resources_;
};

FRAMEFEED_REGISTER(Dataset, "Segmentation", Segmentation, SegmentationOptions);

}  // namespace

}  // namespace framefeed
