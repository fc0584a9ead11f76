#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "framefeed/core/data/sample.h"

// Lists of pictures, and of what belongs to their items.
//
// While a sample is being made, the field `images` holds an empty list, and its items are the
// fields `images[0]`, `images[1]` and so on, without gaps. Whatever visits a sample's pictures thus
// finds them, and an annotation can name one. GatherLists moves the items into their lists once
// they are rendered.
namespace framefeed::internal {

Value ListOf(std::vector<Value> items = {});
// Null for a value that is no list.
const std::vector<Value>* ItemsOf(const Value& value);

// Python's None, which stands where a sample or an item lacks what others have.
Value None();
bool IsNone(const Value& value);

std::string ItemKey(std::string_view list, int64_t number);

struct ListItem {
  std::string list;
  int64_t number = 0;
};

// Empty unless the key is that of an item of one of the fields' lists.
std::optional<ListItem> ListItemAt(std::string_view key, const Fields& fields);

// The keys of a list's items, in order. Empty if the field is no list.
std::vector<std::string> ItemKeysOf(std::string_view list, const Fields& fields);

// Removes a field, with its items if it is a list.
void EraseField(const std::string& key, Fields& fields);

// Copies a field of `from`, with its items if it is a list. It replaces what `to` has there.
void CopyField(const Fields& from, const std::string& key, Fields& to, const std::string& new_key);

// Sets an item of the list `key`. A new list gets `length` items, of which the others are None.
// Fails if the key or the item is taken, and then names `maker`.
absl::Status AddItem(Fields& fields, const std::string& key, int64_t number, int64_t length,
                     Value value, std::string_view maker);

// Code that names a field after a picture makes keys such as `videos[1]_frame_times`. This makes
// each an item of a list of its own, here `videos_frame_times[1]`. An item that such code has
// removed becomes None.
absl::Status ListFieldsOfItems(Sample& sample);

void GatherLists(Fields& fields);

// The size of a tensor, or of those in a list. It is 0 for any other value.
int64_t TensorBytesIn(const Value& value);

}  // namespace framefeed::internal
