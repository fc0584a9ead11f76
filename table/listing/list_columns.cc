#include "framefeed/table/listing/list_columns.h"

#include <algorithm>
#include <initializer_list>

#include "absl/strings/ascii.h"
#include "absl/strings/match.h"
#include "absl/strings/str_join.h"
#include "absl/strings/str_replace.h"
#include "framefeed/core/status.h"

namespace framefeed::internal {
namespace {

using Names = std::initializer_list<std::string_view>;

bool IsOneOf(std::string_view name, Names names) {
  return std::ranges::count(names, PlainColumnName(name)) > 0;
}

}  // namespace

Column OnlyMeta(const Column& column) {
  return {.name = column.name, .settled = true, .only_meta = true};
}

std::string PlainColumnName(std::string_view name) {
  return absl::StrReplaceAll(absl::AsciiStrToLower(name),
                             {{"_", ""}, {" ", ""}, {"-", ""}, {"#", ""}});
}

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
    if (!exists(own) || (exists(wanted) && wanted != "meta" && (names_role_last || own == "meta")))
      std::swap(wanted, own);
    if (!exists(own))
      return InvalidArgument("it has no column '", wanted, "' or '", own, "', only ",
                             absl::StrJoin(names, ", "));
    Column& column = columns[place_of(own)];
    Column renamed = {.name = wanted, .role = RoleOf(wanted, media), .settled = true};
    if (wanted == "meta") renamed = OnlyMeta(column);
    if (renamed.role != Role::kExtra) {
      for (Column& other : columns) {
        if (other.role == renamed.role || (other.is_label() && renamed.is_label()))
          other = OnlyMeta(other);
      }
      renamed.name = column.name;
      renamed.stands_in = renamed.role != Role::kPath;
      if (const auto time = ParseTimeName(column.name); time && time->unit)
        renamed.unit = *time->unit;
    }
    column = std::move(renamed);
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

}  // namespace framefeed::internal
