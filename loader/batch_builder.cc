#include "framefeed/loader/batch_builder.h"

#include <algorithm>
#include <set>
#include <utility>

#include "framefeed/core/status.h"
#include "framefeed/loader/padding.h"
#include "framefeed/transforms/picture_edits.h"

namespace framefeed::internal {
namespace {

std::string DescribeRow(const Tensor& stack) {
  return Describe(stack.dtype(), stack.Row(0).shape());
}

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

absl::StatusOr<Tensor> BatchBuilder::StackFor(const std::string& key, DType dtype, Shape shape) {
  shape.insert(shape.begin(), std::ssize(slots_));
  const std::lock_guard lock(mutex_);
  if (const auto known = stacks_.find({key, dtype, shape}); known != stacks_.end())
    return known->second;
  FF_ASSIGN_OR_RETURN(Tensor stack, Tensor::Allocate(dtype, shape, &pool_));
  return stacks_[{key, dtype, shape}] = std::move(stack);
}

absl::Status BatchBuilder::Stack(int64_t slot, const std::string& key, const Value& value,
                                 Slot& filled) {
  Tensor& stack = filled.stacks[key];
  if (const Picture* picture = StackedPicture(value)) {
    filled.pictures[key] = {picture->layout(), picture->is_clip()};
    FF_ASSIGN_OR_RETURN(stack, StackFor(key, picture->dtype(), picture->shape()));
    return picture->RenderInto(stack.Row(slot).data());
  }
  if (const auto* tensor = std::get_if<Tensor>(&value)) {
    FF_ASSIGN_OR_RETURN(stack, StackFor(key, tensor->dtype(), tensor->shape()));
    std::copy_n(tensor->data(), tensor->bytes(), stack.Row(slot).data());
  } else if (const auto* whole = std::get_if<int64_t>(&value)) {
    FF_ASSIGN_OR_RETURN(stack, StackFor(key, DType::kInt64, {}));
    stack.values<int64_t>()[slot] = *whole;
  } else {
    FF_ASSIGN_OR_RETURN(stack, StackFor(key, DType::kFloat64, {}));
    stack.values<double>()[slot] = std::get<double>(value);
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
    FF_ASSIGN_OR_RETURN(const Picture picture,
                        PictureOf(slots_[i]->stacks[key].Row(i), layout, is_clip));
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
  std::optional<std::string> key = UnsharedKey(first.stacks, other.stacks);
  if (!key) key = UnsharedKey(first.lists, other.lists);
  if (!key) key = UnsharedKey(first.staged, other.staged);
  if (key) {
    return InvalidArgument("cannot batch ", first.name, " with ", other.name, ": '", *key,
                           "' is missing from one, or of another kind");
  }
  for (const auto& [name, stack] : first.stacks) {
    const Tensor& others = other.stacks.at(name);
    if (others.data() == stack.data()) continue;
    return CannotBatch(name, first.name, DescribeRow(stack), other.name, DescribeRow(others));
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
    for (const auto& [key, stack] : slot.stacks) {
      const Tensor row = stack.Row(i);
      if (i != batch.size()) std::copy_n(row.data(), row.bytes(), stack.Row(batch.size()).data());
    }
    for (const auto& [key, value] : slot.lists) batch.lists[key].push_back(value);
    if (gpu_.enabled()) staged.push_back({&slot.name, &slot.staged});
    batch.meta.push_back(std::move(slot.meta));
  }
  for (const auto& [key, stack] : (*first)->stacks)
    batch.tensors[key] = stack.Rows(0, batch.size());
  if (gpu_.enabled()) FF_RETURN_IF_ERROR(gpu_.Render(staged, pads_, batch));
  return batch;
}

}  // namespace framefeed::internal
