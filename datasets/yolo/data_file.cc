#include "framefeed/datasets/yolo/data_file.h"

#include <algorithm>
#include <cmath>
#include <map>
#include <utility>

#include "absl/strings/ascii.h"
#include "absl/strings/numbers.h"
#include "absl/strings/str_join.h"
#include "absl/strings/str_replace.h"
#include "framefeed/core/limits.h"
#include "framefeed/core/status.h"
#include "framefeed/core/text.h"
#include "framefeed/core/yaml_documents.h"
#include "yaml-cpp/yaml.h"

namespace framefeed::internal {
namespace {

constexpr int kMostKeypoints = 1 << 16;

// The top-level keys that have a value, in lower case.
using Keys = std::map<std::string, YAML::Node>;

template <typename... Parts>
absl::Status ErrorAt(const YAML::Node& node, const Parts&... parts) {
  return InvalidArgument("line ", std::max(node.Mark().line, 0) + 1, ": ", parts...);
}

absl::StatusOr<Keys> KeysOf(std::string_view text) try {
  const std::vector<YAML::Node> documents = ParseYamlDocuments(text);
  if (documents.size() != 1 || !documents[0].IsMap())
    return InvalidArgument("it must be one YAML document with keys such as train and names");
  Keys keys;
  for (const auto& item : documents[0]) {
    const std::string key = absl::AsciiStrToLower(Visible(item.first.Scalar()));
    if (key == "<<") return ErrorAt(item.first, "write out the keys that << would add");
    if (!item.second.IsNull() && !keys.emplace(key, item.second).second)
      return ErrorAt(item.first, "'", key, "' is given twice");
  }
  return keys;
} catch (const YAML::Exception& error) {
  return InvalidArgument("line ", error.mark.line + 1, ": not valid YAML: ", error.msg);
}

absl::StatusOr<int> WholeNumberOf(const YAML::Node& node, std::string_view what, int64_t least,
                                  int64_t most) {
  double number = 0;
  if (node.IsScalar() && absl::SimpleAtod(node.Scalar(), &number) && number == std::floor(number) &&
      number >= static_cast<double>(least) && number <= static_cast<double>(most))
    return static_cast<int>(number);
  return ErrorAt(node, what, " must be a whole number from ", least, " to ", most, ", not '",
                 node.Scalar(), "'");
}

// Aliases can repeat a long text without bound, so a list's texts are added up in `bytes`.
absl::Status CountText(const YAML::Node& node, int64_t& bytes) {
  bytes += std::ssize(node.Scalar());
  if (bytes <= limits::kConfigBytes) return absl::OkStatus();
  return LimitExceeded("a list in it is longer than ", limits::kConfigBytes >> 20, " MiB");
}

absl::StatusOr<std::string> PathOf(const YAML::Node& node, std::string_view key) {
  if (!node.IsScalar()) return ErrorAt(node, key, " has a value that is no path");
  return absl::StrReplaceAll(node.Scalar(), {{"\\", "/"}});
}

absl::StatusOr<std::vector<std::string>> EntriesOf(const Keys& keys, const std::string& split) {
  std::string key = absl::AsciiStrToLower(split);
  const std::vector<std::string> validation = {"val", "valid", "validation"};
  for (const std::string& other : validation) {
    if (!keys.contains(key) && std::ranges::count(validation, key) > 0) key = other;
  }
  if (!keys.contains(key)) {
    std::vector<std::string> present;
    for (const char* usual : {"train", "val", "valid", "validation", "test"}) {
      if (keys.contains(usual)) present.emplace_back(usual);
    }
    return InvalidArgument("it has no split '", split, "'",
                           present.empty() ? "" : "; set split to one of ",
                           absl::StrJoin(present, ", "));
  }
  const YAML::Node& value = keys.at(key);
  std::vector<std::string> entries;
  if (value.IsSequence()) {
    for (int64_t bytes = 0; const auto& item : value) {
      FF_RETURN_IF_ERROR(CountText(item, bytes));
      FF_ASSIGN_OR_RETURN(entries.emplace_back(), PathOf(item, key));
    }
  } else {
    FF_ASSIGN_OR_RETURN(entries.emplace_back(), PathOf(value, key));
  }
  if (entries.empty() || std::ranges::count(entries, "") > 0)
    return ErrorAt(value, key, " must name a folder of images or a list of them");
  return entries;
}

absl::StatusOr<std::vector<std::string>> NamesOf(const YAML::Node& node) {
  if (node.size() == 0)
    return ErrorAt(node, "names must be a list, or a line such as `0: person` for each class");
  std::vector<std::string> names(node.size());
  int64_t bytes = 0;
  for (int place = 0; const auto& item : node) {
    int label = place++;
    if (node.IsMap()) {
      FF_ASSIGN_OR_RETURN(label,
                          WholeNumberOf(item.first, "a number in names", 0, std::ssize(names) - 1));
      if (!names[label].empty()) return ErrorAt(item.first, "two classes have the number ", label);
    }
    const YAML::Node name = node.IsMap() ? item.second : YAML::Node(item);
    if (!name.IsScalar() || name.Scalar().empty())
      return ErrorAt(node, "the name of class ", label, " is missing, or needs quotes");
    FF_RETURN_IF_ERROR(CountText(name, bytes));
    names[label] = name.Scalar();
  }
  return names;
}

absl::Status ReadClasses(const Keys& keys, YoloDataFile& file) {
  if (keys.contains("names")) {
    FF_ASSIGN_OR_RETURN(file.names, NamesOf(keys.at("names")));
    file.class_count = std::ssize(file.names);
  }
  if (!keys.contains("nc"))
    return file.names.empty() ? InvalidArgument("it has neither names nor nc") : absl::OkStatus();
  FF_ASSIGN_OR_RETURN(file.class_count, WholeNumberOf(keys.at("nc"), "nc", 1, limits::kClasses));
  if (file.names.empty() || file.class_count == std::ssize(file.names)) return absl::OkStatus();
  return ErrorAt(keys.at("nc"), "nc is ", file.class_count, ", but there are ", file.names.size(),
                 " names");
}

absl::Status ReadKeypoints(const Keys& keys, YoloDataFile& file) {
  if (!keys.contains("kpt_shape")) return absl::OkStatus();
  const YAML::Node& shape = keys.at("kpt_shape");
  if (!shape.IsSequence() || shape.size() != 2)
    return ErrorAt(shape, "kpt_shape must be two numbers, such as [17, 3]");
  FF_ASSIGN_OR_RETURN(file.keypoints.points,
                      WholeNumberOf(shape[0], "kpt_shape's first number", 1, kMostKeypoints));
  FF_ASSIGN_OR_RETURN(file.keypoints.numbers,
                      WholeNumberOf(shape[1], "kpt_shape's second number", 2, 3));
  if (!keys.contains("flip_idx")) return absl::OkStatus();
  const YAML::Node& partners = keys.at("flip_idx");
  if (!partners.IsSequence()) return ErrorAt(partners, "flip_idx must be a list of numbers");
  for (const auto& partner : partners) {
    FF_ASSIGN_OR_RETURN(file.flip_idx.emplace_back(),
                        WholeNumberOf(partner, "a number in flip_idx", 0, kMostKeypoints));
  }
  return absl::OkStatus();
}

}  // namespace

absl::StatusOr<YoloDataFile> ParseYoloDataFile(std::string_view bytes, const std::string& split) {
  FF_ASSIGN_OR_RETURN(const std::string_view text, Utf8Text(bytes));
  FF_ASSIGN_OR_RETURN(const Keys keys, KeysOf(text));
  YoloDataFile file = {.is_from_roboflow = keys.contains("roboflow")};
  FF_ASSIGN_OR_RETURN(file.entries, EntriesOf(keys, split));
  if (keys.contains("path")) {
    FF_ASSIGN_OR_RETURN(file.path, PathOf(keys.at("path"), "path"));
  }
  // Images are read as RGB, which would lose the further bands of a multispectral set.
  if (keys.contains("channels"))
    FF_RETURN_IF_ERROR(WholeNumberOf(keys.at("channels"), "channels", 1, 3).status());
  FF_RETURN_IF_ERROR(ReadClasses(keys, file));
  FF_RETURN_IF_ERROR(ReadKeypoints(keys, file));
  return file;
}

}  // namespace framefeed::internal
