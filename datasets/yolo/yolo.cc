#include <algorithm>
#include <map>
#include <numeric>
#include <optional>
#include <utility>
#include <vector>

#include "absl/strings/str_join.h"
#include "framefeed/core/config/registry.h"
#include "framefeed/core/limits.h"
#include "framefeed/core/text.h"
#include "framefeed/core/warnings.h"
#include "framefeed/datasets/coco/mask_pixels.h"
#include "framefeed/datasets/dataset.h"
#include "framefeed/datasets/flip_pairs.h"
#include "framefeed/datasets/inspection.h"
#include "framefeed/datasets/yolo/row_meanings.h"
#include "framefeed/datasets/yolo/split_labels.h"
#include "framefeed/datasets/yolo/yolo.pb.h"
#include "framefeed/decode/image_reader.h"
#include "framefeed/transforms/base/annotations.h"

namespace framefeed {
namespace {

using internal::YoloDataFile;
using internal::YoloObject;
using internal::YoloSample;
using Objects = std::vector<YoloObject>;
using Samples = std::vector<YoloSample>;

// Boxes, labels, masks and keypoints have a row for each of an image's objects.
constexpr char kObjectGroup[] = "boxes";
constexpr int32_t kLeftOut = -1;

Annotation OfEachObject() { return {"image", kObjectGroup, {.objects = true}}; }

Boxes BoxesOf(const Objects& objects, Size size) {
  const BoxFormat written = {BoxFormat::Kind::kCentreAndSize, static_cast<float>(size.width),
                             static_cast<float>(size.height)};
  Boxes boxes = {"image", {}, kObjectGroup};
  for (const YoloObject& object : objects) boxes.corners.push_back(written.ToCorners(object.box));
  return boxes;
}

Rows LabelsOf(const Objects& objects) {
  std::vector<int64_t> numbers;
  for (const YoloObject& object : objects) numbers.push_back(object.label);
  Rows labels = {OfEachObject(), Tensor::Of(std::move(numbers), {std::ssize(objects)})};
  labels.holds_classes = true;
  return labels;
}

absl::StatusOr<Masks> MasksOf(const Objects& objects, Size size) {
  std::vector<kernels::Runs> masks;
  std::vector<int32_t> fine;
  for (const YoloObject& object : objects) {
    fine.clear();
    for (const double share : object.polygon)
      fine.push_back(
          kernels::ToFineGrid(share * (fine.size() % 2 == 0 ? size.width : size.height)));
    const std::span<const int32_t> polygon = fine;
    FF_ASSIGN_OR_RETURN(masks.emplace_back(), kernels::RunsOfPolygons({&polygon, 1}, size));
  }
  // This filter takes each pixel's centre, so a resized mask stays where its polygon would be.
  return Masks{OfEachObject(), internal::MaskPicture(std::move(masks), size),
               Filter::kNearestPillow};
}

Keypoints KeypointsOf(const Objects& objects, Size size, const std::vector<int>& mirrored) {
  const float units[] = {static_cast<float>(size.width), static_cast<float>(size.height), 1};
  std::vector<float> numbers;
  for (const YoloObject& object : objects) {
    for (const float share : object.keypoints) numbers.push_back(share * units[numbers.size() % 3]);
  }
  return {OfEachObject(),
          Tensor::Of(std::move(numbers), {std::ssize(objects), std::ssize(mirrored), 3}), mirrored};
}

// For each keypoint, the one whose place it takes in a mirror image.
absl::StatusOr<std::vector<int>> PartnersOf(const YoloDataFile& file, const YoloOptions& options) {
  const int count = file.keypoints.points;
  if (!options.flip_pairs().empty()) return internal::PartnersByPairs(options.flip_pairs(), count);
  if (file.flip_idx.empty()) return std::vector(count, count == 1 ? 0 : internal::kUnknownPartner);
  std::vector<int> each(count);
  std::iota(each.begin(), each.end(), 0);
  std::vector<int> sorted = file.flip_idx;
  std::ranges::sort(sorted);
  if (sorted == each) return file.flip_idx;
  return InvalidArgument(options.data(), ": flip_idx must have each number from 0 to ", count - 1,
                         " once; correct it, or set flip_pairs");
}

// The label that each of the file's classes gets from `classes`. Empty if they keep their own.
absl::StatusOr<std::vector<int32_t>> ChosenLabels(const YoloDataFile& file,
                                                  const YoloOptions& options) {
  if (options.classes().empty()) return std::vector<int32_t>();
  if (file.names.empty()) {
    if (options.classes_size() == file.class_count) return std::vector<int32_t>();
    return InvalidArgument(options.data(), ": it has no names, so `classes` must name all its ",
                           file.class_count, " classes");
  }
  std::multimap<std::string, size_t> places;
  for (const std::string& name : file.names)
    places.emplace(internal::ClassKey(name), places.size());
  std::vector<int32_t> labels(file.names.size(), kLeftOut);
  for (int32_t label = 0; const std::string& name : options.classes()) {
    const auto [first, past] = places.equal_range(internal::ClassKey(name));
    if (first == past) return InvalidArgument(options.data(), ": it has no class '", name, "'");
    if (labels[first->second] != kLeftOut) return InvalidArgument("classes has '", name, "' twice");
    for (auto place = first; place != past; ++place) labels[place->second] = label;
    ++label;
  }
  return labels;
}

void Relabel(const std::vector<int32_t>& labels, Samples& samples) {
  for (YoloSample& sample : samples) {
    for (YoloObject& object : sample.objects) object.label = labels[object.label];
    std::erase_if(sample.objects,
                  [](const YoloObject& object) { return object.label == kLeftOut; });
  }
}

// Whether samples get masks, which needs a polygon for every object.
absl::StatusOr<bool> GivesMasks(const Samples& samples, const YoloOptions& options) {
  if (options.has_with_mask() && !options.with_mask()) return false;
  const YoloSample* with_box = nullptr;
  bool has_polygons = false;
  for (const YoloSample& sample : samples) {
    for (const YoloObject& object : sample.objects) {
      has_polygons = has_polygons || !object.polygon.empty();
      if (with_box == nullptr && object.polygon.empty()) with_box = &sample;
    }
  }
  if (with_box == nullptr) return has_polygons || options.with_mask();
  constexpr auto kKind = internal::Warning::Kind::kBadAnnotation;
  constexpr char kRemedy[] = "give every object a polygon, or set with_mask to false";
  if (options.with_mask()) {
    FF_RETURN_IF_ERROR(internal::Refuse(
        {kKind, with_box->labels, "it has a box without a polygon, which makes no mask", kRemedy}));
  } else if (has_polygons) {
    internal::Warn({kKind, with_box->labels,
                    "it has a box without a polygon, so no sample of the split has masks",
                    kRemedy});
  }
  return false;
}

class Yolo final : public Dataset, public Table {
 public:
  static Registry<Dataset>::Result Create(const YoloOptions& options, const Resources& resources) {
    FF_ASSIGN_OR_RETURN(const std::string bytes,
                        ReadFile(options.data(), limits::kConfigBytes, resources));
    FF_ASSIGN_OR_RETURN(
        const YoloDataFile file,
        WithContext(internal::ParseYoloDataFile(bytes, options.split()), options.data()));
    FF_ASSIGN_OR_RETURN(const std::vector<int32_t> labels, ChosenLabels(file, options));
    FF_ASSIGN_OR_RETURN(
        const internal::YoloImages images,
        internal::ListYoloImages(options.data(), file,
                                 options.has_root() ? std::optional(options.root()) : std::nullopt,
                                 resources));
    auto yolo = std::make_shared<Yolo>(options, file, resources);
    if (options.test_mode()) {
      for (const std::string& path : images.paths) yolo->samples_.push_back({path});
    } else {
      FF_RETURN_IF_ERROR(yolo->ReadLabels(images, file, labels, options));
    }
    return yolo;
  }

