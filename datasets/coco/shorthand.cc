#include "framefeed/datasets/coco/shorthand.h"

#include <cmath>

#include "framefeed/core/config/registry.h"
#include "framefeed/core/data/add_field.h"
#include "framefeed/transforms/normalize_levels.pb.h"
#include "framefeed/transforms/pad_to_multiple.pb.h"
#include "framefeed/transforms/random_horizontal_flip.pb.h"
#include "framefeed/transforms/resize_within.pb.h"

namespace framefeed::internal {

namespace {

using Made = Registry<Transform>::Result;

Made ResizeOf(std::span<const int> scales, const CocoShorthand::Keys& keys) {
  if (scales.empty()) return nullptr;
  ResizeWithinOptions options;
  options.mutable_scales()->Assign(scales.begin(), scales.end());
  if (keys.as_range) options.set_scale_mode(*keys.as_range ? Scaling::RANGE : Scaling::VALUE);
  options.set_antialias(keys.antialias);
  return Registry<Transform>::Create(options);
}

Made FlipOf(double probability) {
  RandomHorizontalFlipOptions options;
  options.set_p(probability);
  return Registry<Transform>::Create(options);
}

// Of the image, or of the only picture. Nothing if there is none, or its map is not known.
std::optional<double> AreaFactorOf(const Sample& sample) {
  std::vector<const Picture*> pictures;
  for (const auto& [key, value] : sample.fields) {
    if (const auto* picture = std::get_if<Picture>(&value);
        picture && (key == "image" || !sample.fields.contains("image")))
      pictures.push_back(picture);
  }
  if (pictures.size() != 1 || std::isnan(pictures[0]->matrix().xx)) return std::nullopt;
  return pictures[0]->matrix().determinant();
}

// A transform may have renamed the image, so this goes by kind.
absl::Status NormalizeAndPad(const std::vector<std::shared_ptr<const Transform>>& steps,
                             Sample& sample) {
  bool found = false;
  for (const auto& [key, value] : sample.fields) {
    const auto* const picture = std::get_if<Picture>(&value);
    if (picture == nullptr) continue;
    FF_RETURN_IF_ERROR(
        AddGeneratedField(sample, key + "_size", SizeTensor(picture->size()), "Coco"));
    found = true;
  }
  for (const auto& step : steps) {
    if (!found)
      return InvalidArgument(
          "the transforms left no picture for mean, std and size_divisor to act on");
    FF_RETURN_IF_ERROR(step->Apply(sample, Random(0)));
  }
  return absl::OkStatus();
}

}  // namespace

absl::StatusOr<CocoShorthand> CocoShorthand::Of(const Keys& keys) {
  CocoShorthand shorthand;
  const std::span<const int> scales = keys.scales;
  // It also checks the keys for test mode.
  FF_ASSIGN_OR_RETURN(const Step drawn_scale, ResizeOf(scales, keys));
  for (size_t first = 0; keys.test_mode && first < scales.size(); first += 2) {
    FF_ASSIGN_OR_RETURN(shorthand.resizes_.emplace_back(),
                        ResizeOf(scales.subspan(first, 2), keys));
  }
  if (shorthand.resizes_.empty()) shorthand.resizes_.push_back(drawn_scale);
  FF_ASSIGN_OR_RETURN(shorthand.flips_.emplace_back(),
                      FlipOf(keys.test_mode ? 0 : keys.flip_ratio));
  if (keys.test_mode && keys.flip_ratio > 0) {
    FF_ASSIGN_OR_RETURN(shorthand.flips_.emplace_back(), FlipOf(1));
  }
  if (!keys.mean.empty() || !keys.std.empty()) {
    NormalizeLevelsOptions options;
    options.mutable_mean()->Assign(keys.mean.begin(), keys.mean.end());
    options.mutable_std()->Assign(keys.std.begin(), keys.std.end());
    FF_ASSIGN_OR_RETURN(shorthand.finishers_.emplace_back(), Registry<Transform>::Create(options));
  }
  if (keys.size_divisor > 1) {
    PadToMultipleOptions options;
    options.set_multiple(keys.size_divisor);
    FF_ASSIGN_OR_RETURN(shorthand.finishers_.emplace_back(), Registry<Transform>::Create(options));
  }
  return shorthand;
}

absl::Status CocoShorthand::Apply(Sample& sample, int64_t view, Random random) const {
  sample.meta["scale_factor"] = 1.0;
  if (const Step& resize = resizes_[view / flips_.size()])
    FF_RETURN_IF_ERROR(resize->Apply(sample, random.Derive(1)));
  FF_RETURN_IF_ERROR(flips_[view % flips_.size()]->Apply(sample, random.Derive(0)));
  const double factor = std::get<double>(sample.meta.at("scale_factor"));
  const double before = AreaFactorOf(sample).value_or(1);
  sample.meta["flip"] = int64_t{before < 0};

  sample.final_step = [factor, before, finishers = finishers_](Sample& transformed) {
    Fields& meta = transformed.meta;
    const double change = AreaFactorOf(transformed).value_or(before) / before;
    if (change < 0 && meta.contains("flip")) meta["flip"] = int64_t{before > 0};
    if (std::abs(change) != 1 && meta.contains("scale_factor"))
      meta["scale_factor"] = factor * std::sqrt(std::abs(change));
    return NormalizeAndPad(finishers, transformed);
  };
  return absl::OkStatus();
}

}  // namespace framefeed::internal
