#include "framefeed/core/data/lists.h"

#include <memory>
#include <utility>

#include "absl/strings/numbers.h"
#include "absl/strings/str_cat.h"
#include "framefeed/core/data/add_field.h"
#include "framefeed/core/status.h"

namespace framefeed::internal {

namespace {

// Lists and None travel as an Opaque, since only the host language makes and reads them. The type
// of the deleter tells them from the host's own objects.
struct ListDeleter {
  void operator()(std::vector<Value>* items) const { delete items; }
};

bool IsListOrNone(const Value& value) {
  const auto* const opaque = std::get_if<Opaque>(&value);
  return opaque != nullptr && std::get_deleter<ListDeleter>(opaque->object) != nullptr;
}

bool HasList(std::string_view key, const Fields& fields) {
  const auto field = fields.find(key);
  return field != fields.end() && ItemsOf(field->second) != nullptr;
}

void CloseGaps(Fields& fields) {
  const int64_t most = std::ssize(fields);
  for (const auto& [key, value] : fields) {
    const std::optional<ListItem> item = ListItemAt(key, fields);
    if (!item || item->number > most) continue;
    for (int64_t n = item->number - 1; n >= 0 && !fields.contains(ItemKey(item->list, n)); --n)
      fields[ItemKey(item->list, n)] = None();
  }
}

}  // namespace

Value ListOf(std::vector<Value> items) {
  return Opaque{std::shared_ptr<void>(new std::vector<Value>(std::move(items)), ListDeleter())};
}

const std::vector<Value>* ItemsOf(const Value& value) {
  if (!IsListOrNone(value)) return nullptr;
  return static_cast<const std::vector<Value>*>(std::get<Opaque>(value).object.get());
}

Value None() {
  return Opaque{std::shared_ptr<void>(static_cast<std::vector<Value>*>(nullptr), ListDeleter())};
}

bool IsNone(const Value& value) { return IsListOrNone(value) && ItemsOf(value) == nullptr; }

std::string ItemKey(std::string_view list, int64_t number) {
  return absl::StrCat(list, "[", number, "]");
}

std::optional<ListItem> ListItemAt(std::string_view key, const Fields& fields) {
  if (!key.ends_with(']')) return std::nullopt;
  const size_t bracket = key.rfind('[');
  if (bracket == std::string_view::npos) return std::nullopt;
  ListItem item = {std::string(key.substr(0, bracket))};
  const bool is_item =
      absl::SimpleAtoi(key.substr(bracket + 1, key.size() - bracket - 2), &item.number) &&
      item.number >= 0 && HasList(item.list, fields);
  return is_item ? std::optional(std::move(item)) : std::nullopt;
}

std::vector<std::string> ItemKeysOf(std::string_view list, const Fields& fields) {
  std::vector<std::string> keys;
  if (!HasList(list, fields)) return keys;
  while (fields.contains(ItemKey(list, std::ssize(keys))))
    keys.push_back(ItemKey(list, std::ssize(keys)));
  return keys;
}

void EraseField(const std::string& key, Fields& fields) {
  for (const std::string& item : ItemKeysOf(key, fields)) fields.erase(item);
  fields.erase(key);
}

void CopyField(const Fields& from, const std::string& key, Fields& to, const std::string& new_key) {
  EraseField(new_key, to);
  to[new_key] = from.at(key);
  for (int64_t number = 0; const std::string& item : ItemKeysOf(key, from))
    to[ItemKey(new_key, number++)] = from.at(item);
}

absl::Status AddItem(Fields& fields, const std::string& key, int64_t number, int64_t length,
                     Value value, std::string_view maker) {
  if (!fields.contains(key)) fields[key] = ListOf();
  if (!HasList(key, fields)) return KeyIsTaken(key, maker);
  for (int64_t last = length - 1; last >= 0 && !fields.contains(ItemKey(key, last)); --last)
    fields[ItemKey(key, last)] = None();
  Value& item = fields[ItemKey(key, number)];
  if (!IsNone(item)) return KeyIsTaken(key, maker);
  item = std::move(value);
  return absl::OkStatus();
}

absl::Status ListFieldsOfItems(Sample& sample) {
  CloseGaps(sample.fields);
  std::vector<std::pair<std::string, ListItem>> found;
  for (const auto& [key, value] : sample.fields) {
    const size_t end = key.rfind("]_");
    if (end == std::string::npos) continue;
    if (auto item = ListItemAt(std::string_view(key).substr(0, end + 1), sample.fields))
      found.emplace_back(key, *std::move(item));
  }
  std::map<std::string, int64_t> lengths;
  for (const auto& [key, item] : found) {
    int64_t& length = lengths[item.list];
    if (length == 0) length = std::ssize(ItemKeysOf(item.list, sample.fields));
    if (item.number >= length) continue;
    const std::string list = item.list + key.substr(key.rfind("]_") + 1);
    Value value = std::move(sample.fields.extract(key).mapped());
    sample.generated_keys.erase(key);
    FF_RETURN_IF_ERROR(AddItem(sample.fields, list, item.number, length, std::move(value),
                               absl::StrCat("the list '", item.list, "'")));
  }
  return absl::OkStatus();
}

void GatherLists(Fields& fields) {
  for (auto& [key, value] : fields) {
    std::vector<Value> items;
    for (const std::string& item : ItemKeysOf(key, fields))
      items.push_back(std::move(fields.extract(item).mapped()));
    if (!items.empty()) value = ListOf(std::move(items));
  }
}

int64_t TensorBytesIn(const Value& value) {
  if (const auto* tensor = std::get_if<Tensor>(&value)) return tensor->bytes();
  int64_t bytes = 0;
  if (const std::vector<Value>* items = ItemsOf(value)) {
    for (const Value& item : *items) bytes += TensorBytesIn(item);
  }
  return bytes;
}

}  // namespace framefeed::internal
