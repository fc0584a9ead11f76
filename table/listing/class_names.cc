#include "framefeed/table/listing/class_names.h"

#include <algorithm>
#include <map>
#include <utility>

#include "absl/strings/ascii.h"
#include "absl/strings/match.h"
#include "absl/strings/str_split.h"
#include "absl/strings/strip.h"
#include "framefeed/core/status.h"
#include "framefeed/core/text.h"
#include "framefeed/table/listing/label_numbering.h"
#include "simdjson.h"

namespace framefeed::internal {

namespace {

// Each is a name alone, or a name and its number in either order.
using Entries = std::vector<std::pair<std::string, std::string>>;

absl::StatusOr<Entries> EntriesOfJson(std::string_view text) try {
  simdjson::dom::parser parser;
  const simdjson::dom::element root = parser.parse(simdjson::padded_string(text));
  const auto text_of = [](simdjson::dom::element value) {
    return value.is_string() ? std::string(value.get_string().value())
                             : absl::StrCat(value.get_int64().value());
  };
  Entries entries;
  if (root.is_array()) {
    for (const simdjson::dom::element name : root.get_array())
      entries.emplace_back(text_of(name), "");
  } else {
    for (const auto [key, value] : root.get_object()) entries.emplace_back(key, text_of(value));
  }
  return entries;
} catch (const simdjson::simdjson_error& error) {
  return InvalidArgument("it is not a JSON array of names, nor an object of names and numbers: ",
                         error.what());
}

Entries EntriesOfLines(std::string_view text) {
  constexpr char kSeparators[] = ",;\t :";
  const auto plain = [](std::string_view part) {
    return std::string(
        absl::StripSuffix(absl::StripPrefix(absl::StripAsciiWhitespace(part), "\""), "\""));
  };
  Entries whole;
  Entries number_first;
  Entries number_last;
  for (std::string_view line :
       absl::StrSplit(text, absl::ByAnyChar("\r\n"), absl::SkipWhitespace())) {
    line = absl::StripAsciiWhitespace(line);
    whole.emplace_back(plain(line), "");
    const size_t first = line.find_first_of(kSeparators);
    const size_t last = line.find_last_of(kSeparators);
    if (first == line.npos) continue;
    if (ParseLabelNumber(line.substr(0, first)))
      number_first.emplace_back(plain(line.substr(first + 1)), line.substr(0, first));
    if (ParseLabelNumber(line.substr(last + 1)))
      number_last.emplace_back(plain(line.substr(0, last)), line.substr(last + 1));
  }
  // One line may be a header.
  for (const Entries* numbered : {&number_first, &number_last}) {
    const bool has_header = numbered->size() > 1 && numbered->size() + 1 == whole.size() &&
                            !absl::StrContains(whole[0].first, (*numbered)[0].first);
    if (numbered->size() == whole.size() || has_header) return *numbered;
  }
  return whole;
}

}  // namespace

absl::StatusOr<std::vector<std::string>> ParseClassNames(std::string_view text) {
  text = absl::StripAsciiWhitespace(absl::StripPrefix(text, "\xEF\xBB\xBF"));
  if (!IsUtf8(text) || text.find('\0') != text.npos) return NotUtf8();
  FF_ASSIGN_OR_RETURN(Entries entries, text.starts_with('[') || text.starts_with('{')
                                           ? EntriesOfJson(text)
                                           : EntriesOfLines(text));
  if (entries.empty()) return InvalidArgument("it names no class");
  const bool numbers_are_last = std::ranges::all_of(entries, [](const auto& entry) {
    return entry.second.empty() || ParseLabelNumber(entry.second);
  });
  std::map<int64_t, std::string> by_number;
  for (auto& [name, number_text] : entries) {
    if (!numbers_are_last) std::swap(name, number_text);
    const std::optional<int64_t> number =
        number_text.empty() ? std::ssize(by_number) : ParseLabelNumber(number_text);
    if (!number) return InvalidArgument("neither '", number_text, "' nor '", name, "' is a number");
    if (!by_number.emplace(*number, name).second)
      return InvalidArgument("two classes have the number ", *number);
  }
  std::vector<std::string> names;
  for (auto& [number, name] : by_number) {
    if (number != std::ssize(names))
      return InvalidArgument("its numbers must count from 0 without a gap, but none is ",
                             names.size(), "; give the names alone, in order");
    names.push_back(std::move(name));
  }
  return names;
}

}  // namespace framefeed::internal
