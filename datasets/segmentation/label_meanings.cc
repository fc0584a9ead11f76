#include "framefeed/datasets/segmentation/label_meanings.h"

#include <algorithm>
#include <array>

#include "absl/strings/match.h"
#include "absl/strings/numbers.h"
#include "framefeed/core/status.h"
#include "framefeed/core/warnings.h"

namespace framefeed::internal {

namespace {

constexpr int kWhite = 255;
constexpr int kWideWhite = 65535;
constexpr char kWhiteIsUnclear[] =
    "it has only 0 and 255, and 255 may be an object or a label to ignore";
constexpr char kSayWhatWhiteIs[] =
    "set label_map to {255: 1} for an object, or to {255: 255} to ignore it";

bool HasOtherLabels(const MaskFile& mask) {
  return std::bitset(mask.present).reset(0).reset(kWhite).any();
}

bool IsBlackAndWhite(const MaskFile& mask) { return mask.present[kWhite] && !HasOtherLabels(mask); }

bool IsWideBlackAndWhite(const MaskFile& mask) {
  const auto is_black_or_white = [](uint8_t low, uint8_t high) {
    return low == high && (low == 0 || low == kWhite);
  };
  return std::ranges::equal(mask.labels.values<uint8_t>(), mask.high_bytes.values<uint8_t>(),
                            is_black_or_white);
}

}  // namespace

absl::StatusOr<LabelMeanings> LabelMeanings::Of(LabelKeys keys,
                                                const std::vector<std::string>& examples) {
  LabelMeanings meanings(std::move(keys));
  meanings.has_large_labels_ = meanings.keys_.classes.size() > 256;
  FF_RETURN_IF_ERROR(meanings.ReadLabelMap());
  if (meanings.keys_.label_map.empty()) FF_RETURN_IF_ERROR(meanings.LearnFrom(examples));
  return meanings;
}

absl::Status LabelMeanings::ReadLabelMap() {
  std::vector<int> numbers;
  for (const std::string& text : keys_.label_map) {
    int number = 0;
    const bool is_number = absl::SimpleAtoi(text, &number);
    if (!is_number || (number < 0 && number != keys_.ignore) || number > kWideWhite)
      return InvalidArgument("label_map takes numbers from 0 to 65535, not '", text, "'");
    numbers.push_back(number);
  }
  for (size_t i = 0; i + 1 < numbers.size(); i += 2) {
    mapped_[numbers[i]] = numbers[i + 1];
    has_large_labels_ = has_large_labels_ || numbers[i + 1] > kWhite;
  }
  return absl::OkStatus();
}

absl::Status LabelMeanings::LearnFrom(const std::vector<std::string>& examples) {
  const std::string* black_and_white = nullptr;
  const std::string* wide_black_and_white = nullptr;
  std::bitset<256> seen;
  for (const std::string& path : examples) {
    const absl::StatusOr<MaskFile> mask =
        MaskFile::ReadWide(path, keys_.soft_edges, keys_.resources);
    // A bad mask is the error of its own sample.
    if (!mask.ok() && !BlamesTheFile(mask.status())) return mask.status();
    if (!mask.ok() || mask->is_binary) continue;
    if (mask->is_wide()) {
      has_large_labels_ = true;
      if (!IsWideBlackAndWhite(*mask)) return absl::OkStatus();
      wide_black_and_white = &path;
    }
    // Beside other labels, 255 is what VOC and Cityscapes ignore.
    if (mask->present[kWhite] && HasOtherLabels(*mask)) return absl::OkStatus();
    if (black_and_white == nullptr && IsBlackAndWhite(*mask)) black_and_white = &path;
    seen |= mask->present;
  }
  if (wide_black_and_white != nullptr && (seen >> 1).none()) {
    return RefuseToGuess(
        *wide_black_and_white,
        "it has only 0 and 65535, and 65535 may be an object or a label to ignore",
        "set label_map to {65535: 1} for an object, or to {65535: 65535} to ignore it");
  }
  if (!keys_.reduce_zero_label && !seen[kWhite] && LooksLikeAde20k()) {
    FF_RETURN_IF_ERROR(RefuseToGuess(
        keys_.masks, "these look like ADE20K's labels, whose 0 is no class and whose 1 is wall",
        "set reduce_zero_label to true to ignore 0 and count the classes from 0, or to false"));
  }
  const bool has_two_classes = keys_.classes.size() == 2;
  const bool has_several_objects = (seen.reset(kWhite) >> 2).any();
  if (has_several_objects || (ignore() != kWhite && !has_two_classes)) return absl::OkStatus();
  white_ = has_two_classes && !seen[1] ? White::kObject : White::kUnknown;
  saw_white_objects_ = white_ == White::kObject && black_and_white != nullptr;
  if (white_ == White::kObject || black_and_white == nullptr) return absl::OkStatus();
  // If `check` goes on, it need not say the same of every mask.
  white_ = White::kItself;
  return RefuseToGuess(*black_and_white, kWhiteIsUnclear, kSayWhatWhiteIs);
}

bool LabelMeanings::LooksLikeAde20k() const {
  if (keys_.classes.empty())
    return keys_.ignore != 0 && absl::StrContains(keys_.masks, "ADEChallengeData2016");
  return keys_.classes.size() == 150 && keys_.classes[0] == "wall";
}

absl::StatusOr<int> LabelMeanings::LabelOf(int value, const MaskFile& mask,
                                           const std::string& path) const {
  const auto mapped = mapped_.find(value);
  int label = mapped == mapped_.end() ? value : mapped->second;
  const int white = has_large_labels_ || mask.is_wide() ? kWideWhite : kWhite;
  if (keys_.reduce_zero_label.value_or(false) && label != white)
    label = label == 0 || label == ignore() ? ignore() : label - 1;
  const int classes = static_cast<int>(keys_.classes.size());
  if (classes > 0 && label >= classes && label != ignore()) {
    return InvalidArgument(
        path, ": it has the label ", label, ", but there are only ", classes, " classes; ",
        label == classes ? "if 0 is no class, set reduce_zero_label, and else " : "",
        "correct `classes`, or set label_map");
  }
  if (label > kWhite && !has_large_labels_ && !keys_.ignore) {
    return InvalidArgument(path, ": it has the label ", label, ", so 255, which padding gets by ",
                           "default, may be a label too; set ignore, such as to 65535 or 0");
  }
  return label;
}

bool LabelMeanings::FitsInBytes() const {
  return !has_large_labels_ && ignore() >= 0 && ignore() <= kWhite;
}

absl::StatusOr<Tensor> LabelMeanings::LabelsOfWide(const MaskFile& mask,
                                                   const std::string& path) const {
  FF_ASSIGN_OR_RETURN(const Tensor result, Tensor::Allocate(DType::kInt32, mask.labels.shape()));
  const std::span<int32_t> labels = result.values<int32_t>();
  const std::span<uint8_t> low = mask.labels.values<uint8_t>();
  const std::span<const uint8_t> high = mask.high_bytes.values<uint8_t>();
  // Neighbours mostly have one value, so only a change is looked up.
  int known = -1;
  int label = 0;
  int largest = 0;
  for (size_t i = 0; i < labels.size(); ++i) {
    if (const int value = high[i] * 256 + low[i]; value != known) {
      FF_ASSIGN_OR_RETURN(label, LabelOf(value, mask, path));
      known = value;
      largest = std::max(largest, label);
    }
    labels[i] = label;
  }
  if (!FitsInBytes() || largest > kWhite) return result;
  std::ranges::transform(labels, low.begin(), [](int32_t x) { return static_cast<uint8_t>(x); });
  return mask.labels;
}

absl::StatusOr<Tensor> LabelMeanings::Read(const std::string& path) const {
  FF_ASSIGN_OR_RETURN(const MaskFile mask,
                      MaskFile::ReadWide(path, keys_.soft_edges, keys_.resources));
  if (mask.is_wide()) return LabelsOfWide(mask, path);
  const bool may_be_binary = !mask.is_binary && IsBlackAndWhite(mask);
  if (may_be_binary && white_ == White::kUnknown)
    return InvalidArgument(path, ": ", kWhiteIsUnclear, "; ", kSayWhatWhiteIs);
  if (saw_white_objects_ && mask.present[kWhite] && HasOtherLabels(mask)) {
    return InvalidArgument(path, ": it has 255 beside other labels, but in other masks 255 is the ",
                           "object; ", kSayWhatWhiteIs);
  }
  const bool white_is_one = mask.is_binary || (may_be_binary && white_ == White::kObject);
  std::array<int, 256> labels = {};
  bool changes = false;
  for (int value = 0; value < 256; ++value) {
    if (!mask.present[value]) continue;
    FF_ASSIGN_OR_RETURN(labels[value],
                        LabelOf(value == kWhite && white_is_one ? 1 : value, mask, path));
    changes = changes || labels[value] != value;
  }
  if (!FitsInBytes()) {
    FF_ASSIGN_OR_RETURN(const Tensor wide, Tensor::Allocate(DType::kInt32, mask.labels.shape()));
    std::ranges::transform(mask.labels.values<uint8_t>(), wide.values<int32_t>().begin(),
                           [&](uint8_t value) { return labels[value]; });
    return wide;
  }
  if (changes) {
    for (uint8_t& value : mask.labels.values<uint8_t>())
      value = static_cast<uint8_t>(labels[value]);
  }
  return mask.labels;
}

}  // namespace framefeed::internal
