#include "framefeed/table/listing/stand_in_columns.h"

#include <algorithm>
#include <initializer_list>
#include <map>
#include <optional>
#include <utility>

#include "absl/strings/match.h"
#include "absl/strings/numbers.h"
#include "absl/strings/str_join.h"
#include "absl/strings/strip.h"
#include "framefeed/core/status.h"
#include "framefeed/core/warnings.h"
#include "framefeed/table/listing/label_numbering.h"

namespace framefeed::internal {
namespace {

using Cells = std::vector<std::string>;
using Columns = std::vector<Column>;
using Names = std::initializer_list<std::string_view>;
using Part = TimeName::Part;

bool IsOneOf(std::string_view name, Names names) {
  return std::ranges::count(names, PlainColumnName(name)) > 0;
}

bool HasOneOf(std::string_view name, Names parts) {
  return std::ranges::any_of(
      parts, [&](std::string_view part) { return absl::StrContains(PlainColumnName(name), part); });
}

bool Has(const Columns& columns, Role role) {
  return std::ranges::count(columns, role, &Column::role) > 0;
}

bool HasEnd(const Columns& columns) {
  return Has(columns, Role::kEnd) || Has(columns, Role::kDuration);
}

bool IsFree(const Column& column) { return column.role == Role::kExtra && !column.only_meta; }

void StandIn(Column& column, Role role, TimeUnit unit = TimeUnit::kSeconds) {
  column = {column.name, role, unit, /*stands_in=*/true, /*guessed=*/true};
}

bool NamesLabels(std::string_view name) {
  return IsOneOf(name, {"classid", "classidx", "classindex", "classname", "labelid", "labelidx",
                        "labelindex", "labelname", "category", "categoryid", "target", "action"});
}

// A regression's target and a robot's action are real numbers, or lists that start with one.
bool IsRealValued(std::string_view cell) {
  absl::ConsumePrefix(&cell, "[");
  cell = cell.substr(0, cell.find_first_of(", ]"));
  double number = 0;
  return absl::SimpleAtod(cell, &number) && !ParseLabelNumber(cell);
}

void AssignLabel(const FirstCells& cells, Columns& columns) {
  for (size_t i = 0; i < columns.size(); ++i) {
    if (!IsFree(columns[i]) || !NamesLabels(columns[i].name)) continue;
    if (std::ranges::any_of(cells[i], IsRealValued)) {
      columns[i].settled = true;
    } else if (std::ranges::none_of(columns, &Column::is_label)) {
      StandIn(columns[i], Role::kLabel);
    }
  }
}

// Finds the columns that give a row's stretch in one way of counting: in frames, or else in time.
class StretchFinder {
 public:
  StretchFinder(const FirstCells& cells, Columns& columns, bool in_frames)
      : cells_(cells), columns_(columns), in_frames_(in_frames) {}

  void Assign() {
    Take(Part::kStart, Role::kStart);
    Take(Part::kEnd, Role::kEnd);
    const auto start = [&] { return std::ranges::find(columns_, Role::kStart, &Column::role); };
    if (start() != columns_.end() && HasOneOf(start()->name, {"onset"}))
      Take(Part::kOffset, Role::kEnd);
    if (!HasEnd(columns_) && Find(Part::kDuration)) Take(Part::kOffset, Role::kStart);
    // Without a start, a duration is that of the whole video.
    if (start() == columns_.end() || HasEnd(columns_)) return;
    // A duration without a unit may be in seconds even where the start is not.
    const auto duration = Find(Part::kDuration);
    if (duration && (duration->unit || start()->unit == TimeUnit::kSeconds))
      Take(Part::kDuration, Role::kDuration);
  }

 private:
  struct Found {
    Column* column;
    std::optional<TimeUnit> unit;
  };

  std::optional<Found> Find(Part part) {
    for (size_t i = 0; i < columns_.size(); ++i) {
      const std::optional<TimeName> name = ParseTimeName(columns_[i].name);
      const bool holds_times = cells_[i].empty() || std::ranges::any_of(cells_[i], LooksLikeTime);
      if (IsFree(columns_[i]) && name && name->part == part && holds_times &&
          (name->unit == TimeUnit::kFrames) == in_frames_)
        return Found{&columns_[i], name->unit};
    }
    return std::nullopt;
  }

  void Take(Part part, Role role) {
    if (const auto found = Find(part); found && !Has(columns_, role))
      StandIn(*found->column, role, found->unit.value_or(TimeUnit::kSeconds));
  }

