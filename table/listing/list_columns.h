#pragma once

#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "absl/status/statusor.h"
#include "framefeed/table/listing/media.h"
#include "framefeed/table/listing/time_columns.h"

// What the columns of a list mean by the names that always have a meaning, and by the config.

namespace framefeed::internal {

enum class Role { kPath, kLabel, kLabels, kStart, kEnd, kDuration, kSpan, kExtra };

struct Column {
  bool is_label() const { return role == Role::kLabel || role == Role::kLabels; }

  std::string name;
  Role role = Role::kExtra;
  TimeUnit unit = TimeUnit::kSeconds;
  // The column has another name for its role, such as class_id. Its text reaches meta too.
  bool stands_in = false;
  bool guessed = false;    // Only its name suggests its role.
  bool settled = false;    // The config speaks of the column, so it is no fault if it has no role.
  bool only_meta = false;  // The column takes no role, whatever its name.
};

// The column without any role.
Column OnlyMeta(const Column& column);

// In lower case, and without what parts words.
std::string PlainColumnName(std::string_view name);

Role RoleOf(std::string_view name, const Media& media);

// Pairs of a column's name and what it is to mean or be called. Either may come first.
using Renamings = std::vector<std::pair<std::string, std::string>>;

// Gives columns their new names. Any other that had one of those meanings only reaches meta, as
// does a column that is paired with the word meta.
absl::Status Rename(const Renamings& renamings, const Media& media, std::vector<Column>& columns);

// Whether a row that has no path column names columns all the same.
bool LooksLikeHeader(const std::vector<std::string>& cells, const Media& media);

}  // namespace framefeed::internal
