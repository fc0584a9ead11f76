#include "framefeed/datasets/listing/label_numbering.h"

#include <algorithm>
#include <vector>

#include "absl/strings/ascii.h"
#include "absl/strings/numbers.h"
#include "absl/strings/str_replace.h"
#include "absl/strings/strip.h"
#include "framefeed/core/limits.h"
#include "framefeed/core/status.h"
#include "framefeed/core/text.h"

namespace framefeed::internal {

namespace {

// Something-Something's rows have "Holding [something]" for its class "Holding something".
std::optional<int64_t> PositionOf(const std::string& label,
                                  const std::map<std::string, int64_t>& positions) {
  for (const std::string& spelling : {label, absl::StrReplaceAll(label, {{"[", ""}, {"]", ""}})}) {
    if (const auto found = positions.find(Composed(spelling)); found != positions.end())
      return found->second;
  }
  return std::nullopt;
}

}  // namespace

std::optional<int64_t> ParseLabelNumber(std::string_view text) {
  if (const size_t point = text.find('.'); point != std::string_view::npos) {
    if (text.find_first_not_of('0', point + 1) != std::string_view::npos) return std::nullopt;
    text = text.substr(0, point);
  }
  int64_t number = 0;
  return absl::SimpleAtoi(text, &number) ? std::optional(number) : std::nullopt;
}

int32_t LabelNumbering::Intern(std::string_view label, int64_t line) {
  const auto found = seen_.find(label);
  if (found != seen_.end()) return found->second.id;
  const auto [same, added] = composed_.emplace(Composed(label), static_cast<int32_t>(seen_.size()));
  if (added) seen_.emplace(label, Seen{same->second, line});
  return same->second;
}

absl::Status LabelNumbering::Finish(std::span<const std::string> classes, bool numbers_allowed,
                                    FileTable& table) const {
  const auto describe = [&](const auto& item) {
    return absl::StrCat(
        "'", item.first, "'",
        item.second.line > 0 ? absl::StrCat(" on ", unit_, " ", item.second.line) : "");
  };
  std::map<std::string, int64_t> positions;
  for (const std::string& name : classes) {
    if (!positions.emplace(Composed(name), positions.size()).second)
      return InvalidArgument("classes has '", name, "' twice");
  }
  const auto is_number = [&](const auto& item) {
    return numbers_allowed && !positions.contains(item.first) && ParseLabelNumber(item.first);
  };
  const auto number = std::ranges::find_if(seen_, is_number);
  const auto name = std::ranges::find_if_not(seen_, is_number);
  if (number != seen_.end() && name != seen_.end() && classes.empty()) {
    return InvalidArgument(
        "labels are both numbers (", describe(*number), ") and names (", describe(*name),
        "); list the names in `classes`, or set `multi_label` if a cell holds several");
  }
  std::map<std::string, std::string> spellings;
  for (const auto& item : seen_) {
    if (!numbers_allowed || !classes.empty() || is_number(item)) break;
    const auto [first, added] = spellings.emplace(
        absl::AsciiStrToLower(absl::StripSuffix(item.first, ".")), describe(item));
    if (added) continue;
    return InvalidArgument("the labels ", first->second, " and ", describe(item),
                           " look like one; spell them alike, or list both in `classes`");
  }
  table.classes.assign(classes.begin(), classes.end());
  table.num_classes = std::ssize(classes);
  std::vector<int32_t> labels(seen_.size());
  for (const auto& item : seen_) {
    int64_t label = std::ssize(table.classes);
    if (name == seen_.end()) {
      label = *ParseLabelNumber(item.first);
      const int64_t limit = classes.empty() ? limits::kClasses : std::ssize(classes);
      if (label < (table.multi_label ? 0 : -1) || label >= limit) {
        return InvalidArgument("the label ", describe(item), " is not from 0 to ", limit - 1);
      }
    } else if (classes.empty()) {
      table.classes.push_back(item.first);
    } else if (const std::optional<int64_t> position = PositionOf(item.first, positions)) {
      label = *position;
    } else {
      return InvalidArgument("the label ", describe(item), " is not among `classes`");
    }
    labels[item.second.id] = static_cast<int32_t>(label);
    table.num_classes = std::max(table.num_classes, label + 1);
  }
  for (int32_t& label : table.labels) label = labels[label];
  return absl::OkStatus();
}

}  // namespace framefeed::internal
