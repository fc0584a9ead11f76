#include <optional>
#include <utility>

#include "framefeed/core/config/registry.h"
#include "framefeed/datasets/coco/coco.pb.h"
#include "framefeed/datasets/coco/coco_drawing.h"
#include "framefeed/datasets/coco/coco_images.h"
#include "framefeed/datasets/coco/coco_inspection.h"
#include "framefeed/datasets/coco/coco_keypoints.h"
#include "framefeed/datasets/coco/proposals.h"
#include "framefeed/datasets/coco/shorthand.h"
#include "framefeed/datasets/dataset.h"
#include "framefeed/decode/label_png.h"

namespace framefeed {
namespace {

using internal::CocoImages;
using internal::CocoSelection;
using internal::CocoShorthand;

// What has a row for each of an image's objects, or for each of its proposals.
constexpr char kObjectGroup[] = "boxes";
constexpr char kProposalGroup[] = "proposals";

Annotation MemberOf(std::string group) { return {"image", std::move(group), {.objects = true}}; }

Boxes BoxesOf(const std::vector<std::array<double, 4>>& boxes, std::string group = {}) {
  Boxes result = {"image", {}, std::move(group)};
  for (const auto& [x, y, width, height] : boxes) {
    result.corners.push_back({static_cast<float>(x), static_cast<float>(y),
                              static_cast<float>(x + width), static_cast<float>(y + height)});
  }
  return result;
}

internal::CocoNeeds NeedsOf(const CocoOptions& options) {
  using enum internal::CocoNeeds;
  if (options.test_mode()) return options.debug() || options.has_debug_folder() ? kBoxes : kImages;
  return options.with_mask() ? kMasks : kBoxes;
}

internal::CocoCrowds CrowdsOf(const CocoOptions& options) {
  using enum internal::CocoCrowds;
  if (!options.has_crowds()) return options.test_mode() ? kIgnore : kAuto;
  return options.crowds() == CocoOptions::OBJECTS ? kObjects : kIgnore;
}

absl::StatusOr<CocoShorthand> ShorthandOf(const CocoOptions& options) {
  return CocoShorthand::Of({.scales = {options.scales().begin(), options.scales().end()},
                            .as_range = options.has_scale_mode()
                                            ? std::optional(options.scale_mode() == Scaling::RANGE)
                                            : std::nullopt,
                            .antialias = options.antialias(),
                            .flip_ratio = options.flip_ratio(),
                            .mean = {options.mean().begin(), options.mean().end()},
                            .std = {options.std().begin(), options.std().end()},
                            .size_divisor = options.size_divisor(),
                            .test_mode = options.test_mode()});
}

class Coco final : public Dataset, public Table {
 public:
  static Registry<Dataset>::Result Create(const CocoOptions& options, const Resources& resources) {
    const bool testing = options.test_mode();
    FF_ASSIGN_OR_RETURN(CocoShorthand shorthand, ShorthandOf(options));
    FF_ASSIGN_OR_RETURN(
        CocoImages images,
        CocoImages::Open(
            {.annotations = options.annotations(),
             .root = options.has_root() ? options.root() : ParentPath(options.annotations()),
             .classes = {options.classes().begin(), options.classes().end()},
             .keep = testing || options.keep_empty() ? CocoSelection::Keep::kAll
                                                     : CocoSelection::Keep::kWithObjects,
             .min_size = testing ? 0 : options.min_size(),
             .with_masks = options.with_mask() && options.check_masks_first() && !testing,
             .allow_truncated = options.allow_truncated(),
             .needs = NeedsOf(options),
             .drawn_on = static_cast<CocoSelection::Canvas>(options.boxes_drawn_on()),
             .crowds = CrowdsOf(options),
             .resources = resources}));
    if (!testing) {
      FF_RETURN_IF_ERROR(internal::CheckThatBoxesAreNoCorners(images));
      internal::WarnOfLostAnnotations(images);
    }
    auto coco = std::make_shared<Coco>(options, std::move(images), std::move(shorthand));
    if (options.with_keypoints() && !testing) {
      FF_ASSIGN_OR_RETURN(coco->keypoints_,
                          internal::CocoKeypoints::Of(coco->images_, options.flip_pairs()));
      if (options.flip_ratio() > 0)
        FF_RETURN_IF_ERROR(coco->keypoints_->CheckThatTheyMirror(options.annotations()));
    }
    if (options.has_proposals()) {
      FF_ASSIGN_OR_RETURN(auto source, OpenFile(options.proposals()));
      FF_ASSIGN_OR_RETURN(
          coco->proposals_,
          internal::ProposalFile::Open(std::move(source), coco->images_.file().image_records));
    }
    return coco;
  }

  Coco(const CocoOptions& options, CocoImages images, CocoShorthand shorthand)
      : options_(options),
        images_(std::move(images)),
        shorthand_(std::move(shorthand)),
        views_(shorthand_.views()) {
    for (int64_t i = 0; i < images_.size() && numbered_; ++i) {
      numbered_ = internal::NumberOfId(images_.IdOf(i)).has_value();
    }
  }

  const Table& table() const override { return *this; }
  int64_t size() const override { return images_.size() * views_; }
  std::string NameOf(int64_t index) const override { return images_.PathOf(index / views_); }
  bool wants_padding() const override { return true; }

