#include "framefeed/datasets/mix/class_merger.h"

#include <algorithm>
#include <cmath>
#include <limits>
#include <ranges>
#include <set>
#include <utility>

#include "framefeed/core/text.h"
#include "framefeed/transforms/base/dense_maps.h"
#include "framefeed/transforms/picture_edits.h"

namespace framefeed::internal {

namespace {

using Labels = ClassMerger::Labels;

double RenumberedReal(const Labels& labels, double label) {
  const bool is_class =
      label >= 0 && label < static_cast<double>(labels.size()) && label == std::floor(label);
  return is_class ? static_cast<double>(labels[static_cast<size_t>(label)]) : label;
}

// It makes a copy, as other samples may share the tensor.
template <typename Number>
absl::Status RenumberAs(const Labels& labels, Tensor& tensor) {
  FF_ASSIGN_OR_RETURN(const Tensor copy, Tensor::Allocate(tensor.dtype(), tensor.shape()));
  for (int64_t i = 0; const Number old : tensor.values<Number>()) {
    const double label = RenumberedReal(labels, static_cast<double>(old));
    const bool stays = label == static_cast<double>(old);
    if (!stays && label > static_cast<double>(std::numeric_limits<Number>::max())) {
      return InvalidArgument("the merged class ", label, " does not fit ",
                             DTypeName(tensor.dtype()), "; give the labels as int64");
    }
    copy.values<Number>()[i++] = stays ? old : static_cast<Number>(label);
  }
  tensor = copy;
  return absl::OkStatus();
}

absl::Status RenumberArray(const Labels& labels, Tensor& tensor) {
  switch (tensor.dtype()) {
    case DType::kUint8:
      return RenumberAs<uint8_t>(labels, tensor);
    case DType::kInt8:
      return RenumberAs<int8_t>(labels, tensor);
    case DType::kInt16:
      return RenumberAs<int16_t>(labels, tensor);
    case DType::kUint16:
      return RenumberAs<uint16_t>(labels, tensor);
    case DType::kInt32:
      return RenumberAs<int32_t>(labels, tensor);
    case DType::kInt64:
      return RenumberAs<int64_t>(labels, tensor);
    case DType::kFloat32:
      return RenumberAs<float>(labels, tensor);
    case DType::kFloat64:
      return RenumberAs<double>(labels, tensor);
    default:
      return InvalidArgument(DTypeName(tensor.dtype()),
                             " cannot hold the merged classes; give the labels as int64");
  }
}

template <typename Label>
void RenumberPixels(const Labels& labels, Picture& pixels) {
  EditFrames(pixels, [labels](const Tensor& frame, int64_t) {
    for (Label& label : frame.values<Label>())
      label = static_cast<Label>(ClassMerger::Renumbered(labels, label));
    return absl::OkStatus();
  });
}

// A value that is no class of the map's own dataset, such as 255 for "ignore", stays as it is.
absl::Status RenumberMap(const Labels& labels, size_t merged_classes, Masks& masks) {
  const auto fill = static_cast<int64_t>(masks.fill);
  if (fill >= std::ssize(labels) && std::cmp_less(fill, merged_classes)) {
    return InvalidArgument("its value for pixels to ignore, ", fill, ", is one of the ",
                           merged_classes, " classes of all parts; set a higher `ignore`");
  }
  if (merged_classes > 256) FF_RETURN_IF_ERROR(WidenLabels(masks.pixels));
  const DType dtype = masks.pixels.dtype();
  if (dtype != DType::kUint8 && dtype != DType::kInt32)
    return InvalidArgument("a label map must be uint8 or int32, not ", DTypeName(dtype));
  if (std::ranges::equal(labels, std::views::iota(int64_t{0}, int64_t{std::ssize(labels)})))
    return absl::OkStatus();
  masks.fill = static_cast<float>(ClassMerger::Renumbered(labels, fill));
  dtype == DType::kUint8 ? RenumberPixels<uint8_t>(labels, masks.pixels)
                         : RenumberPixels<int32_t>(labels, masks.pixels);
  return absl::OkStatus();
}

// Labels that are text mean the same in every dataset.
bool HoldsNumbers(const Value& annotation) {
  if (const Tensor* tensor = TensorIn(annotation)) return tensor->size() > 0;
  const auto* const rows = std::get_if<Rows>(&annotation);
  return rows == nullptr ||
         std::ranges::any_of(std::get<Rows::Items>(rows->values), [](const auto& item) {
           return !std::holds_alternative<Opaque>(item);
         });
}

}  // namespace

ClassMerger::Labels ClassMerger::Add(const std::vector<std::string>& names) {
  Labels labels;
  std::set<std::string> own;
  for (const std::string& name : names) {
    // Two classes of one dataset stay two, even if they are called alike.
    std::string key = ClassKey(name);
    while (!own.insert(key).second) key += '\0';
    const auto [entry, is_new] = labels_.try_emplace(key, std::ssize(names_));
    if (is_new) names_.push_back(name);
    labels.push_back(entry->second);
  }
  return labels;
}

absl::Status ClassMerger::RenumberAnnotation(const Labels& labels, Value& value) const {
  if (labels.empty()) {
    if (!HoldsNumbers(value)) return absl::OkStatus();
    return InvalidArgument(
        "its labels are numbers, and another part's have names, so its 0 may or ", "may not mean '",
        names_[0], "'; give its dataset `classes`");
  }
  if (auto* masks = std::get_if<Masks>(&value)) return RenumberMap(labels, names_.size(), *masks);
  if (Tensor* tensor = TensorIn(value)) return RenumberArray(labels, *tensor);
  if (auto* rows = std::get_if<Rows>(&value)) {
    for (auto& item : std::get<Rows::Items>(rows->values)) {
      if (auto* whole = std::get_if<int64_t>(&item)) *whole = Renumbered(labels, *whole);
      if (auto* real = std::get_if<double>(&item)) *real = RenumberedReal(labels, *real);
    }
  }
  return absl::OkStatus();
}

absl::Status ClassMerger::Renumber(const Labels& labels, Sample& sample) const {
  if (names_.empty()) return absl::OkStatus();
  for (auto& [key, value] : sample.fields) {
    if (const Annotation* annotation = AnnotationOf(value)) {
      if (annotation->holds_classes)
        FF_RETURN_IF_ERROR(WithContext(RenumberAnnotation(labels, value), key));
      continue;
    }
    if (labels.empty() || (key != "label" && key != "labels")) continue;
    if (auto* label = std::get_if<int64_t>(&value)) *label = Renumbered(labels, *label);
    auto* const tensor = std::get_if<Tensor>(&value);
    if (tensor == nullptr) continue;
    if (tensor->dtype() == DType::kInt64 || tensor->dtype() == DType::kInt32) {
      FF_RETURN_IF_ERROR(RenumberArray(labels, *tensor));
    } else if (tensor->dtype() == DType::kFloat32 && tensor->shape() == Shape{std::ssize(labels)}) {
      std::vector<float> present(names_.size());
      for (size_t i = 0; i < labels.size(); ++i) present[labels[i]] = tensor->values<float>()[i];
      value = Tensor::Of(std::move(present), {std::ssize(names_)});
    }
  }
  return absl::OkStatus();
}

}  // namespace framefeed::internal
