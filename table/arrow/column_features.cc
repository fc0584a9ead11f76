#include "framefeed/table/arrow/column_features.h"

#include "absl/strings/ascii.h"
#include "framefeed/core/status.h"
#include "framefeed/core/text.h"
#include "simdjson.h"

namespace framefeed::internal {
namespace {

void ReadFeature(simdjson::dom::element feature, DeclaredColumn& column) {
  // A list of labels is written as an array of one feature, or as an object that wraps it.
  if (simdjson::dom::element item; feature.at(0).get(item) == simdjson::SUCCESS ||
                                   feature["feature"].get(item) == simdjson::SUCCESS) {
    column.has_several = true;
    feature = item;
  }
  std::string_view type;
  if (feature["_type"].get(type) != simdjson::SUCCESS) return;
  if (type == "Image" || type == "Video" || type == "Audio" || type == "Pdf")
    column.medium = absl::AsciiStrToLower(type);
  if (simdjson::dom::array names;
      type == "ClassLabel" && feature["names"].get(names) == simdjson::SUCCESS) {
    for (const simdjson::dom::element name : names)
      column.classes.push_back(name.is_string() ? std::string(name.get_string().value())
                                                : simdjson::minify(name));
  }
}

}  // namespace

absl::Status ReadFeatures(std::string_view json, TypedRows& rows) {
  if (json.empty()) return absl::OkStatus();
  simdjson::dom::parser parser;
  simdjson::dom::element root;
  if (const auto error = parser.parse(json.data(), json.size()).get(root))
    return InvalidArgument("the description of its columns is not valid JSON: ",
                           simdjson::error_message(error));
  for (size_t i = 0; i < rows.names.size(); ++i) {
    if (simdjson::dom::element feature;
        root["info"]["features"][rows.names[i]].get(feature) == simdjson::SUCCESS)
      ReadFeature(feature, rows.declared[i]);
  }
  return absl::OkStatus();
}

bool LooksLikeFile(std::string_view start) {
  return std::ssize(start) > kLongestBinaryText || start.find('\0') != start.npos || !IsUtf8(start);
}

}  // namespace framefeed::internal