  Yolo(const YoloOptions& options, const YoloDataFile& file, const Resources& resources)
      : classes_(file.names), has_ground_truth_(!options.test_mode()) {
    if (!options.classes().empty())
      classes_.assign(options.classes().begin(), options.classes().end());
    // Ultralytics decodes with OpenCV.
    decoding_ = {.alpha = ImageOptions::Alpha::kDrop,
                 .exif_orientation = options.exif_orientation(),
                 .allow_truncated = options.allow_truncated(),
                 .opencv_cmyk = true,
                 .opencv_quirks = true,
                 .resources = resources};
  }

  const Table& table() const override { return *this; }
  int64_t size() const override { return std::ssize(samples_); }
  std::string NameOf(int64_t index) const override { return samples_[index].image; }
  std::vector<std::string> classes() const override { return classes_; }
  bool wants_padding() const override { return true; }

  absl::StatusOr<SampleShape> ShapeOf(int64_t index) const override {
    FF_ASSIGN_OR_RETURN(const auto pixels, OpenImage(NameOf(index), decoding_));
    return SampleShape{pixels->frame_size()};
  }

  absl::StatusOr<Sample> Load(const Request& request) const override {
    const auto& [path, label_path, objects] = samples_[request.index];
    FF_ASSIGN_OR_RETURN(const auto pixels, OpenImage(path, decoding_));
    const Size size = pixels->frame_size();
    Sample sample = {
        .fields = {{"image", Picture::Images(pixels)}, {"original_size", SizeTensor(size)}},
        .meta = {{"img_path", path}}};
    if (!has_ground_truth_) return sample;
    sample.fields["boxes"] = BoxesOf(objects, size);
    sample.fields["labels"] = LabelsOf(objects);
    if (!mirrored_.empty()) sample.fields["keypoints"] = KeypointsOf(objects, size, mirrored_);
    if (gives_masks_) {
      FF_ASSIGN_OR_RETURN(sample.fields["masks"], WithContext(MasksOf(objects, size), label_path));
    }
    return sample;
  }

