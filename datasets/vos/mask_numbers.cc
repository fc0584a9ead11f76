#include "framefeed/datasets/vos/mask_numbers.h"

#include <map>

#include "absl/strings/ascii.h"
#include "absl/strings/numbers.h"
#include "framefeed/core/precondition.h"
#include "framefeed/core/status.h"
#include "framefeed/core/warnings.h"

namespace framefeed::internal {

namespace {

// A stem, cut around its last number.
struct NumberedName {
  std::string_view before;
  int32_t number = 0;
  std::string_view after;
};

// Nothing for a stem without a number, or with a fraction, which is a time.
std::optional<NumberedName> Cut(std::string_view stem) {
  constexpr std::string_view kDigits = "0123456789";
  const size_t end = stem.find_last_of(kDigits) + 1;
  const size_t begin = stem.substr(0, end).find_last_not_of(kDigits) + 1;
  const bool is_fraction =
      begin >= 2 && stem[begin - 1] == '.' && absl::ascii_isdigit(stem[begin - 2]);
  NumberedName name = {.before = stem.substr(0, begin), .after = stem.substr(end)};
  if (is_fraction || !absl::SimpleAtoi(stem.substr(begin, end - begin), &name.number))
    return std::nullopt;
  return name;
}

absl::StatusOr<std::map<int64_t, std::string_view>> StemsByNumber(
    std::span<const std::string> stems) {
  std::map<int64_t, std::string_view> by_number;
  const std::optional<NumberedName> first = Cut(stems[0]);
  for (const std::string& stem : stems) {
    const std::optional<NumberedName> name = Cut(stem);
    if (!name || !first) {
      return InvalidArgument("the mask '", stem,
                             "' has no frame's number in its name, which a video file needs");
    }
    if (name->before != first->before || name->after != first->after) {
      return InvalidArgument("the names of the masks '", stems[0], "' and '", stem,
                             "' differ in more than a frame's number");
    }
    if (const auto [other, is_new] = by_number.emplace(name->number, stem); !is_new)
      return InvalidArgument("the masks '", other->second, "' and '", stem, "' have one number");
  }
  return by_number;
}

}  // namespace

absl::StatusOr<MaskNumbers> MaskNumbers::Of(const std::string& folder,
                                            std::span<const std::string> stems, int64_t frames,
                                            Stated stated) {
  FF_REQUIRE(!stems.empty());
  FF_ASSIGN_OR_RETURN(const auto by_number, WithContext(StemsByNumber(stems), folder));
  const auto [lowest, lowest_stem] = *by_number.begin();
  const auto [highest, highest_stem] = *by_number.rbegin();
  const std::string facts =
      absl::StrCat(lowest == highest ? absl::StrCat("its only mask has the number ", lowest)
                                     : absl::StrCat("its masks go from ", lowest, " to ", highest),
                   " and its video has ", frames, " frames");
  // The last frame has the number `frames` only if the first has 1.
  const bool counts_from_one = lowest == 1 && highest == frames;
  if (!stated.first && lowest != 0 && !counts_from_one) {
    FF_RETURN_IF_ERROR(
        RefuseToGuess(folder, facts + ", so frames could be counted from 0 or from 1",
                      "set first_frame_number to the number of a video's first frame"));
  }
  const int64_t first = stated.first.value_or(counts_from_one ? 1 : 0);
  // Tools that extract every few frames number their images without gaps.
  const bool has_no_gap = highest - lowest + 1 == std::ssize(by_number);
  if (!stated.step && has_no_gap && lowest < highest && highest - first + 1 < frames) {
    FF_RETURN_IF_ERROR(
        RefuseToGuess(folder, facts + ", so they could be for neighbouring frames or for every few",
                      "set frames_per_number to 1, or to the step at which frames were extracted"));
  }
  const int64_t step = stated.step.value_or(1);
  const bool starts_too_early = lowest < first;
  if (starts_too_early || (highest - first) * step >= frames) {
    return InvalidArgument(
        folder, ": the mask '", starts_too_early ? lowest_stem : highest_stem,
        "' would be for frame ", ((starts_too_early ? lowest : highest) - first) * step,
        ", but its video has the frames 0 to ", frames - 1,
        "; use the video that was annotated, or correct first_frame_number and frames_per_number");
  }
  return MaskNumbers(first, step);
}

std::optional<int64_t> MaskNumbers::FrameOf(std::string_view stem) const {
  const std::optional<NumberedName> name = Cut(stem);
  if (!name) return std::nullopt;
  return (name->number - first_) * step_;
}

}  // namespace framefeed::internal
