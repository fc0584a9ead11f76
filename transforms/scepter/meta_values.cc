#include "framefeed/transforms/scepter/meta_values.h"

#include <algorithm>
#include <cmath>

#include "absl/strings/numbers.h"
#include "absl/strings/str_split.h"
#include "framefeed/core/status.h"
#include "framefeed/io/location.h"
#include "framefeed/transforms/base/missing_key.h"

namespace framefeed::internal {

namespace {

const Value* Find(const Sample& sample, std::string_view key) {
  const auto found = sample.meta.find(key);
  return found == sample.meta.end() ? nullptr : &found->second;
}

std::optional<std::vector<double>> NumbersOf(const Value& value) {
  if (const auto* whole = std::get_if<int64_t>(&value)) return {{static_cast<double>(*whole)}};
  if (const auto* real = std::get_if<double>(&value)) return {{*real}};
  if (const auto* opaque = std::get_if<Opaque>(&value); opaque && opaque->texts.empty())
    return opaque->numbers;
  std::vector<double> numbers;
  if (const auto* tensor = std::get_if<Tensor>(&value);
      tensor && tensor->dtype() == DType::kInt64) {
    for (const int64_t whole : tensor->values<int64_t>())
      numbers.push_back(static_cast<double>(whole));
    return numbers;
  }
  const auto* text = std::get_if<std::string>(&value);
  if (text == nullptr) return std::nullopt;
  for (const std::string_view word :
       absl::StrSplit(*text, absl::ByAnyChar("[](), "), absl::SkipEmpty())) {
    if (!absl::SimpleAtod(word, &numbers.emplace_back())) return std::nullopt;
  }
  return numbers;
}

}  // namespace

absl::StatusOr<std::vector<std::string>> MetaTexts(const Sample& sample, std::string_view key) {
  const Value* value = Find(sample, key);
  if (value == nullptr) return std::vector<std::string>();
  if (const auto* text = std::get_if<std::string>(value)) return std::vector{*text};
  if (const auto* opaque = std::get_if<Opaque>(value); opaque && opaque->numbers.empty())
    return opaque->texts;
  return InvalidArgument("meta's '", key, "' is not text");
}

absl::StatusOr<std::vector<double>> MetaNumbers(const Sample& sample, std::string_view key) {
  const Value* value = Find(sample, key);
  if (value == nullptr) return std::vector<double>();
  std::optional<std::vector<double>> numbers = NumbersOf(*value);
  if (!numbers || std::ranges::any_of(*numbers, [](double number) { return std::isnan(number); })) {
    return InvalidArgument("meta's '", key, "' is not a number");
  }
  return *std::move(numbers);
}

absl::StatusOr<double> MetaNumberOr(const Sample& sample, std::string_view key, double fallback) {
  FF_ASSIGN_OR_RETURN(const std::vector<double> numbers, MetaNumbers(sample, key));
  if (numbers.size() > 1) return InvalidArgument("meta's '", key, "' is not a single number");
  return numbers.empty() ? fallback : numbers[0];
}

absl::StatusOr<std::vector<std::string>> MetaPaths(const Sample& sample, std::string_view key) {
  if (!sample.meta.contains(key)) return MissingKey("the sample's meta", key);
  FF_ASSIGN_OR_RETURN(std::vector<std::string> paths, MetaTexts(sample, key));
  if (paths.empty()) return InvalidArgument("meta's '", key, "' holds no path");
  FF_ASSIGN_OR_RETURN(const std::vector<std::string> prefix, MetaTexts(sample, "prefix"));
  for (std::string& path : paths) {
    if (!prefix.empty()) path = JoinPath(prefix[0], path);
  }
  return paths;
}

absl::StatusOr<std::string> MetaPath(const Sample& sample, std::string_view key) {
  FF_ASSIGN_OR_RETURN(const std::vector<std::string> paths, MetaPaths(sample, key));
  if (paths.size() > 1) return InvalidArgument("meta's '", key, "' is not a single path");
  return paths[0];
}

absl::StatusOr<Size> MetaImageSize(const Sample& sample, std::optional<Size> fallback) {
  FF_ASSIGN_OR_RETURN(const std::vector<double> sides, MetaNumbers(sample, "image_size"));
  if (sides.empty() && fallback) return *fallback;
  if (sides.empty()) return MissingKey("no size is set, and the sample's meta", "image_size");
  if (sides.size() > 2) return InvalidArgument("meta's 'image_size' is not a height and a width");
  const auto side = [](double length) { return static_cast<int>(std::clamp(length, 0.0, 1e9)); };
  const Size size = {side(sides.front()), side(sides.back())};
  FF_RETURN_IF_ERROR(WithContext(CheckFrameSize(size.height, size.width), "image_size"));
  return size;
}

}  // namespace framefeed::internal
