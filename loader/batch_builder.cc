#include "framefeed/loader/batch_builder.h"

#include <algorithm>
#include <set>
#include <utility>

#include "framefeed/core/status.h"
#include "framefeed/loader/padding.h"
#include "framefeed/transforms/picture_edits.h"

namespace framefeed::internal {
namespace {

// The first key that only one of two maps has.
template <typename Map>
std::optional<std::string> UnsharedKey(const Map& a, const Map& b) {
  for (const Map* map : {&a, &b}) {
    for (const auto& [key, value] : *map) {
      if (!a.contains(key) || !b.contains(key)) return key;
    }
  }
  return std::nullopt;
}

}  // namespace

absl::StatusOr<Value> Realize(const Value& value, const BufferPool* pool) {
  if (const auto* picture = std::get_if<Picture>(&value)) return picture->Render(pool);
  if (const auto* masks = std::get_if<Masks>(&value)) return masks->pixels.Render(pool);
  const auto* boxes = std::get_if<Boxes>(&value);
  if (boxes == nullptr) return value;
  std::vector<float> corners;
  for (const auto& box : boxes->corners) corners.insert(corners.end(), box.begin(), box.end());
  return Tensor::Of(std::move(corners), {std::ssize(boxes->corners), 4});
}

absl::StatusOr<std::optional<Tensor>> BatchBuilder::StackFor(const std::string& key, DType dtype,
                                                             Shape shape, bool insist) {
  shape.insert(shape.begin(), std::ssize(slots_));
  const std::lock_guard lock(mutex_);
  if (const auto known = stacks_.find(key); known != stacks_.end()) {
    if (known->second.dtype() == dtype && known->second.shape() == shape) return known->second;
    if (!insist) return std::nullopt;
  }
  FF_ASSIGN_OR_RETURN(const Tensor stack, Tensor::Allocate(dtype, shape, &pool_));
  stacks_.insert_or_assign(key, stack);
  return stack;
}

absl::StatusOr<Tensor> BatchBuilder::RowFor(int64_t slot, const std::string& key, DType dtype,
                                            const Shape& shape) {
  FF_ASSIGN_OR_RETURN(const std::optional<Tensor> stack,
                      StackFor(key, dtype, shape, /*insist=*/false));
  if (stack) return stack->Row(slot);
  // The outcome must not depend on which sample came first.
  Shape whole = shape;
  whole.insert(whole.begin(), std::ssize(slots_));
  FF_RETURN_IF_ERROR(CheckedBytes(dtype, whole).status());
  return Tensor::Allocate(dtype, shape);
}

absl::Status BatchBuilder::Stack(int64_t slot, const std::string& key, const Value& value,
                                 Slot& filled) {
  Tensor& row = filled.rows[key];
  if (const Picture* picture = StackedPicture(value)) {
    filled.pictures[key] = {picture->layout(), picture->is_clip()};
    FF_ASSIGN_OR_RETURN(row, RowFor(slot, key, picture->dtype(), picture->shape()));
    return picture->RenderInto(row.data());
  }
  if (const auto* tensor = std::get_if<Tensor>(&value)) {
    FF_ASSIGN_OR_RETURN(row, RowFor(slot, key, tensor->dtype(), tensor->shape()));
    std::copy_n(tensor->data(), tensor->bytes(), row.data());
  } else if (const auto* whole = std::get_if<int64_t>(&value)) {
    FF_ASSIGN_OR_RETURN(row, RowFor(slot, key, DType::kInt64, {}));
    row.values<int64_t>()[0] = *whole;
  } else {
    FF_ASSIGN_OR_RETURN(row, RowFor(slot, key, DType::kFloat64, {}));
    row.values<double>()[0] = std::get<double>(value);
  }
  return absl::OkStatus();
}

absl::Status BatchBuilder::Put(int64_t slot, std::string name, Sample sample) {
  std::set<std::string> per_box;
  for (const auto& [key, value] : sample.fields) {
    if (const auto* boxes = std::get_if<Boxes>(&value)) {
      per_box.insert(boxes->per_box_keys.begin(), boxes->per_box_keys.end());
    }
  }
  Slot filled = {.name = std::move(name), .meta = std::move(sample.meta)};
  for (const auto& [key, value] : sample.fields) {
    const bool stacks = StackedPicture(value) != nullptr || std::holds_alternative<Tensor>(value) ||
                        std::holds_alternative<int64_t>(value) ||
                        std::holds_alternative<double>(value);
    if (const auto* picture = std::get_if<Picture>(&value);
        picture && gpu_.enabled() && !per_box.contains(key)) {
      FF_ASSIGN_OR_RETURN(filled.staged[key], WithContext(gpu_.Stage(*picture), filled.name));
    } else if (stacks && !per_box.contains(key)) {
      FF_RETURN_IF_ERROR(WithContext(Stack(slot, key, value, filled), filled.name));
    } else {
      FF_ASSIGN_OR_RETURN(filled.lists[key], WithContext(Realize(value, &pool_), filled.name));
    }
  }
  slots_[slot] = std::move(filled);
  return absl::OkStatus();
}

absl::Status BatchBuilder::PadToOneSize(const std::string& key) {
  std::map<int64_t, Picture> pictures;
  Size canvas;
  for (int64_t i = 0; i < std::ssize(slots_); ++i) {
    if (!slots_[i] || !slots_[i]->pictures.contains(key)) continue;
    const auto [layout, is_clip] = slots_[i]->pictures[key];
    FF_ASSIGN_OR_RETURN(const Picture picture, PictureOf(slots_[i]->rows[key], layout, is_clip));
    canvas = {std::max(canvas.height, picture.size().height),
              std::max(canvas.width, picture.size().width)};
    pictures.emplace(i, picture);
  }
  for (auto& [i, picture] : pictures) {
    if (picture.size() == canvas) continue;
    FF_RETURN_IF_ERROR(PadPicture(picture, canvas, 0, 0, {}));
    FF_RETURN_IF_ERROR(Stack(i, key, picture, *slots_[i]));
  }
  return absl::OkStatus();
}

absl::Status BatchBuilder::CheckAlike(const Slot& first, const Slot& other) {
  std::optional<std::string> key = UnsharedKey(first.rows, other.rows);
  if (!key) key = UnsharedKey(first.lists, other.lists);
  if (!key) key = UnsharedKey(first.staged, other.staged);
  if (key) {
    return InvalidArgument("cannot batch ", first.name, " with ", other.name, ": '", *key,
                           "' is missing from one, or of another kind");
  }
  for (const auto& [name, row] : first.rows) {
    const Tensor& others = other.rows.at(name);
    if (others.dtype() == row.dtype() && others.shape() == row.shape()) continue;
    return CannotBatch(name, first.name, Describe(row.dtype(), row.shape()), other.name,
                       Describe(others.dtype(), others.shape()));
  }
  return absl::OkStatus();
}

absl::StatusOr<Batch> BatchBuilder::Finish() {
  Batch batch;
  const auto first =
      std::ranges::find_if(slots_, [](const auto& slot) { return slot.has_value(); });
  if (first == slots_.end()) return batch;
  for (const auto& [key, form] : (*first)->pictures) {
    if (pads_) FF_RETURN_IF_ERROR(PadToOneSize(key));
  }
  std::vector<GpuStacker::Row> staged;
  for (int64_t i = 0; i < std::ssize(slots_); ++i) {
    if (!slots_[i]) continue;
    Slot& slot = *slots_[i];
    FF_RETURN_IF_ERROR(CheckAlike(**first, slot));
    for (const auto& [key, row] : slot.rows) {
      FF_ASSIGN_OR_RETURN(const auto stack,
                          StackFor(key, row.dtype(), row.shape(), /*insist=*/true));
      std::byte* const place = stack->Row(batch.size()).data();
      if (place != row.data()) std::copy_n(row.data(), row.bytes(), place);
    }
    for (const auto& [key, value] : slot.lists) batch.lists[key].push_back(value);
    if (gpu_.enabled()) staged.push_back({&slot.name, &slot.staged});
    batch.meta.push_back(std::move(slot.meta));
  }
  for (const auto& [key, row] : (*first)->rows)
    batch.tensors[key] = stacks_.at(key).Rows(0, batch.size());
  if (gpu_.enabled()) FF_RETURN_IF_ERROR(gpu_.Render(staged, pads_, batch));
  return batch;
}

}  // namespace framefeed::internal
