#include "framefeed/io/brace_expansion.h"

#include <algorithm>
#include <cstdint>
#include <cstdlib>
#include <iterator>
#include <optional>
#include <utility>

#include "absl/strings/ascii.h"
#include "absl/strings/match.h"
#include "absl/strings/numbers.h"
#include "absl/strings/str_format.h"
#include "absl/strings/str_split.h"
#include "absl/strings/strip.h"
#include "framefeed/core/limits.h"
#include "framefeed/core/status.h"

namespace framefeed::internal {
namespace {

using Texts = std::vector<std::string>;

constexpr int kMostDepth = 32;
// No text is longer than its pattern, so this bounds the memory that they take.
constexpr int64_t kMostBytes = int64_t{1} << 30;
constexpr std::string_view kLetters = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz";

bool StartsWithEscape(std::string_view text) {
  return text.size() > 1 && text[0] == '\\' && absl::StrContains("{},", text[1]);
}

// The first `wanted` that is neither escaped nor within further braces, or npos.
size_t FindOutsideBraces(std::string_view text, char wanted) {
  for (size_t at = 0, depth = 0; at < text.size(); ++at) {
    if (StartsWithEscape(text.substr(at))) {
      ++at;
    } else if (text[at] == wanted && depth == 0) {
      return at;
    } else if (text[at] == '{') {
      ++depth;
    } else if (text[at] == '}' && depth > 0) {
      --depth;
    }
  }
  return text.npos;
}

std::optional<int64_t> NumberIn(std::string_view text) {
  const std::string_view digits = absl::StripPrefix(text, "-");
  // The difference of two numbers of 18 digits still fits.
  constexpr int64_t kBound = 1'000'000'000'000'000'000;
  int64_t number = 0;
  if (!std::ranges::all_of(digits, absl::ascii_isdigit) || !absl::SimpleAtoi(text, &number) ||
      number <= -kBound || number >= kBound)
    return std::nullopt;
  return number;
}

struct Range {
  // Of what lies between two braces.
  static std::optional<Range> Of(std::string_view text) {
    const std::vector<std::string_view> parts = absl::StrSplit(text, absl::MaxSplits("..", 2));
    const std::optional<int64_t> step = parts.size() == 3 ? NumberIn(parts[2]) : 1;
    if (parts.size() < 2 || !step) return std::nullopt;
    Range range = {.step = std::max<int64_t>(std::abs(*step), 1)};
    const auto is_letter = [](std::string_view end) {
      return end.size() == 1 && absl::ascii_isalpha(end[0]);
    };
    if (is_letter(parts[0]) && is_letter(parts[1])) {
      range.first = static_cast<int64_t>(kLetters.find(parts[0]));
      range.last = static_cast<int64_t>(kLetters.find(parts[1]));
      range.has_letters = true;
      return range;
    }
    const std::optional<int64_t> first = NumberIn(parts[0]);
    const std::optional<int64_t> last = NumberIn(parts[1]);
    if (!first || !last) return std::nullopt;
    range.first = *first;
    range.last = *last;
    const auto is_padded = [](std::string_view end) {
      const std::string_view digits = absl::StripPrefix(end, "-");
      return digits.size() > 1 && digits[0] == '0';
    };
    if (is_padded(parts[0]) || is_padded(parts[1]))
      range.width = static_cast<int>(std::max(parts[0].size(), parts[1].size()));
    return range;
  }

  int64_t size() const { return std::abs(last - first) / step + 1; }

  std::string At(int64_t i) const {
    const int64_t value = first + (last < first ? -i : i) * step;
    return has_letters ? std::string(1, kLetters[value]) : absl::StrFormat("%0*d", width, value);
  }

  int64_t first = 0;
  int64_t last = 0;
  int64_t step = 1;
  int width = 0;
  bool has_letters = false;
};

class Expander {
 public:
  explicit Expander(int64_t most_texts) : most_texts_(most_texts) {}

  absl::StatusOr<Texts> Expand(std::string_view text, int depth) const {
    if (depth > kMostDepth)
      return LimitExceeded("its braces are nested beyond the limit of ", kMostDepth, " levels");
    Texts texts = {""};
    while (true) {
      const size_t open = FindOutsideBraces(text, '{');
      const std::string plain = Unescaped(text.substr(0, open));
      for (std::string& each : texts) each += plain;
      if (open == text.npos) return texts;
      text.remove_prefix(open + 1);
      const size_t close = FindOutsideBraces(text, '}');
      if (close == text.npos)
        return InvalidArgument("its '{' is never closed; write \\{ for one that is part of a name");
      FF_ASSIGN_OR_RETURN(const Texts ends, ExpandGroup(text.substr(0, close), depth));
      FF_ASSIGN_OR_RETURN(texts, Product(texts, ends));
      text.remove_prefix(close + 1);
    }
  }

 private:
  static std::string Unescaped(std::string_view text) {
    std::string plain;
    for (; !text.empty(); text.remove_prefix(1)) {
      if (!StartsWithEscape(text)) plain += text[0];
    }
    return plain;
  }

  absl::Status CheckCount(int64_t count) const {
    if (count <= most_texts_) return absl::OkStatus();
    return LimitExceeded("it names more than the limit of ", most_texts_, " files");
  }

  absl::StatusOr<Texts> Product(const Texts& starts, const Texts& ends) const {
    FF_RETURN_IF_ERROR(CheckCount(std::ssize(starts) * std::ssize(ends)));
    Texts texts;
    texts.reserve(starts.size() * ends.size());
    for (const std::string& start : starts) {
      for (const std::string& end : ends) texts.push_back(start + end);
    }
    return texts;
  }

  // `inside` lies between two braces.
  absl::StatusOr<Texts> ExpandGroup(std::string_view inside, int depth) const {
    Texts texts;
    if (const std::optional<Range> range = Range::Of(inside)) {
      FF_RETURN_IF_ERROR(CheckCount(range->size()));
      for (int64_t i = 0; i < range->size(); ++i) texts.push_back(range->At(i));
      return texts;
    }
    if (FindOutsideBraces(inside, ',') == inside.npos) {
      FF_ASSIGN_OR_RETURN(texts, Expand(inside, depth + 1));
      for (std::string& text : texts) text = absl::StrCat("{", text, "}");
      return texts;
    }
    while (true) {
      const size_t comma = FindOutsideBraces(inside, ',');
      FF_ASSIGN_OR_RETURN(Texts items, Expand(inside.substr(0, comma), depth + 1));
      FF_RETURN_IF_ERROR(CheckCount(std::ssize(texts) + std::ssize(items)));
      std::ranges::move(items, std::back_inserter(texts));
      if (comma == inside.npos) return texts;
      inside.remove_prefix(comma + 1);
    }
  }

  int64_t most_texts_;
};

}  // namespace

absl::StatusOr<Texts> ExpandBraces(std::string_view pattern) {
  const int64_t most_texts = std::min(limits::kShards, kMostBytes / (std::ssize(pattern) + 1));
  return Expander(most_texts).Expand(pattern, /*depth=*/0);
}

bool HasBraceSyntax(std::string_view pattern) {
  // A second text is beyond this limit, so the answer comes without making them all.
  const absl::StatusOr<Texts> texts = Expander(/*most_texts=*/1).Expand(pattern, /*depth=*/0);
  return texts.ok() ? texts->front() != pattern : absl::IsResourceExhausted(texts.status());
}

}  // namespace framefeed::internal
