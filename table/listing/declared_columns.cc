#include "framefeed/table/listing/declared_columns.h"

#include <algorithm>
#include <map>
#include <optional>

#include "absl/strings/str_join.h"
#include "framefeed/core/status.h"
#include "framefeed/core/text.h"
#include "framefeed/core/warnings.h"

namespace framefeed::internal {
namespace {

using Columns = std::vector<Column>;
using Names = std::vector<std::string>;

absl::Status RefuseRivals(const std::string& list, const std::vector<Column*>& rivals,
                          std::string_view held, std::string_view role) {
  const auto add_name = [](std::string* text, const Column* column) { *text += column->name; };
  return RefuseToGuess(
      list,
      absl::StrCat("these columns may hold the ", held, ": ",
                   absl::StrJoin(rivals, ", ", add_name)),
      absl::StrCat("say which does in `columns`, as in {", role, ": ", rivals[0]->name, "}"));
}

bool Fits(const DeclaredColumn& column, const Media& media) {
  return column.medium.empty() || column.medium == media.noun ||
         (column.medium == "image" && media.is_name("photo.jpg"));
}

absl::Status ChooseFiles(std::span<const DeclaredColumn> declared, const Media& media,
                         const std::string& list, Columns& columns) {
  std::vector<Column*> rivals;
  for (size_t i = 0; i < declared.size(); ++i) {
    if (declared[i].holds_files && Fits(declared[i], media) && !columns[i].settled)
      rivals.push_back(&columns[i]);
  }
  if (rivals.empty()) return absl::OkStatus();
  const auto lacks_name = [](const Column* column) { return column->role != Role::kPath; };
  if (std::ranges::all_of(rivals, lacks_name)) {
    // Beside a column of paths, files of another name may be masks or thumbnails.
    for (Column& column : columns) {
      if (column.role == Role::kPath) rivals.push_back(&column);
    }
  } else {
    std::erase_if(rivals, lacks_name);
  }
  if (rivals.size() > 1)
    FF_RETURN_IF_ERROR(RefuseRivals(list, rivals, absl::StrCat(media.noun, "s"), "path"));
  for (Column& column : columns) {
    if (column.role == Role::kPath) column = OnlyMeta(column);
  }
  *rivals[0] = {rivals[0]->name, Role::kPath};
  return absl::OkStatus();
}

}  // namespace

absl::Status AssignDeclaredFiles(std::span<const DeclaredColumn> declared, const Media& media,
                                 bool paths_are_settled, const std::string& list,
                                 Columns& columns) {
  const auto is_chosen = [](const Column& each) {
    return each.role == Role::kPath && each.settled;
  };
  if (!paths_are_settled && std::ranges::none_of(columns, is_chosen))
    FF_RETURN_IF_ERROR(ChooseFiles(declared, media, list, columns));
  // Datasets for segmentation call their masks label.
  for (size_t i = 0; i < declared.size(); ++i) {
    if (declared[i].holds_files && columns[i].role != Role::kPath)
      columns[i] = OnlyMeta(columns[i]);
  }
  return absl::OkStatus();
}

absl::Status AssignDeclaredLabels(std::span<const DeclaredColumn> declared, const std::string& list,
                                  Columns& columns) {
  std::vector<Column*> rivals;
  for (size_t i = 0; i < declared.size(); ++i) {
    if (declared[i].classes.empty() || columns[i].role != Role::kExtra || columns[i].settled)
      continue;
    columns[i].settled = true;
    rivals.push_back(&columns[i]);
  }
  if (!rivals.empty() && std::ranges::none_of(columns, &Column::is_label)) {
    if (rivals.size() > 1) FF_RETURN_IF_ERROR(RefuseRivals(list, rivals, "labels", "label"));
    *rivals[0] = {.name = rivals[0]->name, .role = Role::kLabel, .stands_in = true};
  }
  // A column called labels may well have one in each row.
  for (size_t i = 0; i < declared.size(); ++i) {
    if (columns[i].is_label() && !declared[i].classes.empty())
      columns[i].role = declared[i].has_several ? Role::kLabels : Role::kLabel;
  }
  return absl::OkStatus();
}

absl::Status NameDeclaredLabels(const Names& declared, const Names& classes, FileTable& table) {
  if (!table.classes.empty())
    return InvalidArgument("its labels are names, but its description says that they are numbers");
  if (table.num_classes > std::ssize(declared))
    return InvalidArgument("it has the label ", table.num_classes - 1, ", but names only ",
                           declared.size(), " classes");
  table.has_own_classes = true;
  table.classes = classes.empty() ? declared : classes;
  table.num_classes = std::ssize(table.classes);
  if (classes.empty() || classes == declared) return absl::OkStatus();

  std::map<std::string, int32_t> places;
  for (int32_t place = 0; const std::string& name : classes) {
    if (!places.emplace(ClassKey(name), place++).second)
      return InvalidArgument("classes has '", name, "' twice");
  }
  std::vector<std::optional<int32_t>> renumbered(declared.size());
  bool only_renames = classes.size() == declared.size();
  for (int32_t label = 0; label < std::ssize(declared); ++label) {
    const auto place = places.find(ClassKey(declared[label]));
    if (place == places.end()) continue;
    renumbered[label] = place->second;
    only_renames = only_renames && place->second == label;
  }
  if (only_renames) return absl::OkStatus();
  for (int32_t& label : table.labels) {
    if (label < 0) continue;
    if (!renumbered[label])
      return InvalidArgument("the label '", declared[label],
                             "' is not among `classes`; add it there");
    label = *renumbered[label];
  }
  return absl::OkStatus();
}

}  // namespace framefeed::internal
