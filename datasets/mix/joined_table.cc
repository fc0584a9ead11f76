#include "framefeed/datasets/mix/joined_table.h"

#include <algorithm>
#include <iterator>
#include <numeric>

#include "framefeed/core/warnings.h"

namespace framefeed::internal {

void JoinedTable::Add(const Table& table, std::optional<double> weight) {
  parts_.push_back({&table, weight, classes_.Add(table.classes())});
  starts_.push_back(starts_.back() + table.size());
}

absl::Status JoinedTable::CheckBareLabels() const {
  if (classes_.names().empty()) return absl::OkStatus();
  for (size_t i = 0; i < parts_.size(); ++i) {
    if (!parts_[i].labels.empty()) continue;
    FF_ASSIGN_OR_RETURN(const std::vector<int64_t> labels, parts_[i].table->Labels());
    if (labels.empty() || std::ranges::max(labels) < 0) continue;
    FF_RETURN_IF_ERROR(RefuseToGuess(
        "",
        absl::StrCat("the labels of parts[", i, "] are numbers, and another part's have names, ",
                     "so its 0 may or may not mean '", classes_.names()[0], "'"),
        "give that part `classes`"));
  }
  return absl::OkStatus();
}

JoinedTable::Place JoinedTable::Find(int64_t index) const {
  const int64_t part = std::ranges::upper_bound(starts_, index) - starts_.begin() - 1;
  return {part, index - starts_[part]};
}

std::string JoinedTable::NameOf(int64_t index) const {
  const auto [part, own] = Find(index);
  return parts_[part].table->NameOf(own);
}

RowStretch JoinedTable::StretchOf(int64_t index) const {
  const auto [part, own] = Find(index);
  return parts_[part].table->StretchOf(own);
}

absl::StatusOr<SampleShape> JoinedTable::ShapeOf(int64_t index) const {
  const auto [part, own] = Find(index);
  return parts_[part].table->ShapeOf(own);
}

absl::StatusOr<std::vector<int64_t>> JoinedTable::Labels() const {
  std::vector<int64_t> all;
  for (const Part& part : parts_) {
    FF_ASSIGN_OR_RETURN(std::vector<int64_t> labels, part.table->Labels());
    labels.resize(part.table->size(), -1);
    for (const int64_t label : labels) all.push_back(ClassMerger::Renumbered(part.labels, label));
  }
  return all;
}

std::vector<double> JoinedTable::Weights() const {
  std::vector<double> all;
  bool any = false;
  for (const Part& part : parts_) {
    std::vector<double> own = part.table->Weights();
    any = any || part.weight || !own.empty();
    own.resize(part.table->size(), 1);
    const double share = part.weight.value_or(own.size());
    const double total = std::reduce(own.begin(), own.end());
    for (const double weight : own) all.push_back(total > 0 ? share * weight / total : 0);
  }
  return any ? all : std::vector<double>();
}

std::vector<uint8_t> JoinedTable::AspectGroups() const {
  std::vector<uint8_t> groups;
  for (const Part& part : parts_)
    std::ranges::copy(part.table->AspectGroups(), std::back_inserter(groups));
  if (std::ssize(groups) != size()) groups.clear();
  return groups;
}

absl::StatusOr<std::vector<double>> JoinedTable::NumbersIn(const std::string& column) const {
  std::vector<double> all;
  for (const Part& part : parts_) {
    FF_ASSIGN_OR_RETURN(const std::vector<double> own, part.table->NumbersIn(column));
    all.insert(all.end(), own.begin(), own.end());
  }
  return all;
}

std::vector<std::string> JoinedTable::category_ids() const {
  const std::vector<std::string> ids = parts_[0].table->category_ids();
  const auto agrees = [&](const Part& part) {
    return part.table->category_ids() == ids && part.labels == parts_[0].labels;
  };
  return std::ranges::all_of(parts_, agrees) ? ids : std::vector<std::string>();
}

bool JoinedTable::wants_padding() const {
  return std::ranges::any_of(parts_, &Table::wants_padding, &Part::table);
}

bool JoinedTable::wants_runs() const {
  return std::ranges::any_of(parts_, &Table::wants_runs, &Part::table);
}

bool JoinedTable::names_its_files() const {
  return std::ranges::all_of(parts_, &Table::names_its_files, &Part::table);
}

}  // namespace framefeed::internal
