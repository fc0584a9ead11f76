#include <algorithm>
#include <utility>
#include <vector>

#include "framefeed/core/config/registry.h"
#include "framefeed/datasets/catalog.h"
#include "framefeed/datasets/inspection.h"
#include "framefeed/datasets/segmentation/mask_pairs.h"
#include "framefeed/datasets/segmentation/segmentation.pb.h"
#include "framefeed/decode/image_reader.h"
#include "framefeed/decode/label_png.h"
#include "framefeed/io/known_files.h"
#include "framefeed/io/location.h"
#include "framefeed/transforms/picture_edits.h"

namespace framefeed {

namespace {

class Segmentation final : public Dataset, public internal::Catalog {
 public:
  static Registry<Dataset>::Result Create(const SegmentationOptions& options) {
    FF_ASSIGN_OR_RETURN(
        auto pairs,
        internal::ListMaskPairs({options.images(), options.masks(),
                                 options.has_list() ? std::optional(options.list()) : std::nullopt,
                                 options.image_suffix(), options.mask_suffix()}));
    return std::make_shared<Segmentation>(options, std::move(pairs));
  }

  Segmentation(const SegmentationOptions& options, std::vector<internal::MaskPair> pairs)
      : options_(options),
        pairs_(std::move(pairs)),
        decoding_{.exif_orientation = options.exif_orientation()} {}

  int64_t size() const override { return std::ssize(pairs_); }
  std::string NameOf(int64_t index) const override {
    return JoinListed(options_.images(), pairs_[index].image);
  }
  std::vector<std::string> classes() const override {
    return {options_.classes().begin(), options_.classes().end()};
  }

  absl::StatusOr<std::optional<SampleShape>> KnownShapeOf(int64_t index) const override {
    FF_ASSIGN_OR_RETURN(const auto pixels, OpenImage(NameOf(index), decoding_));
    return SampleShape{pixels->frame_size()};
  }

  absl::StatusOr<Sample> Get(int64_t index, Random) const override {
    const internal::KnownFiles::Scope scope(known_);
    FF_ASSIGN_OR_RETURN(const auto pixels, OpenImage(NameOf(index), decoding_));
    const std::string mask_path = MaskPathOf(index);
    FF_ASSIGN_OR_RETURN(const Tensor labels, ReadLabelPng(mask_path));
    FF_ASSIGN_OR_RETURN(Picture map, PictureOf(labels, Layout::kTHW, /*is_clip=*/false));
    const Size size = pixels->frame_size();
    if (map.size() != size) {
      const bool is_turned = map.size() == Size{size.width, size.height};
      return DataLoss(mask_path, ": ", internal::SizesDiffer(map.size(), "its image is", size),
                      is_turned ? "; see exif_orientation" : "");
    }
    const auto ignore = static_cast<uint8_t>(options_.ignore());
    return Sample{.fields = {{"image", Picture::Images(pixels)},
                             {"masks", Masks{"image", std::move(map), Filter::kNearestPillow,
                                             /*stacked=*/true, ignore}},
                             {"original_size", SizeTensor(size)}},
                  .meta = {{"img_path", NameOf(index)}, {"mask_path", mask_path}}};
  }

  absl::Status Inspect(int64_t index, Findings& findings) const override {
    FF_RETURN_IF_ERROR(internal::InspectImage(NameOf(index), decoding_, findings).status());
    const absl::StatusOr<Tensor> labels = ReadLabelPng(MaskPathOf(index));
    if (!labels.ok()) return internal::NoteUnreadable(MaskPathOf(index), labels.status(), findings);
    const auto has_no_class = [&](int label) {
      return label >= options_.classes_size() && label != options_.ignore();
    };
    const std::span<const uint8_t> values = labels->values<uint8_t>();
    if (const auto odd = std::ranges::find_if(values, has_no_class);
        odd != values.end() && !options_.classes().empty()) {
      findings.push_back({Finding::Kind::kBadAnnotation, MaskPathOf(index),
                          absl::StrCat("it has the label ", *odd, ", but there are only ",
                                       options_.classes_size(), " classes"),
                          "correct the file, `classes` or `ignore`", /*warning=*/true});
    }
    return absl::OkStatus();
  }

 private:
  std::string MaskPathOf(int64_t index) const {
    return JoinListed(options_.masks(), pairs_[index].mask);
  }

  SegmentationOptions options_;
  std::vector<internal::MaskPair> pairs_;
  ImageOptions decoding_;
  std::shared_ptr<const internal::KnownFiles> known_ = internal::KnownFiles::New();
};

FRAMEFEED_REGISTER(Dataset, "Segmentation", Segmentation, SegmentationOptions);

}  // namespace

}  // namespace framefeed
