#include "framefeed/table/listing/keyed_json.h"

#include <new>
#include <utility>

#include "absl/strings/ascii.h"
#include "absl/strings/strip.h"
#include "framefeed/core/limits.h"
#include "framefeed/core/status.h"
#include "framefeed/core/text.h"
#include "framefeed/core/threads/interrupt.h"
#include "framefeed/table/listing/list_columns.h"
#include "framefeed/table/listing/time_columns.h"
#include "simdjson.h"

namespace framefeed::internal {
namespace {

namespace json = simdjson::ondemand;

// Adds a member to the open object in `row`. A segment becomes a start and an end, so that
// path_template can use them.
void AddMember(std::string_view name, json::value value, std::string& row) {
  const std::string_view text = absl::StripTrailingAsciiWhitespace(value.raw_json().value());
  if (const auto span = name == "segment" ? SplitSpan(text) : std::nullopt) {
    absl::StrAppend(&row, R"(,"start":)", JsonString((*span)[0]), R"(,"end":)",
                    JsonString((*span)[1]));
  } else {
    absl::StrAppend(&row, ",", JsonString(name), ":", text);
  }
}

std::string MembersOf(json::object object) {
  std::string members;
  for (json::field member : object) {
    const std::string_view name = member.unescaped_key().value();
    AddMember(name, member.value(), members);
  }
  return members;
}

// A record's own members, and those of each of its annotations.
struct Record {
  Record(json::value value, const Media& media) {
    if (value.type() != json::json_type::object) {
      AddAnnotations("label", value);
      return;
    }
    for (json::field member : value.get_object()) {
      const std::string_view name = member.unescaped_key().value();
      has_path = has_path || RoleOf(name, media) == Role::kPath;
      if (name == "annotations") {
        AddAnnotations(name, member.value());
      } else {
        AddMember(name, member.value(), members);
      }
    }
  }

  // Whatever is neither an object nor a list of them is the member `name`.
  void AddAnnotations(std::string_view name, json::value value) {
    if (value.type() == json::json_type::object) {
      annotations.push_back(MembersOf(value.get_object()));
      return;
    }
    if (value.type() != json::json_type::array) return AddMember(name, value, members);
    json::array items = value.get_array();
    for (json::value item : items) {
      if (item.type() == json::json_type::object) {
        annotations.push_back(MembersOf(item.get_object()));
        continue;
      }
      items.reset().value();
      absl::StrAppend(&members, ",", JsonString(name), ":", items.raw_json().value());
      return;
    }
  }

  std::string members;
  std::vector<std::string> annotations;
  bool has_path = false;
};

// False if the object is a row, which has a plain value under a name that is no file's.
absl::StatusOr<bool> AddRecords(json::object records, const Media& media,
                                std::vector<KeyedRow>& rows) {
  int64_t bytes = 0;
  for (json::field field : records) {
    FF_RETURN_IF_ERROR(CheckInterrupt());
    const std::string key(field.unescaped_key().value());
    const bool is_file = media.is_name(key);
    if (!is_file && field.value().type() != json::json_type::object) return false;
    Record record(field.value(), media);
    const std::string head =
        absl::StrCat(is_file && !record.has_path ? R"({"path":)" : R"({"key":)", JsonString(key),
                     record.members);
    if (record.annotations.empty()) record.annotations.emplace_back();
    for (const std::string& annotation : record.annotations) {
      bytes += std::ssize(head) + std::ssize(annotation);
      if (bytes > limits::kListBytes)
        return LimitExceeded("its rows take more than ", limits::kListBytes, " bytes");
      rows.push_back({key, absl::StrCat(head, annotation, "}")});
    }
  }
  return true;
}

}  // namespace

absl::StatusOr<std::optional<std::vector<KeyedRow>>> RowsOfKeyedJson(std::string& text,
                                                                     const Media& media) {
  std::vector<KeyedRow> rows;
  try {
    text.reserve(text.size() + simdjson::SIMDJSON_PADDING);
    json::parser parser;
    json::document document = parser.iterate(text.data(), text.size(), text.capacity());
    json::object records;
    const simdjson::error_code lookup = document["database"].get(records);
    if (lookup != simdjson::SUCCESS) {
      // After any other error the document cannot be read again.
      if (lookup != simdjson::NO_SUCH_FIELD && lookup != simdjson::INCORRECT_TYPE)
        throw simdjson::simdjson_error(lookup);
      document.rewind();
      records = document.get_object();
    }
    FF_ASSIGN_OR_RETURN(const bool is_keyed, AddRecords(records, media, rows));
    if (!is_keyed || rows.empty()) return std::nullopt;
    return rows;
  } catch (const simdjson::simdjson_error& error) {
    if (error.error() == simdjson::MEMALLOC) throw std::bad_alloc();
    // The reader of rows then finds the fault again, and gives its line.
    if (rows.empty()) return std::nullopt;
    return InvalidArgument("the JSON after the record '", rows.back().key,
                           "' is not valid: ", error.what());
  }
}

}  // namespace framefeed::internal