  absl::Status Inspect(int64_t index, Findings& findings) const override {
    const YoloSample& sample = samples_[index];
    for (const YoloObject& object : sample.objects) {
      if (!object.ReachesOutside()) continue;
      findings.push_back(
          {Finding::Kind::kBadAnnotation, sample.labels,
           absl::StrCat("the box ", absl::StrJoin(object.box, " "), " reaches outside its image"),
           "write each box as its centre, width and height, and clip it to the image",
           /*warning=*/true});
    }
    return internal::InspectImage(sample.image, decoding_, findings).status();
  }

 private:
  absl::Status ReadLabels(const internal::YoloImages& images, const YoloDataFile& file,
                          const std::vector<int32_t>& chosen_labels, const YoloOptions& options) {
    const std::string& data = options.data();
    const bool has_keypoints = file.keypoints.points > 0;
    if (!has_keypoints && (options.with_keypoints() || !options.flip_pairs().empty()))
      return InvalidArgument(data, ": keypoints need a kpt_shape there, such as [17, 3]");
    const bool with_keypoints =
        options.has_with_keypoints() ? options.with_keypoints() : has_keypoints;
    if (with_keypoints) {
      FF_ASSIGN_OR_RETURN(mirrored_, PartnersOf(file, options));
    }
    FF_ASSIGN_OR_RETURN(samples_, internal::ReadYoloLabels(
                                      images, {file.class_count, file.keypoints, with_keypoints},
                                      options.skip_bad_labels(), decoding_.resources));
    FF_RETURN_IF_ERROR(internal::CheckThatBoxesHaveCentres(samples_, data));
    if (!options.with_mask())
      FF_RETURN_IF_ERROR(internal::CheckThatPolygonsAreNoPoses(samples_, data));
    FF_ASSIGN_OR_RETURN(gives_masks_, GivesMasks(samples_, options));
    if (!chosen_labels.empty()) Relabel(chosen_labels, samples_);
    if (options.keep_empty()) return absl::OkStatus();
    const size_t left_out =
        std::erase_if(samples_, [](const YoloSample& sample) { return sample.objects.empty(); });
    if (!samples_.empty()) return absl::OkStatus();
    return InvalidArgument(data, ": none of the split's ", left_out,
                           " images has an object, and keep_empty is off");
  }

  Samples samples_;
  std::vector<std::string> classes_;
  ImageOptions decoding_;
  bool has_ground_truth_;
  bool gives_masks_ = false;
  std::vector<int> mirrored_;  // As in Keypoints. Empty if samples have none.
};

FRAMEFEED_REGISTER(Dataset, "Yolo", Yolo, YoloOptions);

}  // namespace
}  // namespace framefeed