  const FirstCells& cells_;
  Columns& columns_;
  bool in_frames_;
};

void AssignTimes(const FirstCells& cells, Columns& columns) {
  const auto is_edge = [](const Column& column) {
    return column.role == Role::kStart || column.role == Role::kEnd;
  };
  // Times come before frames, because they hold whatever rate the video was saved at.
  for (const bool in_frames : {false, true}) {
    const auto edge = std::ranges::find_if(columns, is_edge);
    if (edge == columns.end() || (edge->unit == TimeUnit::kFrames) == in_frames)
      StretchFinder(cells, columns, in_frames).Assign();
  }
  if (std::ranges::any_of(columns, is_edge)) return;
  const auto is_span = [](const std::string& cell) { return SplitSpan(cell).has_value(); };
  for (size_t i = 0; i < columns.size(); ++i) {
    const std::optional<TimeName> name = ParseTimeName(columns[i].name);
    if (IsFree(columns[i]) && name && name->part == Part::kSpan &&
        std::ranges::any_of(cells[i], is_span))
      return StandIn(columns[i], Role::kSpan);
  }
}

// Whether a column without a role may hold the part of the stretch that the list lacks.
bool MayHoldStretch(const Column& column, const Cells& cells, const Columns& columns) {
  const bool has_start = Has(columns, Role::kStart);
  if (Has(columns, Role::kSpan) || (has_start && HasEnd(columns))) return false;
  if (std::ranges::none_of(cells, LooksLikeTime)) return false;
  const std::optional<TimeName> name = ParseTimeName(column.name);
  if (!name) return SuggestsStartOrEnd(column.name);
  return name->part == Part::kStart || name->part == Part::kEnd ||
         (name->part != Part::kSpan && (has_start || HasEnd(columns)));
}

bool MayHoldLabels(std::string_view name) {
  return HasOneOf(name, {"label", "class", "categor"}) ||
         IsOneOf(name, {"verb", "noun", "activity", "species", "gt", "groundtruth"});
}

// Requires that the column reaches meta.
const StringColumn& ValuesOf(const FileTable& table, const Column& column) {
  return std::ranges::find(table.extras, column.name, &FileTable::Extra::name)->values;
}

bool GroupRowsAlike(const StringColumn& first, const StringColumn& second) {
  std::map<std::string_view, std::string_view> forth;
  std::map<std::string_view, std::string_view> back;
  for (int64_t row = 0; row < first.size(); ++row) {
    if (forth.try_emplace(first[row], second[row]).first->second != second[row] ||
        back.try_emplace(second[row], first[row]).first->second != first[row])
      return false;
  }
  return true;
}

}  // namespace

void AssignStandIns(const FirstCells& cells, const Media& media, Columns& columns) {
  AssignLabel(cells, columns);
  if (media.timed) AssignTimes(cells, columns);
}

absl::Status CheckUnusedColumns(const Columns& columns, const FirstCells& cells, const Media& media,
                                const std::string& list) {
  const bool has_labels = std::ranges::any_of(columns, &Column::is_label);
  Cells labels;
  Cells times;
  for (size_t i = 0; i < columns.size(); ++i) {
    const Column& column = columns[i];
    if (column.role != Role::kExtra || column.settled) continue;
    if (media.timed && MayHoldStretch(column, cells[i], columns)) times.push_back(column.name);
    if (!has_labels && MayHoldLabels(column.name)) labels.push_back(column.name);
  }
  const auto refuse = [&](const Cells& names, std::string_view held, std::string_view roles) {
    if (names.empty()) return absl::OkStatus();
    return RefuseToGuess(
        list, absl::StrCat("these columns may hold ", held, ": ", absl::StrJoin(names, ", ")),
        absl::StrCat("say in `columns` what each is, as in {", names[0],
                     ": meta} if it is only to reach meta, or else with ", roles));
  };
  FF_RETURN_IF_ERROR(refuse(labels, "the labels, which no other gives", "label"));
  return refuse(times, "a row's stretch, but their meaning or unit is unclear",
                "start, end or duration for seconds, or such as start_ms or end_frame");
}

absl::Status CheckRivalLabels(const Columns& columns, const FileTable& table,
                              const std::string& list) {
  const auto label = std::ranges::find_if(columns, &Column::is_label);
  if (label == columns.end() || !label->guessed) return absl::OkStatus();
  for (const Column& rival : columns) {
    if (rival.role != Role::kExtra || rival.settled || !NamesLabels(rival.name) ||
        GroupRowsAlike(ValuesOf(table, *label), ValuesOf(table, rival)))
      continue;
    return RefuseToGuess(
        list, absl::StrCat("both ", label->name, " and ", rival.name, " may hold the labels"),
        absl::StrCat("say which does in `columns`, as in {label: ", label->name, "}"));
  }
  return absl::OkStatus();
}

}  // namespace framefeed::internal
