#include "framefeed/transforms/base/scenes.h"

#include <algorithm>
#include <map>
#include <utility>

#include "framefeed/core/data/lists.h"
#include "framefeed/core/status.h"
#include "framefeed/core/status_marks.h"
#include "framefeed/transforms/base/annotations.h"

namespace framefeed::internal {

namespace {

using Edit = absl::FunctionRef<absl::Status(Sample&, std::span<const std::string>)>;

bool IsPicture(const Value& value) { return std::holds_alternative<Picture>(value); }

// Passing over such a field would silently leave a picture as it is.
bool SeemsMeantAsPicture(const Fields::value_type& field) {
  const auto& [key, value] = field;
  if (IsNone(value) || ItemsOf(value) != nullptr) return false;
  const auto* const tensor = std::get_if<Tensor>(&value);
  return IsPicture(value) || (tensor != nullptr && tensor->shape().size() > 2) || key == "image" ||
         key == "images" || key == "img" || key == "video" || key == "videos";
}

// The fields that belong to no picture and to no list, such as a text.
Fields FieldsOfWholeSample(const Fields& fields) {
  Fields common;
  for (const auto& [key, value] : fields) {
    if (!IsPicture(value) && AnnotationOf(value) == nullptr && ItemsOf(value) == nullptr &&
        !ListItemAt(key, fields))
      common.emplace(key, value);
  }
  return common;
}

absl::Status EditItem(Sample& sample, const ListItem& item, int64_t length, const Fields& common,
                      Edit edit) {
  const std::string key = ItemKey(item.list, item.number);
  Sample scene = {common, std::move(sample.meta), sample.context};
  if (const auto scale = sample.picture_scales.find(key); scale != sample.picture_scales.end())
    scene.picture_scales[item.list] = scale->second;
  std::set<std::string> own_keys = KeysThatFollow(key, sample.fields);
  own_keys.insert(key);
  // An annotation that is a field of the sample itself goes back there.
  std::set<std::string> unlisted;
  for (const std::string& own : own_keys) {
    const std::optional<ListItem> place = ListItemAt(own, sample.fields);
    if (place && place->number == item.number) {
      scene.fields[place->list] = std::exchange(sample.fields.at(own), None());
    } else {
      scene.fields.insert(sample.fields.extract(own));
      unlisted.insert(own);
    }
  }
  FollowNames({{key, item.list}}, scene.fields);

  const absl::Status status = edit(scene, {&item.list, 1});
  sample.meta = std::move(scene.meta);
  FF_RETURN_IF_ERROR(WithContext(status, key));
  for (auto& [name, value] : scene.fields) {
    if (common.contains(name) && !IsPicture(value) && AnnotationOf(value) == nullptr) continue;
    if (Annotation* const annotation = AnnotationOf(value))
      annotation->picture_key = ItemKey(annotation->picture_key, item.number);
    if (unlisted.contains(name)) {
      sample.fields[name] = std::move(value);
    } else {
      FF_RETURN_IF_ERROR(
          AddItem(sample.fields, name, item.number, length, std::move(value), "this step"));
    }
  }
  return absl::OkStatus();
}

}  // namespace

bool HasNoPicture(const Sample& sample) {
  return std::ranges::none_of(sample.fields, SeemsMeantAsPicture);
}

absl::StatusOr<std::vector<std::string>> InputKeysIn(const Sample& sample,
                                                     std::span<const std::string> named) {
  std::vector<std::string> keys(named.begin(), named.end());
  for (const std::string& key : named) {
    if (sample.fields.contains(key) || HasNoPicture(sample)) continue;
    return Marked(InvalidArgument("the sample has no '", key, "'; correct input_key or, if only ",
                                  "some samples have that field, give the others None there"),
                  Mark::kMissingKey);
  }
  if (!named.empty()) return keys;
  for (const auto& [key, value] : sample.fields) {
    if (!IsPicture(value)) continue;
    const std::optional<ListItem> item = ListItemAt(key, sample.fields);
    const std::string& input = item ? item->list : key;
    if (keys.empty() || keys.back() != input) keys.push_back(input);
  }
  const auto doubtful = std::ranges::find_if(sample.fields, SeemsMeantAsPicture);
  if (!keys.empty() || doubtful == sample.fields.end()) return keys;
  return InvalidArgument("the sample has no picture; if '", doubtful->first,
                         "' is one, give it as framefeed.Image or Clip, and else set input_key");
}

absl::Status ForEachScene(Sample& sample, std::span<const std::string> keys, Edit edit) {
  std::vector<std::string> singles;
  std::map<std::string, std::vector<int64_t>> items;  // By list.
  const auto note = [&](const std::string& key) {
    const auto field = sample.fields.find(key);
    if (field == sample.fields.end() || !IsPicture(field->second)) return;
    const std::optional<ListItem> item = ListItemAt(key, sample.fields);
    item ? items[item->list].push_back(item->number) : singles.push_back(key);
  };
  for (const std::string& key : keys) {
    note(key);
    std::ranges::for_each(ItemKeysOf(key, sample.fields), note);
  }
  if (!singles.empty()) FF_RETURN_IF_ERROR(edit(sample, singles));
  if (items.empty()) return absl::OkStatus();

  const Fields common = FieldsOfWholeSample(sample.fields);
  for (const auto& [list, numbers] : items) {
    const std::vector<std::string> item_keys = ItemKeysOf(list, sample.fields);
    for (const int64_t number : numbers)
      FF_RETURN_IF_ERROR(EditItem(sample, {list, number}, std::ssize(item_keys), common, edit));
    // A step such as Views replaces its input by other fields.
    const auto is_gone = [&](const std::string& key) { return IsNone(sample.fields.at(key)); };
    if (std::ranges::all_of(item_keys, is_gone)) EraseField(list, sample.fields);
  }
  return absl::OkStatus();
}

}  // namespace framefeed::internal
