#include "framefeed/table/listing/time_columns.h"

#include <algorithm>
#include <cmath>
#include <initializer_list>
#include <string>
#include <utility>
#include <vector>

#include "absl/strings/ascii.h"
#include "absl/strings/numbers.h"
#include "absl/strings/str_join.h"
#include "absl/strings/str_split.h"
#include "absl/strings/strip.h"

namespace framefeed::internal {
namespace {

using Part = TimeName::Part;

bool IsOneOf(std::string_view word, std::initializer_list<std::string_view> words) {
  return std::ranges::count(words, word) > 0;
}

// In lower case. Anything but a letter or digit parts words, and so does the capital of startTime.
std::vector<std::string> WordsOf(std::string_view name) {
  std::string spaced;
  for (size_t i = 0; i < name.size(); ++i) {
    if (i > 0 && absl::ascii_islower(name[i - 1]) && absl::ascii_isupper(name[i])) spaced += ' ';
    spaced += absl::ascii_isalnum(name[i]) ? absl::ascii_tolower(name[i]) : ' ';
  }
  return absl::StrSplit(spaced, ' ', absl::SkipEmpty());
}

// `rest` is what remains of a name without the word for its part.
std::optional<TimeName> WithUnit(Part part, std::string_view rest) {
  for (const std::string_view word : {"clip", "segment", "action", "event"})
    absl::ConsumePrefix(&rest, word);
  const bool says_time =
      absl::ConsumePrefix(&rest, "timestamp") || absl::ConsumePrefix(&rest, "time");
  if (rest.empty() && !says_time) return TimeName{part};
  absl::ConsumePrefix(&rest, "in");
  if (IsOneOf(rest, {"", "t", "s", "sec", "secs", "second", "seconds"}))
    return TimeName{part, TimeUnit::kSeconds};
  if (IsOneOf(rest, {"ms", "msec", "millis", "millisecond", "milliseconds"}))
    return TimeName{part, TimeUnit::kMilliseconds};
  if (absl::ConsumePrefix(&rest, "frame") &&
      IsOneOf(rest, {"", "s", "id", "idx", "index", "no", "num", "number"}))
    return TimeName{part, TimeUnit::kFrames};
  return std::nullopt;
}

}  // namespace

std::optional<TimeName> ParseTimeName(std::string_view name) {
  const std::string plain = absl::StrJoin(WordsOf(name), "");
  if (IsOneOf(plain, {"segment", "span", "interval", "timestamp", "timestamps"}))
    return TimeName{Part::kSpan};
  if (plain == "firstframe") return TimeName{Part::kStart, TimeUnit::kFrames};
  if (plain == "lastframe") return TimeName{Part::kEnd, TimeUnit::kFrames};
  if (IsOneOf(plain, {"numframes", "nframes", "frames", "framecount"}))
    return TimeName{Part::kDuration, TimeUnit::kFrames};
  constexpr std::pair<std::string_view, Part> kWords[] = {
      {"start", Part::kStart},   {"begin", Part::kStart},       {"onset", Part::kStart},
      {"end", Part::kEnd},       {"stop", Part::kEnd},          {"finish", Part::kEnd},
      {"offset", Part::kOffset}, {"duration", Part::kDuration}, {"dur", Part::kDuration}};
  for (const auto& [word, part] : kWords) {
    if (const size_t at = plain.find(word); at != plain.npos)
      return WithUnit(part, std::string(plain).erase(at, word.size()));
  }
  return std::nullopt;
}

bool SuggestsStartOrEnd(std::string_view name) {
  const std::vector<std::string> words = WordsOf(name);
  const auto is_edge = [](const std::string& word) {
    return IsOneOf(word, {"start", "begin", "onset", "end", "stop", "finish"});
  };
  return std::ranges::any_of(words, is_edge) ||
         IsOneOf(absl::StrJoin(words, ""),
                 {"from", "to", "in", "out", "t0", "t1", "t2", "fromtime", "totime", "fromframe",
                  "toframe", "timefrom", "timeto", "fromtimestamp", "totimestamp"});
}

bool LooksLikeTime(std::string_view cell) {
  absl::ConsumePrefix(&cell, "-");
  const size_t after_digits = cell.find_first_not_of("0123456789");
  if (cell.empty() || after_digits == cell.npos) return !cell.empty();
  const bool is_date = cell[after_digits] == '-' || cell[after_digits] == '/';
  const size_t dot = cell.rfind('.');
  const bool is_file = dot < cell.size() - 1 && absl::ascii_isalpha(cell[dot + 1]);
  return ParseTime(cell) || (after_digits > 0 && !is_date && !is_file);
}

std::optional<std::array<std::string_view, 2>> SplitSpan(std::string_view cell) {
  if (!cell.starts_with('[') && !cell.starts_with('(')) return std::nullopt;
  const std::vector<std::string_view> items = absl::StrSplit(
      cell.substr(1, cell.size() - 2), absl::ByAnyChar(", \t\r\n\"'"), absl::SkipEmpty());
  if (items.size() != 2 || !std::ranges::any_of(items, LooksLikeTime) || items[0].starts_with('['))
    return std::nullopt;
  return std::array{items[0], items[1]};
}

std::optional<double> ParseTime(std::string_view cell) {
  double seconds = 0;
  for (const std::string_view part : absl::StrSplit(cell, absl::MaxSplits(':', 2))) {
    double value = 0;
    if (!absl::SimpleAtod(part, &value) || !std::isfinite(value) || std::signbit(value))
      return std::nullopt;
    seconds = seconds * 60 + value;
  }
  return seconds;
}

}  // namespace framefeed::internal
