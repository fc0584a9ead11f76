#include "framefeed/datasets/coco/coco_keypoints.h"

#include <algorithm>
#include <iterator>
#include <utility>

#include "absl/strings/ascii.h"
#include "absl/strings/str_replace.h"
#include "framefeed/core/status.h"
#include "framefeed/core/warnings.h"

namespace framefeed::internal {

namespace {

// In lower case.
std::string OtherSide(const std::string& name) {
  std::string other = absl::AsciiStrToLower(name);
  if (absl::StrReplaceAll({{"left", "right"}, {"right", "left"}}, &other) > 0) return other;
  for (size_t i = 0; i < name.size(); ++i) {
    const bool begins_word = i == 0 || !absl::ascii_isalpha(name[i - 1]);
    const bool ends_word = !absl::ascii_islower(name[i + 1]);
    if (begins_word && ends_word && (other[i] == 'l' || other[i] == 'r'))
      other[i] = other[i] == 'l' ? 'r' : 'l';
  }
  return other;
}

}  // namespace

std::vector<int> MirrorImagesOf(const std::vector<std::string>& names) {
  std::vector<int> mirrored;
  for (const std::string& name : names) {
    const auto other = std::ranges::find(
        names, OtherSide(name), [](const std::string& own) { return absl::AsciiStrToLower(own); });
    const bool swaps = other != names.end() && *other != name;
    mirrored.push_back(static_cast<int>(swaps ? other - names.begin() : std::ssize(mirrored)));
  }
  return mirrored;
}

absl::StatusOr<CocoKeypoints> CocoKeypoints::Of(const CocoImages& images) {
  const CocoFile& file = images.file();
  CocoKeypoints result;
  const std::vector<std::string>* names = nullptr;
  for (const CocoFile::Annotation& annotation : file.annotations) {
    const uint32_t numbers = annotation.keypoints.count;
    if (!images.IsObject(annotation) || (numbers == 0 && !annotation.bad_keypoints)) continue;
    const std::vector<std::string>& own_names = file.categories[annotation.category].keypoint_names;
    if (names == nullptr) {
      names = &own_names;
      result.count_ = own_names.empty() ? numbers / 3 : std::ssize(own_names);
    }
    const auto fault = [&](const auto&... cause) {
      return InvalidArgument(
          file.name, ": ",
          RecordName("annotations", annotation.record, file.annotation_ids[annotation.record]),
          ": ", cause...);
    };
    if (annotation.bad_keypoints) return fault("its keypoints are not a list of numbers");
    if (own_names != *names)
      return fault(
          "its category has other keypoints than an earlier one; choose one with `classes`");
    if (numbers != 3 * result.count_)
      return fault("it has ", numbers, " numbers for ", result.count_,
                   " keypoints, which need three each");
  }
  if (names == nullptr)
    return InvalidArgument(file.name, ": with_keypoints is set, but no object has any");
  result.mirrored_ = MirrorImagesOf(*names);
  if (std::ranges::is_sorted(result.mirrored_)) {
    Warn({Warning::Kind::kGuessed, file.name,
          "no keypoints are named left and right, so none change places in a mirror image",
          "if some should, name them so in their category's keypoints"});
  }
  return result;
}

Keypoints CocoKeypoints::OfObjects(const CocoImages& images, int64_t index) const {
  std::vector<float> numbers;
  int64_t objects = 0;
  for (const CocoFile::Annotation& annotation : images.AnnotationsOf(index)) {
    if (!images.IsObject(annotation)) continue;
    std::ranges::copy(images.file().KeypointsOf(annotation), std::back_inserter(numbers));
    numbers.resize(++objects * count_ * 3);
  }
  return {Tensor::Of(std::move(numbers), {objects, count_, 3}), "image", mirrored_};
}

}  // namespace framefeed::internal
