#include "framefeed/table/listing/label_numbering.h"

#include <algorithm>
#include <set>
#include <tuple>
#include <vector>

#include "absl/strings/ascii.h"
#include "absl/strings/numbers.h"
#include "absl/strings/str_replace.h"
#include "absl/strings/strip.h"
#include "framefeed/core/limits.h"
#include "framefeed/core/status.h"
#include "framefeed/core/text.h"
#include "framefeed/core/warnings.h"

namespace framefeed::internal {

namespace {

using Positions = std::map<std::string, int64_t>;

// Something-Something's rows have "Holding [something]" for its class "Holding something".
std::optional<int64_t> PositionOf(const std::string& label, const Positions& positions) {
  for (const std::string& spelling : {label, absl::StrReplaceAll(label, {{"[", ""}, {"]", ""}})}) {
    if (const auto found = positions.find(ClassKey(spelling)); found != positions.end())
      return found->second;
  }
  return std::nullopt;
}

// A name's text before its first number, and that number's digits without leading zeros.
struct NumberedName {
  explicit NumberedName(std::string_view name) {
    constexpr std::string_view kDigits = "0123456789";
    before = name.substr(0, name.find_first_of(kDigits));
    name.remove_prefix(before.size());
    digits = name.substr(0, name.find_first_not_of(kDigits));
    while (digits.size() > 1 && digits[0] == '0') digits.remove_prefix(1);
  }

  std::string_view before;
  std::string_view digits;
};

}  // namespace

std::optional<int64_t> ParseLabelNumber(std::string_view text) {
  if (const size_t point = text.find('.'); point != std::string_view::npos) {
    if (text.find_first_not_of('0', point + 1) != std::string_view::npos) return std::nullopt;
    text = text.substr(0, point);
  }
  int64_t number = 0;
  return absl::SimpleAtoi(text, &number) ? std::optional(number) : std::nullopt;
}

void SortClasses(ClassOrder order, std::vector<std::string>& names) {
  std::ranges::sort(names);
  if (order != ClassOrder::kByNumber) return;
  std::ranges::stable_sort(names, {}, [](const std::string& name) {
    const NumberedName parts(name);
    return std::tuple(parts.before, parts.digits.size(), parts.digits);
  });
}

bool AreNumbered(std::span<const std::string> names) {
  std::set<std::string_view> numbers;
  return std::ranges::all_of(names, [&](const std::string& name) {
    const NumberedName parts(name);
    return parts.before == NumberedName(names[0]).before && !parts.digits.empty() &&
           numbers.insert(parts.digits).second;
  });
}

std::optional<int32_t> LabelNumbering::Intern(std::string_view label, int64_t line) {
  if (const auto found = ids_by_spelling_.find(label); found != ids_by_spelling_.end())
    return found->second;
  std::string name = Visible(label);
  if (name.empty()) return std::nullopt;
  const auto [same, added] = ids_by_key_.emplace(ClassKey(name), std::ssize(labels_));
  if (added) labels_.push_back({std::move(name), line});
  ids_by_spelling_.emplace(label, same->second);
  return same->second;
}

std::string LabelNumbering::Describe(const Label& label) const {
  return absl::StrCat("'", label.name, "'",
                      label.line > 0 ? absl::StrCat(" on ", unit_, " ", label.line) : "");
}

absl::Status LabelNumbering::RefuseLabels(std::string message, std::string remedy) const {
  return Refuse({Warning::Kind::kBadAnnotation, source_, std::move(message), std::move(remedy)});
}

absl::Status LabelNumbering::CheckSpellings() const {
  std::map<std::string, const Label*> spellings;
  for (const Label& label : labels_) {
    const auto [first, added] =
        spellings.emplace(absl::AsciiStrToLower(absl::StripSuffix(label.name, ".")), &label);
    if (added) continue;
    FF_RETURN_IF_ERROR(RefuseLabels(absl::StrCat("the labels ", Describe(*first->second), " and ",
                                                 Describe(label), " look like one"),
                                    "spell them alike, or list both in `classes`"));
  }
  return absl::OkStatus();
}

absl::Status LabelNumbering::Finish(std::span<const std::string> classes, ClassOrder order,
                                    bool numbers_allowed, FileTable& table) const {
  const std::set<std::string_view> listed(classes.begin(), classes.end());
  const auto is_number = [&](const Label& label) {
    return numbers_allowed && !listed.contains(label.name) && ParseLabelNumber(label.name);
  };
  const auto number = std::ranges::find_if(labels_, is_number);
  const auto name = std::ranges::find_if_not(labels_, is_number);
  const bool are_names = name != labels_.end();
  table.classes.assign(classes.begin(), classes.end());
  if (are_names && classes.empty()) {
    if (number != labels_.end()) {
      FF_RETURN_IF_ERROR(RefuseLabels(
          absl::StrCat("labels are both numbers (", Describe(*number), ") and names (",
                       Describe(*name), ")"),
          "list the names in `classes`, or set `multi_label` if a cell holds several"));
    }
    if (numbers_allowed) FF_RETURN_IF_ERROR(CheckSpellings());
    for (const Label& label : labels_) table.classes.push_back(label.name);
    SortClasses(order, table.classes);
  }
  Positions positions;
  for (const std::string& each : table.classes) {
    if (!positions.emplace(ClassKey(each), positions.size()).second)
      return InvalidArgument("classes has '", each, "' twice");
  }

  const int64_t limit = classes.empty() ? limits::kClasses : std::ssize(classes);
  table.num_classes = std::ssize(table.classes);
  std::vector<int32_t> numbers;
  for (const Label& label : labels_) {
    std::optional<int64_t> own =
        are_names ? PositionOf(label.name, positions) : ParseLabelNumber(label.name);
    if (!own) {
      FF_RETURN_IF_ERROR(
          RefuseLabels(absl::StrCat("the label ", Describe(label), " is not among `classes`"),
                       "add it there, or correct it"));
    } else if (!are_names && (*own < (table.multi_label ? 0 : -1) || *own >= limit)) {
      FF_RETURN_IF_ERROR(
          RefuseLabels(absl::StrCat("the label ", Describe(label), " is not from 0 to ", limit - 1),
                       "count the labels from 0"));
      own.reset();
    }
    // Only `check` gets here with a refused label, and any number serves it.
    numbers.push_back(static_cast<int32_t>(own.value_or(0)));
    table.num_classes = std::max<int64_t>(table.num_classes, numbers.back() + 1);
  }
  for (int32_t& label : table.labels) label = numbers[label];
  return absl::OkStatus();
}

}  // namespace framefeed::internal
