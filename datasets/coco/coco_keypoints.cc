#include "framefeed/datasets/coco/coco_keypoints.h"

#include <algorithm>
#include <iterator>
#include <ranges>
#include <utility>

#include "absl/strings/ascii.h"
#include "absl/strings/str_replace.h"
#include "framefeed/core/status.h"
#include "framefeed/core/warnings.h"
#include "framefeed/datasets/flip_pairs.h"
#include "framefeed/transforms/base/annotations.h"

namespace framefeed::internal {

namespace {

// Only its letters and digits, in lower case.
std::string Plain(std::string_view name) {
  std::string plain = absl::AsciiStrToLower(name);
  std::erase_if(plain, [](char c) { return absl::ascii_isspace(c) || absl::ascii_ispunct(c); });
  return plain;
}

char OtherLetter(char letter) {
  if (letter == 'l' || letter == 'r') return letter == 'l' ? 'r' : 'l';
  return letter;
}

// Whether the letter at `place` starts a word such as RUMP, where LWrist has two words.
bool IsInCapitals(const std::string& name, size_t place) {
  return absl::ascii_isupper(name[place + 1]) && !absl::ascii_islower(name[place + 2]);
}

// The plain name with left for its right and the reverse. L and R count too where they stand
// apart, as in l_eye and LWrist.
std::string OtherSide(const std::string& name) {
  std::string other = absl::AsciiStrToLower(name);
  if (absl::StrReplaceAll({{"left", "right"}, {"right", "left"}}, &other) > 0) return Plain(other);
  for (size_t i = 0; i < name.size(); ++i) {
    const bool begins_word = i == 0 || !absl::ascii_isalpha(name[i - 1]) ||
                             (absl::ascii_islower(name[i - 1]) && absl::ascii_isupper(name[i]));
    const bool ends_word =
        i + 1 == name.size() || !(absl::ascii_islower(name[i + 1]) || IsInCapitals(name, i));
    if (begins_word && ends_word) other[i] = OtherLetter(other[i]);
  }
  return Plain(other);
}

// The place of the keypoint that `names[own]` becomes in a mirror image.
int PartnerOf(const std::vector<std::string>& names, size_t own) {
  const std::string plain = Plain(names[own]);
  if (std::ranges::all_of(plain, absl::ascii_isdigit)) return kUnknownPartner;
  std::string other = OtherSide(names[own]);
  const bool has_side = other != plain;
  // A first letter, as in lwrist, is a side only if the other side is there too.
  if (!has_side) other[0] = OtherLetter(other[0]);
  if (other != plain && std::ranges::count(names, other, Plain) == 1)
    return static_cast<int>(std::ranges::find(names, other, Plain) - names.begin());
  return has_side ? kUnknownPartner : static_cast<int>(own);
}

std::vector<int> PartnersByName(const std::vector<std::string>& names, int64_t count) {
  if (count == 1) return {0};
  std::vector<int> partners;
  for (size_t i = 0; i < names.size(); ++i) partners.push_back(PartnerOf(names, i));
  // Names without any side may have theirs in another language, or as a number.
  if (std::ranges::equal(partners, std::views::iota(0, static_cast<int>(names.size()))))
    partners.assign(count, kUnknownPartner);
  return partners;
}

}  // namespace

absl::StatusOr<CocoKeypoints> CocoKeypoints::Of(const CocoImages& images,
                                                std::span<const int> flip_pairs) {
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
    const auto refuse = [&](const auto&... cause) {
      return Refuse({Warning::Kind::kBadAnnotation, file.name,
                     absl::StrCat(RecordName("annotations", annotation.record,
                                             file.annotation_ids[annotation.record]),
                                  ": ", cause...),
                     own_names == *names ? "correct or remove this record"
                                         : "choose one category with `classes`"});
    };
    if (own_names != *names) {
      FF_RETURN_IF_ERROR(refuse("its category has other keypoints than an earlier one"));
    } else if (annotation.bad_keypoints) {
      FF_RETURN_IF_ERROR(refuse("its keypoints are not a list of numbers"));
    } else if (numbers != 3 * result.count_) {
      FF_RETURN_IF_ERROR(refuse("it has ", numbers, " numbers for ", result.count_,
                                " keypoints, which need three each"));
    }
  }
  if (names == nullptr)
    return InvalidArgument(file.name, ": with_keypoints is set, but no object has any");
  FF_ASSIGN_OR_RETURN(result.mirrored_, flip_pairs.empty()
                                            ? PartnersByName(*names, result.count_)
                                            : PartnersByPairs(flip_pairs, result.count_));
  return result;
}

absl::Status CocoKeypoints::CheckThatTheyMirror(const std::string& file) {
  if (std::ranges::count(mirrored_, kUnknownPartner) == 0) return absl::OkStatus();
  // If `check` goes on, it need not say the same of every sample.
  mirrored_.clear();
  return RefuseToGuess(file, kUnknownPartners, kSetFlipPairs);
}

Keypoints CocoKeypoints::OfObjects(const CocoImages& images, int64_t index,
                                   Annotation about) const {
  std::vector<float> numbers;
  int64_t objects = 0;
  for (const CocoFile::Annotation& annotation : images.AnnotationsOf(index)) {
    if (!images.IsObject(annotation)) continue;
    std::ranges::copy(images.file().KeypointsOf(annotation), std::back_inserter(numbers));
    numbers.resize(++objects * count_ * 3);
  }
  return {std::move(about), Tensor::Of(std::move(numbers), {objects, count_, 3}), mirrored_};
}

}  // namespace framefeed::internal
