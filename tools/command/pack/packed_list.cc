#include "framefeed/tools/command/pack/packed_list.h"

#include <algorithm>
#include <cmath>

#include "absl/strings/match.h"
#include "absl/strings/str_join.h"
#include "framefeed/core/text.h"
#include "framefeed/pipeline/meta_secrets.h"
#include "framefeed/tools/command/pack/exact_text.h"

namespace framefeed::command {

namespace {

constexpr char kFirstFrame[] = "packed_from_frame";
constexpr char kFirstSecond[] = "packed_from_sec";

std::string Member(std::string_view name, std::string_view value) {
  return absl::StrCat(", ", JsonString(name), ": ", value);
}

// A blank in a column of numbers must stay no text, or the whole column would become text.
std::string CellOf(const Value& value, bool is_text_column) {
  if (const auto* whole = std::get_if<int64_t>(&value)) return absl::StrCat(*whole);
  if (const auto* real = std::get_if<double>(&value)) {
    if (std::isinf(*real)) return *real > 0 ? "1e999" : "-1e999";
    return std::isnan(*real) ? "null" : ExactText(*real);
  }
  const auto& text = std::get<std::string>(value);
  return text.empty() && !is_text_column ? "null" : JsonString(text);
}

}  // namespace

PackedList::PackedList(const internal::LabelledFiles& files)
    : files_(files),
      has_times_(!files.table().starts.empty() || !files.table().ends.empty()),
      rows_(files.size()) {
  if (has_times_) meta_columns_ = {kFirstFrame, kFirstSecond};
}

absl::Status PackedList::Describe(int64_t row) {
  Sample sample;
  const absl::Status status = files_.Describe(row, sample);
  internal::RemoveSecrets(sample.meta, [&] { return files_.PathOf(row); });
  rows_[row].label = std::get<int64_t>(sample.fields["label"]);
  const auto& extras = files_.table().extras;
  for (const auto& [name, value] : sample.meta) {
    if (has_times_ && (name == kFirstFrame || name == kFirstSecond)) continue;
    const auto extra = std::ranges::find(extras, name, &internal::FileTable::Extra::name);
    const bool is_text = extra == extras.end() || extra->kind == internal::CellKind::kText;
    rows_[row].cells += Member(name, CellOf(value, is_text));
    const std::lock_guard lock(mutex_);
    meta_columns_.insert(name);
  }
  return WithContext(status, files_.PathOf(row));
}

std::string PackedList::NameFor(const std::string& role) const {
  std::string name = role;
  const auto is_alike = [&](const std::string& own) { return absl::EqualsIgnoreCase(own, name); };
  while (std::ranges::any_of(meta_columns_, is_alike)) name.insert(0, "packed_");
  return name;
}

bool PackedList::HasLabels() const {
  const internal::FileTable& table = files_.table();
  return table.multi_label || !table.classes.empty() ||
         std::ranges::any_of(rows_, [](const Row& row) { return row.label >= 0; });
}

// Classes go by their names, as a name may itself be a number.
std::string PackedList::LabelCell(int64_t row, bool any_has_label) const {
  const internal::FileTable& table = files_.table();
  const auto text_of = [&](int64_t label) {
    return table.classes.empty() ? absl::StrCat(label) : JsonString(table.classes[label]);
  };
  if (table.multi_label) {
    std::vector<std::string> labels;
    for (const int32_t label : table.LabelsOf(row)) {
      if (std::ranges::count(labels, text_of(label)) == 0) labels.push_back(text_of(label));
    }
    return absl::StrCat("[", absl::StrJoin(labels, ", "), "]");
  }
  const int64_t label = rows_[row].label;
  // Numbers cannot stand among names, and a column of blanks would leave the labels to the folders.
  if (label < 0) return table.classes.empty() || !any_has_label ? "-1" : "null";
  // A name in brackets would be read as a list, unless it is inside one.
  const bool is_bracketed =
      !table.classes.empty() && table.classes[label].find_first_of("[({") == 0;
  return is_bracketed ? absl::StrCat("[", text_of(label), "]") : text_of(label);
}

std::string PackedList::Text() const {
  const std::string path = JsonString(NameFor("path"));
  const std::string label = HasLabels() ? NameFor("label") : "";
  const std::string start = NameFor("start");
  const std::string end = NameFor("end");
  const bool any_has_label =
      std::ranges::any_of(rows_, [](const Row& row) { return row.label >= 0; });
  std::string text;
  for (int64_t row = 0; row < std::ssize(rows_); ++row) {
    const Place& place = rows_[row].place;
    absl::StrAppend(&text, "{", path, ": ", JsonString(place.path));
    if (!label.empty()) text += Member(label, LabelCell(row, any_has_label));
    if (has_times_) {
      const auto [from, to] = place.seconds;
      // A source that was packed itself knows where it came from.
      const auto earlier = [&](const char* column) {
        return files_.StatedNumber(row, {column}).value_or(0);
      };
      absl::StrAppend(
          &text, Member(start, ExactText(from)),
          Member(end, std::isinf(to) ? "null" : ExactText(to)),
          Member(kFirstFrame, absl::StrCat(place.first_frame + std::llround(earlier(kFirstFrame)))),
          Member(kFirstSecond, ExactText(place.first_second + earlier(kFirstSecond))));
    }
    absl::StrAppend(&text, rows_[row].cells, "}\n");
  }
  return text;
}

std::vector<std::string> PackedList::ColumnNames() const {
  std::vector<std::string> pairs;
  for (const std::string& name : meta_columns_) pairs.insert(pairs.end(), {name, "meta"});
  std::vector<std::string> roles = {"path"};
  if (HasLabels()) roles.emplace_back("label");
  if (has_times_) roles.insert(roles.end(), {"start", "end"});
  for (const std::string& role : roles) {
    if (NameFor(role) != role) pairs.insert(pairs.end(), {role, NameFor(role)});
  }
  return pairs;
}

std::string PackedList::ClassesText() const {
  std::vector<std::string> names;
  for (const std::string& name : files_.table().classes) names.push_back(JsonString(name));
  return names.empty() ? "" : absl::StrCat("[\n", absl::StrJoin(names, ",\n"), "\n]\n");
}

}  // namespace framefeed::command
