#include "framefeed/datasets/coco/coco_labels.h"

#include <algorithm>
#include <numeric>
#include <tuple>
#include <utility>

#include "framefeed/core/config/component_table.h"
#include "framefeed/core/status.h"
#include "framefeed/core/text.h"
#include "framefeed/core/warnings.h"

namespace framefeed::internal {

namespace {

// Of those called `name`. It and `names` are keys of classes.
absl::StatusOr<size_t> FindCategory(const CocoFile& file, const std::string& name,
                                    const std::vector<std::string>& names) {
  std::vector<size_t> named;
  for (size_t i = 0; i < names.size(); ++i) {
    if (names[i] == name) named.push_back(i);
  }
  if (named.empty())
    return InvalidArgument("it has no category '", name, "'", Suggest(name, names));
  // Roboflow puts a parent without annotations first, and it may have the name of a class.
  const size_t last = named.back();
  if (named.size() == 1) return last;
  std::erase_if(named, [&](size_t category) {
    return std::ranges::count(file.annotations, static_cast<int32_t>(category),
                              &CocoFile::Annotation::category) == 0;
  });
  if (named.size() > 1)
    return InvalidArgument("several categories are called '", name,
                           "', so `classes` cannot tell them apart");
  return named.empty() ? last : named[0];
}

// Numbers go by value, and come before other ids.
std::vector<int32_t> LabelsById(const std::vector<CocoFile::Category>& categories) {
  std::vector<size_t> order(categories.size());
  std::iota(order.begin(), order.end(), 0);
  std::ranges::sort(order, {}, [&](size_t category) {
    const std::string_view id = categories[category].id;
    const std::optional<int64_t> number = NumberOfId(id);
    return std::tuple(!number, number, id);
  });
  std::vector<int32_t> labels(order.size());
  for (int32_t label = 1; const size_t category : order) labels[category] = label++;
  return labels;
}

// mmdetection numbers categories as they are listed, and Detectron2 by their ids.
absl::Status CheckThatIdsAscend(const CocoFile& file) {
  const std::vector<int32_t> labels = LabelsById(file.categories);
  const auto late = static_cast<size_t>(std::ranges::is_sorted_until(labels) - labels.begin());
  if (late == labels.size()) return absl::OkStatus();
  return RefuseToGuess(
      file.name,
      absl::StrCat("its category ", file.categories[late].id, " is listed after ",
                   file.categories[late - 1].id, ", so labels could follow the ids or the list"),
      "set `classes` to by_id, to as_listed, or to the names in order");
}

}  // namespace

absl::StatusOr<std::vector<int32_t>> LabelsOfCategories(const CocoFile& file,
                                                        const std::vector<std::string>& classes) {
  std::vector<std::string> names;
  for (const CocoFile::Category& category : file.categories)
    names.push_back(ClassKey(category.name));
  const auto says = [&](const std::string& order) {
    return classes == std::vector{order} && std::ranges::count(names, order) == 0;
  };
  if (says("by_id")) return LabelsById(file.categories);
  std::vector<int32_t> labels(names.size());
  if (classes.empty()) FF_RETURN_IF_ERROR(CheckThatIdsAscend(file));
  if (classes.empty() || says("as_listed")) {
    std::iota(labels.begin(), labels.end(), 1);
    return labels;
  }
  for (int32_t label = 1; const std::string& spelling : classes) {
    const std::string name = ClassKey(spelling);
    FF_ASSIGN_OR_RETURN(const size_t category, FindCategory(file, name, names));
    if (std::exchange(labels[category], label++) != 0)
      return InvalidArgument("`classes` has '", name, "' twice");
  }
  return labels;
}

std::vector<CocoFile::Category> CategoriesInOrder(const CocoFile& file,
                                                  const std::vector<int32_t>& labels) {
  std::vector<CocoFile::Category> categories(labels.size() - std::ranges::count(labels, 0));
  for (size_t i = 0; i < labels.size(); ++i) {
    if (labels[i] > 0) categories[labels[i] - 1] = file.categories[i];
  }
  return categories;
}

absl::Status SettleCrowds(CocoCrowds crowds, CocoFile& file) {
  if (crowds == CocoCrowds::kIgnore) return absl::OkStatus();
  size_t left = 0;
  for (CocoFile::Annotation& annotation : file.annotations) {
    // To CVAT, iscrowd says only that the mask is in run lengths.
    const bool is_brushed = annotation.from_cvat && annotation.run_lengths;
    if (crowds == CocoCrowds::kObjects || is_brushed) annotation.crowd = false;
    if (annotation.crowd) ++left;
  }
  // One in a hundred of COCO's annotations is a crowd. A few more in a small file are chance.
  const size_t all = file.annotations.size();
  if (left == 0 || (left < all && left <= 3 + all / 10)) return absl::OkStatus();
  FF_RETURN_IF_ERROR(RefuseToGuess(
      file.name,
      absl::StrCat(left, " of its ", all,
                   " annotations have iscrowd, which some tools write for any brushed mask"),
      "set `crowds` to objects to train on them, or to ignore if they are real crowds"));
  // `framefeed check` goes on, and should look at their masks too.
  return SettleCrowds(CocoCrowds::kObjects, file);
}

}  // namespace framefeed::internal
