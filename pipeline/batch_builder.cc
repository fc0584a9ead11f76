#include "framefeed/pipeline/batch_builder.h"

#include <algorithm>
#include <set>
#include <utility>

#include "framefeed/core/data/clip_facts.h"
#include "framefeed/core/data/lists.h"
#include "framefeed/core/status.h"
#include "framefeed/core/threads/work_meter.h"
#include "framefeed/kernels/gpu/device_tensor.h"
#include "framefeed/pipeline/padding.h"
#include "framefeed/transforms/base/annotation_axes.h"
#include "framefeed/transforms/base/dense_maps.h"

namespace framefeed::internal {

namespace {

// The remedy that always works.
std::string OrCollate(bool pads) {
  return absl::StrCat(", or set collate", pads ? " in place of pad" : "",
                      " to a Python function that joins samples");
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

absl::Status Unlike(std::string_view first_name, std::string_view other_name, std::string_view key,
                    bool pads) {
  return InvalidArgument("cannot batch ", first_name, " with ", other_name, ": '", key,
                         "' is missing from one, or of another kind; give every sample the same "
                         "kinds of fields, with a list for any number of pictures",
                         OrCollate(pads));
}

const Picture* PixelsOf(const Value& value) {
  const auto* const masks = std::get_if<Masks>(&value);
  return masks ? &masks->pixels : std::get_if<Picture>(&value);
}

// Samples differ in their numbers of objects, so whatever has an axis of those is listed.
bool Stacks(Value& value) {
  if (const auto* rows = std::get_if<Rows>(&value))
    return !rows->axes.objects && TensorIn(value) != nullptr;
  return StackedPicture(value) != nullptr || std::holds_alternative<Tensor>(value) ||
         std::holds_alternative<int64_t>(value) || std::holds_alternative<double>(value);
}

// The shape of a picture or masks, with an axis for each that the masks name.
absl::StatusOr<Shape> ShapeOfPixels(const Value& value) {
  Shape shape = PixelsOf(value)->shape();
  const auto* const masks = std::get_if<Masks>(&value);
  if (masks == nullptr || !masks->axes.frames || !masks->axes.objects) return shape;
  FF_ASSIGN_OR_RETURN(const Extents extents, ExtentsOf(value));
  const auto entries = shape.begin() + (masks->pixels.views() > 1 ? 1 : 0);
  *entries = extents.objects;
  shape.insert(entries, extents.frames);
  return shape;
}

// A view of a tensor or a number.
Tensor AsTensor(Value& value) {
  if (const Tensor* tensor = TensorIn(value)) return *tensor;
  auto* const whole = std::get_if<int64_t>(&value);
  void* const number = whole ? static_cast<void*>(whole) : &std::get<double>(value);
  return {whole ? DType::kInt64 : DType::kFloat64,
          {},
          std::shared_ptr<void>(std::shared_ptr<void>(), number)};
}

// Gives each tensor memory of its own, so that a change to one row leaves the others alone.
absl::Status CopyTensorsIn(Fields& fields) {
  for (auto& [key, value] : fields) {
    auto* const tensor = std::get_if<Tensor>(&value);
    if (tensor == nullptr) continue;
    FF_ASSIGN_OR_RETURN(const Tensor copy, Tensor::Allocate(tensor->dtype(), tensor->shape()));
    std::copy_n(tensor->data(), tensor->bytes(), copy.data());
    *tensor = copy;
  }
  return absl::OkStatus();
}

// Whether a sample's labels need int32 may depend on their values, so all of a batch's get that
// type if one has it.
template <typename Slots>
absl::Status WidenLabelRows(const std::string& key, Slots& slots) {
  const auto is_wide = [&](const auto& slot) { return slot.rows.at(key).dtype == DType::kInt32; };
  if (std::ranges::none_of(slots, is_wide)) return absl::OkStatus();
  for (auto& slot : slots) {
    auto& row = slot.rows.at(key);
    if (!row.is_masks || row.dtype != DType::kUint8) continue;
    FF_ASSIGN_OR_RETURN(row.memory, AsInt32(row.memory));
    row.dtype = DType::kInt32;
  }
  return absl::OkStatus();
}

// Samples whose own fields stack must not fail over those that framefeed has added to their clips.
template <typename Slots>
void DropUnevenOptionalRows(Slots& slots) {
  std::set<std::string> keys;
  for (const auto& slot : slots) {
    for (const auto& [key, row] : slot.rows) {
      if (row.is_optional) keys.insert(key);
    }
  }
  for (const std::string& key : keys) {
    std::vector<const Shape*> shapes;
    bool are_optional = true;
    for (const auto& slot : slots) {
      const auto row = slot.rows.find(key);
      if (row == slot.rows.end()) continue;
      shapes.push_back(&row->second.shape);
      are_optional = are_optional && row->second.is_optional;
    }
    const auto is_like_first = [&](const Shape* shape) { return *shape == *shapes[0]; };
    const bool are_even =
        shapes.size() == slots.size() && std::ranges::all_of(shapes, is_like_first);
    if (are_even || !are_optional) continue;
    for (auto& slot : slots) slot.rows.erase(key);
  }
}

// A sample that lacks a list which another has gets an empty one.
template <typename Slots>
void AddEmptyLists(Slots& slots) {
  std::set<std::string> keys;
  for (const auto& slot : slots) {
    for (const auto& [key, value] : slot.lists) {
      if (ItemsOf(value) != nullptr) keys.insert(key);
    }
  }
  for (auto& slot : slots) {
    for (const std::string& key : keys) slot.lists.try_emplace(key, ListOf());
  }
}

}  // namespace

absl::StatusOr<Value> Realize(const Value& value, const BufferPool* pool) {
  if (const Picture* picture = PixelsOf(value)) {
    FF_ASSIGN_OR_RETURN(Shape shape, ShapeOfPixels(value));
    FF_ASSIGN_OR_RETURN(const Tensor pixels, picture->Render(pool));
    return WithShape(pixels, std::move(shape));
  }
  if (const std::optional<double> fps = FpsIn(value)) return *fps;
  if (const Tensor* tensor = TensorIn(value)) return *tensor;
  const auto* boxes = std::get_if<Boxes>(&value);
  if (boxes == nullptr) return value;
  FF_ASSIGN_OR_RETURN(const Extents extents, ExtentsOf(value));
  Shape shape = LeadingShape(boxes->axes, extents);
  shape.push_back(4);
  std::vector<float> corners;
  for (const auto& box : boxes->corners) corners.insert(corners.end(), box.begin(), box.end());
  return Tensor::Of(std::move(corners), std::move(shape));
}

absl::StatusOr<std::vector<RenderJob>> BatchBuilder::Put(int64_t slot, const std::string& name,
                                                         Sample& sample) {
  slots_[slot] = Slot{.name = name, .meta = std::move(sample.meta)};
  std::vector<RenderJob> jobs;
  for (auto& [key, value] : sample.fields) {
    const bool stacks = options_.stacks && Stacks(value) && !ListItemAt(key, sample.fields);
    FF_RETURN_IF_ERROR(stacks ? PutRow(slot, key, value, jobs) : PutListed(slot, key, value, jobs));
  }
  return jobs;
}

absl::Status BatchBuilder::PutRow(int64_t slot, const std::string& key, Value& value,
                                  std::vector<RenderJob>& jobs) {
  Row& row = slots_[slot]->rows[key];
  Picture* const picture = StackedPicture(value);
  if (picture == nullptr) {
    const Tensor tensor = AsTensor(value);
    const Annotation* const annotation = AnnotationOf(value);
    row = {.dtype = tensor.dtype(),
           .shape = tensor.shape(),
           .follows_frames = annotation != nullptr && annotation->axes.frames,
           .is_optional = IsOptionalFact(value)};
    FF_RETURN_IF_ERROR(Place(slot, key, row));
    std::copy_n(tensor.data(), tensor.bytes(), row.memory.data());
    return absl::OkStatus();
  }
  const bool is_masks = std::holds_alternative<Masks>(value);
  const DType dtype =
      picture->dtype() != DType::kFloat32 || is_masks ? picture->dtype() : options_.float_type;
  row = {dtype,
         picture->shape(),
         picture->form(),
         FillOf(value),
         options_.gpu != nullptr && !is_masks && CanBeStaged(*picture),
         is_masks};
  if (row.on_gpu) {
    jobs.push_back({.picture = picture, .staged = &row.staged});
    return absl::OkStatus();
  }
  if (options_.gpu != nullptr && !is_masks)
    CountWork(Work::kFramesNotFolded, picture->views() * picture->frames_per_view());
  SetFloatType(*picture, dtype);
  FF_RETURN_IF_ERROR(Place(slot, key, row));
  jobs.push_back({picture, row.memory.data()});
  return absl::OkStatus();
}

absl::Status BatchBuilder::PutListed(int64_t slot, const std::string& key, Value& value,
                                     std::vector<RenderJob>& jobs) {
  Value& listed = slots_[slot]->lists[key];
  const Picture* const picture = PixelsOf(value);
  if (picture == nullptr) {
    FF_ASSIGN_OR_RETURN(listed, Realize(value));
    return absl::OkStatus();
  }
  if (auto* const own = std::get_if<Picture>(&value)) {
    SetFloatType(*own, options_.float_type);
    slots_[slot]->listed_pictures.push_back(key);
    if (options_.gpu != nullptr)
      CountWork(Work::kFramesNotFolded, own->views() * own->frames_per_view());
  }
  FF_ASSIGN_OR_RETURN(Shape shape, ShapeOfPixels(value));
  FF_ASSIGN_OR_RETURN(listed, Tensor::Allocate(picture->dtype(), std::move(shape), &pool_));
  jobs.push_back({picture, std::get<Tensor>(listed).data()});
  return absl::OkStatus();
}

absl::StatusOr<std::optional<Tensor>> BatchBuilder::StackFor(const std::string& key, DType dtype,
                                                             Shape shape, bool insist) {
  shape.insert(shape.begin(), std::ssize(slots_));
  // The outcome must not depend on which sample came first.
  FF_RETURN_IF_ERROR(CheckedBytes(dtype, shape).status());
  const std::lock_guard lock(mutex_);
  if (const auto known = stacks_.find(key); known != stacks_.end()) {
    if (known->second.dtype() == dtype && known->second.shape() == shape) return known->second;
    if (!insist) return std::nullopt;
  }
  FF_ASSIGN_OR_RETURN(const Tensor stack, Tensor::Allocate(dtype, shape, &pool_));
  stacks_.insert_or_assign(key, stack);
  return stack;
}

absl::Status BatchBuilder::Place(int64_t slot, const std::string& key, Row& row) {
  FF_ASSIGN_OR_RETURN(const std::optional<Tensor> stack,
                      StackFor(key, row.dtype, row.shape, /*insist=*/false));
  FF_ASSIGN_OR_RETURN(row.memory,
                      stack ? stack->Row(slot) : Tensor::Allocate(row.dtype, row.shape));
  return absl::OkStatus();
}

std::string BatchBuilder::RemedyFor(const std::string& key, const Row& a, const Row& b) {
  constexpr char kAsManyFrames[] =
      "give every clip as many frames, as a sampler's num_frames or UniformTemporalSubsample does";
  if (key == "audio" && a.dtype == b.dtype) return "set the audio's duration";
  if (!a.form || !b.form) {
    if (a.follows_frames && b.follows_frames && a.shape != b.shape) return kAsManyFrames;
    return "give every sample an array of one type and shape, or a Python list, which is not "
           "stacked";
  }
  if (a.dtype != b.dtype || a.form->channels != b.form->channels)
    return "give them one type and one number of channels, as mode: rgb does for image files";
  if (a.form->is_clip != b.form->is_clip) return "give every sample a clip, or every one an image";
  if (a.form->frames_per_view != b.form->frames_per_view) return kAsManyFrames;
  if (a.form->views != b.form->views || a.form->layout != b.form->layout)
    return "give them as many views and one order of axes";
  return "resize or crop to one size, or set pad";
}

absl::StatusOr<BatchBuilder::Row> BatchBuilder::CommonRow(const std::vector<Slot>& slots,
                                                          const std::string& key) const {
  const Row& first = slots[0].rows.at(key);
  Row common = first;
  for (const Slot& slot : slots) {
    const Row& row = slot.rows.at(key);
    if (row.on_gpu != first.on_gpu) return Unlike(slots[0].name, slot.name, key, options_.pads);
    Shape shape = row.shape;
    if (options_.pads && row.form && first.form && common.form) {
      PictureForm at_first_size = *row.form;
      at_first_size.size = first.form->size;
      shape = at_first_size.shape();
      common.form->size = Covering(common.form->size, row.form->size);
    }
    const bool laid_out_alike = !row.form || !first.form ||
                                row.form->layout == first.form->layout ||
                                !(row.on_gpu || options_.pads);
    if (row.dtype == first.dtype && shape == first.shape && laid_out_alike) continue;
    return InvalidArgument("cannot batch '", key, "': it is ", Describe(first.dtype, first.shape),
                           " for ", slots[0].name, " but ", Describe(row.dtype, row.shape), " for ",
                           slot.name, "; ", RemedyFor(key, first, row), OrCollate(options_.pads));
  }
  if (common.form) common.shape = common.form->shape();
  return common;
}

absl::StatusOr<Tensor> BatchBuilder::Gather(const std::vector<Slot>& slots, const std::string& key,
                                            const Row& common) {
  FF_ASSIGN_OR_RETURN(const std::optional<Tensor> stack,
                      StackFor(key, common.dtype, common.shape, /*insist=*/true));
  for (int64_t i = 0; i < std::ssize(slots); ++i) {
    const Row& row = slots[i].rows.at(key);
    const Tensor place = stack->Row(i);
    if (row.shape != common.shape) {
      if (!row.form || !common.form)
        return Unlike(slots[0].name, slots[i].name, key, options_.pads);
      PadPixels(row.memory, *row.form, common.form->size, row.fill, place);
    } else if (place.data() != row.memory.data()) {
      std::copy_n(row.memory.data(), row.memory.bytes(), place.data());
    }
  }
  return stack->Rows(0, std::ssize(slots));
}

absl::StatusOr<std::vector<BatchBuilder::Slot>> BatchBuilder::TakeSlots(int64_t full_rows) {
  std::vector<Slot> slots;
  for (std::optional<Slot>& slot : slots_) {
    if (slot) slots.push_back(*std::move(slot));
  }
  if (slots.empty()) return slots;
  // Only the last sample's memory is not overwritten while the gaps are closed.
  while (std::ssize(slots) < full_rows) {
    slots.push_back(Slot(slots.back()));
    FF_RETURN_IF_ERROR(CopyTensorsIn(slots.back().lists));
    FF_RETURN_IF_ERROR(CopyTensorsIn(slots.back().meta));
  }
  for (Slot& slot : slots) {
    for (const std::string& key : slot.listed_pictures) {
      if (options_.gpu == nullptr) break;
      Value& pixels = slot.lists.at(key);
      FF_ASSIGN_OR_RETURN(pixels, ToDevice(std::get<Tensor>(pixels), options_.gpu->device()));
    }
    GatherLists(slot.lists);
  }
  return slots;
}

absl::StatusOr<std::vector<Sample>> BatchBuilder::FinishSamples(int64_t full_rows) {
  FF_ASSIGN_OR_RETURN(std::vector<Slot> slots, TakeSlots(full_rows));
  std::vector<Sample> samples;
  samples.reserve(slots.size());
  for (Slot& slot : slots) samples.push_back({std::move(slot.lists), std::move(slot.meta)});
  return samples;
}

absl::StatusOr<Batch> BatchBuilder::Finish(int64_t full_rows) {
  Batch batch;
  FF_ASSIGN_OR_RETURN(std::vector<Slot> slots, TakeSlots(full_rows));
  if (slots.empty()) return batch;
  AddEmptyLists(slots);
  DropUnevenOptionalRows(slots);
  for (Slot& slot : slots) {
    std::optional<std::string> key = UnsharedKey(slots[0].rows, slot.rows);
    if (!key) key = UnsharedKey(slots[0].lists, slot.lists);
    if (key) return Unlike(slots[0].name, slot.name, *key, options_.pads);
    for (const auto& [name, value] : slot.lists) batch.lists[name].push_back(value);
    batch.meta.push_back(std::move(slot.meta));
  }

  std::vector<std::string> gpu_keys;
  std::vector<GpuStack> gpu_stacks;
  for (const auto& [key, first] : slots[0].rows) {
    if (first.is_masks) FF_RETURN_IF_ERROR(WidenLabelRows(key, slots));
    FF_ASSIGN_OR_RETURN(const Row common, CommonRow(slots, key));
    if (common.form && !common.is_masks) batch.pictures[key] = *common.form;
    if (!common.on_gpu) {
      FF_ASSIGN_OR_RETURN(const Tensor stack, Gather(slots, key, common));
      const bool goes_to_gpu = options_.gpu != nullptr && batch.pictures.contains(key);
      FF_ASSIGN_OR_RETURN(batch.tensors[key],
                          goes_to_gpu ? ToDevice(stack, options_.gpu->device()) : stack);
      continue;
    }
    gpu_keys.push_back(key);
    gpu_stacks.push_back({{}, *common.form, common.dtype});
    for (const Slot& slot : slots) gpu_stacks.back().rows.push_back(slot.rows.at(key).staged);
  }
  if (gpu_stacks.empty()) return batch;
  FF_ASSIGN_OR_RETURN(const std::vector<Tensor> tensors, RenderStaged(*options_.gpu, gpu_stacks));
  for (size_t i = 0; i < tensors.size(); ++i) batch.tensors[gpu_keys[i]] = tensors[i];
  return batch;
}

}  // namespace framefeed::internal
