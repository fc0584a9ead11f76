#include "framefeed/datasets/listing/list_columns.h"

#include <algorithm>
#include <initializer_list>

#include "absl/strings/ascii.h"
#include "absl/strings/match.h"
#include "absl/strings/str_join.h"
#include "absl/strings/str_replace.h"
#include "framefeed/core/status.h"
#include "framefeed/core/warnings.h"

namespace framefeed::internal {
namespace {

using Names = std::initializer_list<std::string_view>;

std::string Plain(std::string_view name) {
  return absl::StrReplaceAll(absl::AsciiStrToLower(name),
                             {{"_", ""}, {" ", ""}, {"-", ""}, {"#", ""}});
}

bool IsOneOf(std::string_view name, Names names) {
  return std::ranges::count(names, Plain(name)) > 0;
}

bool HasOneOf(std::string_view name, Names parts) {
  return std::ranges::any_of(
      parts, [&](std::string_view part) { return absl::StrContains(Plain(name), part); });
}

Role StandInRole(std::string_view name, const Media& media) {
  if (IsOneOf(name, {"classid", "classidx", "classindex", "classname", "labelid", "labelidx",
                     "labelindex", "labelname", "category", "categoryid", "target", "action"}))
    return Role::kLabel;
  if (!media.timed) return Role::kExtra;
  if (IsOneOf(name, {"startseconds", "starts", "start(s)", "starttimestamp", "tstart", "begin"}))
    return Role::kStart;
  if (IsOneOf(name, {"endseconds", "ends", "end(s)", "endtimestamp", "tend", "stop", "stopsec",
                     "stopseconds", "stoptime", "stoptimestamp"}))
    return Role::kEnd;
  return Role::kExtra;
}

bool IsLabel(Role role) { return role == Role::kLabel || role == Role::kLabels; }

bool Has(const std::vector<Column>& columns, Role role) {
  return std::ranges::any_of(columns, [&](const Column& column) {
    return column.role == role || (role == Role::kLabel && column.role == Role::kLabels);
  });
}

}  // namespace

Role RoleOf(std::string_view name, const Media& media) {
  if (IsOneOf(name, {"path", "file", "filename", "filepath", media.noun,
                     absl::StrCat(media.noun, "path")}))
    return Role::kPath;
  if (IsOneOf(name, {"label", "class"})) return Role::kLabel;
  if (IsOneOf(name, {"labels"})) return Role::kLabels;
  if (!media.timed) return IsOneOf(name, {"img", "imgpath"}) ? Role::kPath : Role::kExtra;
  if (IsOneOf(name, {"start", "startsec", "starttime", "timestart"})) return Role::kStart;
  if (IsOneOf(name, {"end", "endsec", "endtime", "timeend"})) return Role::kEnd;
  return Role::kExtra;
}

std::vector<Column> ColumnsOf(const std::vector<std::string>& names, const Media& media,
                              StandIns stand_ins) {
  std::vector<Column> columns;
  for (const std::string& name : names) columns.push_back({name, RoleOf(name, media)});
  for (Column& column : columns) {
    const Role role = StandInRole(column.name, media);
    const bool allowed = role == Role::kLabel ? stand_ins.labels : stand_ins.times;
    if (allowed && role != Role::kExtra && !Has(columns, role))
      column = {column.name, role, /*stands_in=*/true, /*guessed=*/true};
  }
  return columns;
}

absl::Status Rename(const Renamings& renamings, const Media& media, std::vector<Column>& columns) {
  std::vector<std::string> names;
  for (const Column& column : columns) names.push_back(column.name);
  const auto place_of = [&](const std::string& name) {
    return std::ranges::find_if(
               names, [&](const std::string& own) { return absl::EqualsIgnoreCase(own, name); }) -
           names.begin();
  };
  const auto exists = [&](const std::string& name) { return place_of(name) < std::ssize(names); };
  for (auto [wanted, own] : renamings) {
    const bool names_role_last =
        RoleOf(wanted, media) == Role::kExtra && RoleOf(own, media) != Role::kExtra;
    if (!exists(own) || (exists(wanted) && names_role_last)) std::swap(wanted, own);
    if (!exists(own))
      return InvalidArgument("it has no column '", wanted, "' or '", own, "', only ",
                             absl::StrJoin(names, ", "));
    const Role role = RoleOf(wanted, media);
    for (Column& other : columns) {
      const bool both_labels = IsLabel(other.role) && IsLabel(role);
      if (other.role == role || both_labels) other = {other.name};
    }
    Column& column = columns[place_of(own)];
    column = role == Role::kExtra ? Column{wanted}
                                  : Column{column.name, role, /*stands_in=*/role != Role::kPath};
  }
  return absl::OkStatus();
}

bool LooksLikeHeader(const std::vector<std::string>& cells, const Media& media) {
  // A class may well be called start or action, so one such word is not enough.
  const auto has_role = [&](const std::string& cell) {
    return RoleOf(cell, media) != Role::kExtra;
  };
  const auto names_labels = [](const std::string& cell) {
    return IsOneOf(cell, {"label", "labels", "classid"});
  };
  return std::ranges::count_if(cells, has_role) > 1 || std::ranges::any_of(cells, names_labels);
}

void WarnOfUnusedColumns(const std::vector<Column>& columns, const Media& media,
                         const std::string& list) {
  const bool lacks_time = media.timed && !(Has(columns, Role::kStart) && Has(columns, Role::kEnd));
  const auto stand_in = std::ranges::find_if(
      columns, [](const Column& column) { return column.guessed && column.role == Role::kLabel; });
  std::vector<std::string> maybe_labels;
  std::vector<std::string> maybe_times;
  std::vector<std::string> rivals;
  for (const Column& column : columns) {
    if (column.role != Role::kExtra || column.name.empty()) continue;
    const bool is_time = HasOneOf(column.name, {"start", "begin", "stop", "onset", "offset"}) ||
                         Plain(column.name).starts_with("end") ||
                         Plain(column.name).ends_with("end") ||
                         IsOneOf(column.name, {"from", "to", "in", "out", "t0", "t1", "t2", "time",
                                               "timestamp", "finish", "segment"});
    const bool is_caption = HasOneOf(column.name, {"caption", "text", "prompt", "description"});
    if (is_time && lacks_time) {
      maybe_times.push_back(column.name);
    } else if (!is_caption && !Has(columns, Role::kLabel)) {
      maybe_labels.push_back(column.name);
    } else if (stand_in != columns.end() && StandInRole(column.name, media) == Role::kLabel) {
      rivals.push_back(column.name);
    }
  }
  const auto warn = [&](const std::vector<std::string>& names, std::string_view outcome,
                        std::string_view wanted) {
    if (names.empty()) return;
    Warn(
        {Warning::Kind::kUnused, list,
         absl::StrCat(outcome, ", and these columns only reach meta: ", absl::StrJoin(names, ", ")),
         absl::StrCat("if they hold ", wanted, " in the header or in `columns`")});
  };
  warn(maybe_labels, "no column gives labels", "the labels, call one label");
  warn(maybe_times, "clips may come from outside a row's stretch",
       "times in seconds, call them start and end");
  if (!rivals.empty())
    warn(rivals, absl::StrCat("the labels come from ", stand_in->name),
         "the labels, call one label");
}

}  // namespace framefeed::internal
