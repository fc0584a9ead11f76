#pragma once

#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "absl/status/statusor.h"
#include "framefeed/datasets/listing/media.h"

// What the columns of a list mean, by their names.

namespace framefeed::internal {

enum class Role { kPath, kLabel, kLabels, kStart, kEnd, kExtra };

struct Column {
  std::string name;
  Role role = Role::kExtra;
  // It has another name for its role, such as class_id. Its text reaches meta too.
  bool stands_in = false;
  bool guessed = false;  // Its name only suggests the role.
};

// By the names that always have that meaning.
Role RoleOf(std::string_view name, const Media& media);

// The roles that a column with another usual name may take, if no column has them.
struct StandIns {
  bool labels = true;
  bool times = true;
};

std::vector<Column> ColumnsOf(const std::vector<std::string>& names, const Media& media,
                              StandIns stand_ins);

// Pairs of a column's name and what it is to mean or be called. Either may come first.
using Renamings = std::vector<std::pair<std::string, std::string>>;

// Gives columns their new names. Any other that had one of those meanings only reaches meta.
absl::Status Rename(const Renamings& renamings, const Media& media, std::vector<Column>& columns);

// Whether a row that has no path column names columns all the same.
bool LooksLikeHeader(const std::vector<std::string>& cells, const Media& media);

// Warns of columns that reach only meta although they may hold the labels or the times.
void WarnOfUnusedColumns(const std::vector<Column>& columns, const Media& media,
                         const std::string& list);

}  // namespace framefeed::internal
