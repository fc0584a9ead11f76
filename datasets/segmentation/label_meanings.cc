#include "framefeed/datasets/segmentation/label_meanings.h"

#include <numeric>

#include "absl/strings/match.h"
#include "absl/strings/numbers.h"
#include "framefeed/core/status.h"
#include "framefeed/core/warnings.h"

namespace framefeed::internal {

namespace {

constexpr int kWhite = 255;
constexpr char kWhiteIsUnclear[] =
    "it has only 0 and 255, and 255 may be an object or a label to ignore";
constexpr char kSayWhatWhiteIs[] =
    "set label_map to {255: 1} for an object, or to {255: 255} to ignore it";

bool HasOtherLabels(const MaskFile& mask) {
  return std::bitset(mask.present).reset(0).reset(kWhite).any();
}

bool IsBlackAndWhite(const MaskFile& mask) { return mask.present[kWhite] && !HasOtherLabels(mask); }

}  // namespace

absl::StatusOr<LabelMeanings> LabelMeanings::Of(LabelKeys keys,
                                                const std::vector<std::string>& examples) {
  LabelMeanings meanings(std::move(keys));
  FF_RETURN_IF_ERROR(meanings.ReadLabelMap());
  if (meanings.keys_.label_map.empty()) FF_RETURN_IF_ERROR(meanings.LearnFrom(examples));
  return meanings;
}

absl::Status LabelMeanings::ReadLabelMap() {
  std::iota(mapped_.begin(), mapped_.end(), 0);
  std::vector<uint8_t> numbers;
  for (const std::string& text : keys_.label_map) {
    int number = 0;
    if (!absl::SimpleAtoi(text, &number) || number < 0 || number > kWhite)
      return InvalidArgument("label_map takes numbers from 0 to 255, not '", text, "'");
    numbers.push_back(static_cast<uint8_t>(number));
  }
  for (size_t i = 0; i + 1 < numbers.size(); i += 2) mapped_[numbers[i]] = numbers[i + 1];
  return absl::OkStatus();
}

absl::Status LabelMeanings::LearnFrom(const std::vector<std::string>& examples) {
  const std::string* black_and_white = nullptr;
  std::bitset<256> seen;
  for (const std::string& path : examples) {
    const absl::StatusOr<MaskFile> mask = MaskFile::Read(path, keys_.soft_edges, keys_.resources);
    // A bad mask is the error of its own sample.
    if (!mask.ok() && !BlamesTheFile(mask.status())) return mask.status();
    if (!mask.ok() || mask->is_binary) continue;
    // Beside other labels, 255 is what VOC and Cityscapes ignore.
    if (mask->present[kWhite] && HasOtherLabels(*mask)) return absl::OkStatus();
    if (black_and_white == nullptr && IsBlackAndWhite(*mask)) black_and_white = &path;
    seen |= mask->present;
  }
  if (!keys_.reduce_zero_label && !seen[kWhite] && LooksLikeAde20k()) {
    FF_RETURN_IF_ERROR(RefuseToGuess(
        keys_.masks, "these look like ADE20K's labels, whose 0 is no class and whose 1 is wall",
        "set reduce_zero_label to true to ignore 0 and count the classes from 0, or to false"));
  }
  const bool has_two_classes = keys_.classes.size() == 2;
  const bool has_several_objects = (seen.reset(kWhite) >> 2).any();
  if (has_several_objects || (keys_.ignore != kWhite && !has_two_classes)) return absl::OkStatus();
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

uint8_t LabelMeanings::LabelOf(int value) const {
  const int label = mapped_[value];
  if (!keys_.reduce_zero_label.value_or(false) || label == kWhite)
    return static_cast<uint8_t>(label);
  return static_cast<uint8_t>(label == 0 || label == keys_.ignore ? keys_.ignore : label - 1);
}

absl::StatusOr<Tensor> LabelMeanings::Read(const std::string& path) const {
  FF_ASSIGN_OR_RETURN(const MaskFile mask, MaskFile::Read(path, keys_.soft_edges, keys_.resources));
  const bool may_be_binary = !mask.is_binary && IsBlackAndWhite(mask);
  if (may_be_binary && white_ == White::kUnknown)
    return InvalidArgument(path, ": ", kWhiteIsUnclear, "; ", kSayWhatWhiteIs);
  if (saw_white_objects_ && mask.present[kWhite] && HasOtherLabels(mask)) {
    return InvalidArgument(path, ": it has 255 beside other labels, but in other masks 255 is the ",
                           "object; ", kSayWhatWhiteIs);
  }
  const bool white_is_one = mask.is_binary || (may_be_binary && white_ == White::kObject);
  const int classes = static_cast<int>(keys_.classes.size());
  std::array<uint8_t, 256> labels = {};
  bool changes = false;
  for (int value = 0; value < 256; ++value) {
    if (!mask.present[value]) continue;
    const int label = labels[value] = LabelOf(value == kWhite && white_is_one ? 1 : value);
    changes = changes || label != value;
    if (classes > 0 && label >= classes && label != keys_.ignore) {
      return InvalidArgument(
          path, ": it has the label ", label, ", but there are only ", classes, " classes; ",
          label == classes ? "if 0 is no class, set reduce_zero_label, and else " : "",
          "correct `classes`, or set label_map");
    }
  }
  if (changes) {
    for (uint8_t& value : mask.labels.values<uint8_t>()) value = labels[value];
  }
  return mask.labels;
}

}  // namespace framefeed::internal