  std::vector<std::string> classes() const override {
    std::vector<std::string> names(options_.first_label(), "background");
    for (auto& category : images_.Categories()) names.push_back(std::move(category.name));
    return names;
  }

  std::vector<std::string> category_ids() const override {
    std::vector<std::string> ids(options_.first_label());
    for (auto& category : images_.Categories()) ids.push_back(std::move(category.id));
    return ids;
  }

  std::vector<uint8_t> AspectGroups() const override {
    std::vector<uint8_t> groups;
    for (const uint8_t group : images_.AspectGroups()) groups.insert(groups.end(), views_, group);
    return groups;
  }

  absl::StatusOr<SampleShape> ShapeOf(int64_t index) const override {
    return SampleShape{images_.ImageAt(index / views_).size};
  }

  absl::StatusOr<Sample> Load(const Request& request) const override {
    FF_ASSIGN_OR_RETURN(Sample sample, LoadImage(request.index));
    FF_RETURN_IF_ERROR(shorthand_.Apply(sample, request.index % views_, request.random));
    return sample;
  }

  absl::Status Inspect(int64_t index, Findings& findings) const override {
    return index % views_ == 0 ? internal::InspectCocoImage(images_, index / views_, findings)
                               : absl::OkStatus();
  }

 private:
  absl::StatusOr<Sample> LoadImage(int64_t index) const {
    const int64_t image = index / views_;
    Sample sample;
    FF_ASSIGN_OR_RETURN(Picture picture,
                        images_.PictureOf(image, options_.rgb_order() == Color::BGR));
    const Size size = picture.size();
    sample.fields["image"] = std::move(picture);
    sample.fields["original_size"] = SizeTensor(size);
    const std::string id(images_.IdOf(image));
    sample.fields["image_id"] = numbered_ ? Value(*internal::NumberOfId(id)) : Value(id);
    sample.meta["img_path"] = NameOf(index);
    if (!options_.test_mode()) FF_RETURN_IF_ERROR(AddGroundTruth(image, size, sample));
    if (proposals_) FF_RETURN_IF_ERROR(AddProposals(image, sample));
    if (options_.debug() || options_.has_debug_folder())
      FF_RETURN_IF_ERROR(AddDrawing(index, sample));
    return sample;
  }

  absl::Status AddGroundTruth(int64_t image, Size size, Sample& sample) const {
    CocoImages::Objects objects = images_.ObjectsOf(image);
    for (int64_t& label : objects.labels) label += options_.first_label() - 1;
    sample.fields["boxes"] = BoxesOf(objects.boxes, kObjectGroup);
    if (keypoints_)
      sample.fields["keypoints"] = keypoints_->OfObjects(images_, image, MemberOf(kObjectGroup));
    if (options_.with_label()) {
      Rows labels = {MemberOf(kObjectGroup),
                     Tensor::Of(objects.labels, {std::ssize(objects.labels)})};
      labels.holds_classes = true;
      sample.fields["labels"] = std::move(labels);
    }
    if (options_.with_crowd()) sample.fields["crowd_boxes"] = BoxesOf(objects.crowds);
    if (!options_.with_mask()) return absl::OkStatus();
    FF_ASSIGN_OR_RETURN(Picture masks, images_.MasksOf(image, size));
    sample.fields["masks"] =
        Masks{MemberOf(kObjectGroup), std::move(masks), Filter::kNearestOpenCv};
    return absl::OkStatus();
  }

  absl::Status AddProposals(int64_t image, Sample& sample) const {
    const int64_t record = images_.ImageAt(image).record;
    FF_ASSIGN_OR_RETURN(const auto proposals, proposals_->Read(record, options_.max_proposals()));
    if (!proposals.corners.empty() && proposals.scored != proposals_->scored()) {
      return InvalidArgument(options_.proposals(), ": arr_", record,
                             " and the first array differ in whether they have scores");
    }
    sample.fields["proposals"] = Boxes{"image", proposals.corners, kProposalGroup};
    if (proposals_->scored())
      sample.fields["proposal_scores"] = Rows{
          MemberOf(kProposalGroup), Tensor::Of(proposals.scores, {std::ssize(proposals.scores)})};
    return absl::OkStatus();
  }

  absl::Status AddDrawing(int64_t index, Sample& sample) const {
    FF_ASSIGN_OR_RETURN(const Tensor drawing,
                        internal::DrawAnnotations(images_, index / views_, Random(index)));
    if (options_.debug()) sample.meta["drawing"] = drawing;
    if (!options_.has_debug_folder()) return absl::OkStatus();
    return WritePng(absl::StrCat(options_.debug_folder(), "/", index, ".png"), drawing);
  }

  CocoOptions options_;
  CocoImages images_;
  std::optional<internal::ProposalFile> proposals_;
  std::optional<internal::CocoKeypoints> keypoints_;
  CocoShorthand shorthand_;
  int64_t views_;
  bool numbered_ = true;  // Every image's id is a whole number.
};

FRAMEFEED_REGISTER(Dataset, "Coco", Coco, CocoOptions);

}  // namespace
}  // namespace framefeed
