#include "framefeed/tools/command/preview/object_marks.h"

#include <cmath>
#include <variant>

#include "absl/strings/str_cat.h"
#include "framefeed/core/text_hash.h"
#include "framefeed/transforms/base/annotations.h"

namespace framefeed::command {

namespace {

constexpr int kColors = 65521;

// A class or an id. The text is empty for an entry that is neither a whole number nor text.
using Name = std::variant<std::string, int64_t>;

Name NameOfReal(double number) {
  const bool is_whole = std::abs(number) < 1e18 && number == std::floor(number);
  return is_whole ? Name(static_cast<int64_t>(number)) : Name();
}

Name NameAt(const Tensor& tensor, int64_t index) {
  switch (tensor.dtype()) {
    case DType::kUint8:
      return int64_t{tensor.values<uint8_t>()[index]};
    case DType::kInt8:
      return int64_t{tensor.values<int8_t>()[index]};
    case DType::kUint16:
      return int64_t{tensor.values<uint16_t>()[index]};
    case DType::kInt16:
      return int64_t{tensor.values<int16_t>()[index]};
    case DType::kInt32:
      return int64_t{tensor.values<int32_t>()[index]};
    case DType::kInt64:
      return tensor.values<int64_t>()[index];
    case DType::kFloat32:
      return NameOfReal(tensor.values<float>()[index]);
    case DType::kFloat64:
      return NameOfReal(tensor.values<double>()[index]);
    default:
      return {};
  }
}

Name NameAt(const Rows::Items& items, int64_t index) {
  if (const auto* whole = std::get_if<int64_t>(&items[index])) return *whole;
  if (const auto* real = std::get_if<double>(&items[index])) return NameOfReal(*real);
  const std::vector<std::string>& texts = std::get<Opaque>(items[index]).texts;
  return texts.empty() ? Name() : Name(texts[0]);
}

// A name for each object. There are none if the rows have several numbers for each.
std::vector<Name> NamesIn(const Rows& rows, int64_t objects, Moment moment) {
  const auto read = [&](const auto& values) {
    std::vector<Name> names;
    const auto [first, count] = EntriesAt(rows.axes, static_cast<int64_t>(values.size()), moment);
    for (int64_t i = 0; count == objects && i < count; ++i)
      names.push_back(NameAt(values, first + i));
    return names;
  };
  return std::visit(read, rows.values);
}

// Views put their own key before the keys of their fields.
bool IsKeyOfIds(const std::string& key) {
  return key == "track_ids" || key.ends_with("_track_ids");
}

}  // namespace

std::pair<int64_t, int64_t> EntriesAt(const Axes& axes, int64_t entries, Moment moment) {
  const int64_t views = axes.views.value_or(1);
  const int64_t frames = axes.frames.value_or(1);
  const int64_t objects = entries / (views * frames);
  return {(moment.view % views * frames + moment.time % frames) * objects, objects};
}

std::string NameOfLabel(int64_t label, std::span<const std::string> classes) {
  return label >= 0 && label < std::ssize(classes) ? classes[label] : absl::StrCat(label);
}

std::vector<ObjectMark> MarksOf(const Annotation& annotation, int64_t objects, Moment moment,
                                const Sample& sample, std::span<const std::string> classes) {
  std::vector<Name> labels;
  std::vector<Name> ids;
  for (const auto& [key, value] : sample.fields) {
    const auto* const rows = std::get_if<Rows>(&value);
    if (rows == nullptr || !internal::ShareObjects(*rows, annotation)) continue;
    if (rows->holds_classes && labels.empty()) labels = NamesIn(*rows, objects, moment);
    if (IsKeyOfIds(key) && ids.empty()) ids = NamesIn(*rows, objects, moment);
  }
  labels.resize(objects);
  ids.resize(objects);
  std::vector<ObjectMark> marks;
  for (int64_t i = 0; i < objects; ++i) {
    const auto* const label = std::get_if<int64_t>(&labels[i]);
    ObjectMark mark = {i, label ? NameOfLabel(*label, classes) : std::get<std::string>(labels[i])};
    const char* const sign = mark.tag.empty() ? "#" : " #";
    if (const auto* number = std::get_if<int64_t>(&ids[i])) {
      mark.color = *number % kColors;
      absl::StrAppend(&mark.tag, sign, *number);
    } else if (const auto& text = std::get<std::string>(ids[i]); !text.empty()) {
      mark.color = static_cast<int64_t>(internal::StreamOfText(text).Bits() % kColors);
      absl::StrAppend(&mark.tag, sign, text);
    }
    marks.push_back(std::move(mark));
  }
  return marks;
}

}  // namespace framefeed::command
