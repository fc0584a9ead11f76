#include "framefeed/transforms/base/annotation_axes.h"

#include <algorithm>
#include <functional>
#include <numeric>
#include <utility>
#include <vector>

#include "framefeed/core/status.h"
#include "framefeed/transforms/base/dense_maps.h"
#include "framefeed/transforms/base/joining.h"

namespace framefeed::internal {

namespace {

// An entry of one of several annotations, counted through all of that annotation's axes.
struct Entry {
  size_t source;
  int64_t index;
};

using Sources = std::span<const Value* const>;

int64_t Product(std::span<const int64_t> lengths) {
  return std::reduce(lengths.begin(), lengths.end(), int64_t{1}, std::multiplies());
}

size_t RankOf(const Axes& axes) { return LeadingShape(axes, {}).size(); }

int64_t& LengthOf(Axis axis, Extents& extents) {
  return axis == Axis::kTime ? extents.frames : extents.objects;
}

bool Has(const Axes& axes, Axis axis) {
  return axis == Axis::kTime ? axes.frames.has_value() : axes.objects;
}

const char* NameOf(Axis axis) { return axis == Axis::kTime ? "frame" : "object"; }

const Rows::Items& ItemsOf(const Value& rows) {
  return std::get<Rows::Items>(std::get<Rows>(rows).values);
}

int64_t CountEntries(const Value& annotation) {
  if (const auto* boxes = std::get_if<Boxes>(&annotation)) return std::ssize(boxes->corners);
  if (const auto* masks = std::get_if<Masks>(&annotation)) return masks->pixels.frames_per_view();
  const Tensor* const tensor = TensorIn(annotation);
  if (tensor == nullptr) return std::ssize(ItemsOf(annotation));
  const size_t rank = std::min(RankOf(AnnotationOf(annotation)->axes), tensor->shape().size());
  return Product(std::span(tensor->shape()).first(rank));
}

absl::StatusOr<Tensor> GatherArrays(Sources sources, std::span<const Entry> entries, Shape shape) {
  const Tensor& first = *TensorIn(*sources[0]);
  const auto entry_shape = std::span(first.shape()).subspan(shape.size());
  for (const Value* source : sources) {
    const Tensor& tensor = *TensorIn(*source);
    if (tensor.dtype() != first.dtype() ||
        !std::ranges::equal(std::span(tensor.shape()).subspan(shape.size()), entry_shape)) {
      return InvalidArgument("cannot join the rows of ", Describe(first.dtype(), first.shape()),
                             " and ", Describe(tensor.dtype(), tensor.shape()));
    }
  }
  shape.insert(shape.end(), entry_shape.begin(), entry_shape.end());
  FF_ASSIGN_OR_RETURN(const Tensor gathered, Tensor::Allocate(first.dtype(), std::move(shape)));
  const int64_t bytes = Product(entry_shape) * ElementSize(first.dtype());
  std::byte* next = gathered.data();
  for (const auto [source, index] : entries)
    next = std::copy_n(TensorIn(*sources[source])->data() + index * bytes, bytes, next);
  return gathered;
}

absl::StatusOr<Picture> GatherMasks(Sources sources, std::span<const Entry> entries) {
  std::vector<Picture> parts;
  std::vector<int64_t> starts = {0};
  for (const Value* source : sources) {
    parts.push_back(std::get<Masks>(*source).pixels);
    starts.push_back(starts.back() + parts.back().frames_per_view());
  }
  FF_RETURN_IF_ERROR(WidenLabelsAlike(parts));
  FF_ASSIGN_OR_RETURN(Picture gathered, JoinFrames(parts));
  std::vector<int64_t> positions;
  for (const auto [source, index] : entries) positions.push_back(starts[source] + index);
  gathered.SelectFrames(positions);
  return gathered;
}

// An annotation like the first source that holds these entries. The sources must be of one kind
// and have the same axes.
absl::StatusOr<Value> Gather(Sources sources, std::span<const Entry> entries,
                             const Extents& extents) {
  Value gathered = *sources[0];
  Axes& axes = AnnotationOf(gathered)->axes;
  if (axes.frames) axes.frames = extents.frames;
  if (auto* boxes = std::get_if<Boxes>(&gathered)) {
    boxes->corners.clear();
    boxes->visibility.clear();
    for (const auto [source, index] : entries) {
      const auto& from = std::get<Boxes>(*sources[source]);
      if (from.format != boxes->format) return InvalidArgument("the boxes differ in their format");
      boxes->corners.push_back(from.corners[index]);
      boxes->visibility.push_back(index < std::ssize(from.visibility) ? from.visibility[index] : 1);
    }
  } else if (auto* masks = std::get_if<Masks>(&gathered)) {
    FF_ASSIGN_OR_RETURN(masks->pixels, GatherMasks(sources, entries));
  } else if (Tensor* tensor = TensorIn(gathered)) {
    FF_ASSIGN_OR_RETURN(*tensor, GatherArrays(sources, entries, LeadingShape(axes, extents)));
  } else {
    auto& items = std::get<Rows>(gathered).values.emplace<Rows::Items>();
    for (const auto [source, index] : entries) items.push_back(ItemsOf(*sources[source])[index]);
  }
  return gathered;
}

// A position on an axis of one of several annotations.
struct Pick {
  size_t source;
  int64_t position;
};

// The sources' slices at `picks`, side by side along the axis. Their other axes must be equal.
absl::StatusOr<Value> Arrange(Axis axis, Sources sources, std::span<const Extents> extents,
                              std::span<const Pick> picks) {
  Extents result = extents[0];
  LengthOf(axis, result) = std::ssize(picks);
  const int64_t outer = axis == Axis::kTime ? result.views : result.views * result.frames;
  const int64_t inner = axis == Axis::kTime ? result.objects : 1;
  std::vector<Entry> entries;
  for (int64_t before = 0; before < outer; ++before) {
    for (const auto [source, position] : picks) {
      Extents own = extents[source];
      const int64_t start = (before * LengthOf(axis, own) + position) * inner;
      for (int64_t after = 0; after < inner; ++after) entries.push_back({source, start + after});
    }
  }
  return Gather(sources, entries, result);
}

bool AreOfOneKind(const Value& a, const Value& b) {
  return a.index() == b.index() && (TensorIn(a) == nullptr) == (TensorIn(b) == nullptr);
}

absl::StatusOr<Value> Join(Axis axis, Sources values) {
  std::vector<const Value*> sources;
  std::vector<Extents> extents;
  std::vector<Pick> picks;
  for (const Value* value : values) {
    if (!Has(AnnotationOf(*value)->axes, axis))
      return InvalidArgument("it has no row for each ", NameOf(axis), ", so it cannot be joined");
    FF_ASSIGN_OR_RETURN(Extents own, ExtentsOf(*value));
    // An empty list says nothing of its entries' type and shape, so it fits any others.
    if (LengthOf(axis, own) == 0) continue;
    for (int64_t i = 0; i < LengthOf(axis, own); ++i) picks.push_back({sources.size(), i});
    sources.push_back(value);
    extents.push_back(own);
  }
  if (sources.size() < 2) return sources.empty() ? *values[0] : *sources[0];
  const Axes& first = AnnotationOf(*sources[0])->axes;
  for (size_t i = 1; i < sources.size(); ++i) {
    const Axes& axes = AnnotationOf(*sources[i])->axes;
    const bool other_axes_agree =
        axis == Axis::kObject ? axes == first
                              : axes.views == first.views && axes.objects == first.objects &&
                                    extents[i].objects == extents[0].objects;
    if (!AreOfOneKind(*sources[i], *sources[0]) || !other_axes_agree)
      return InvalidArgument("cannot join annotations that differ in their kind or their axes");
  }
  return Arrange(axis, sources, extents, picks);
}

}  // namespace

absl::StatusOr<Extents> ExtentsOf(const Value& annotation) {
  const Axes& axes = AnnotationOf(annotation)->axes;
  Extents extents = {axes.views.value_or(1), axes.frames.value_or(1)};
  const int64_t entries = CountEntries(annotation);
  const int64_t per_object = extents.views * extents.frames;
  if (axes.objects) extents.objects = entries / std::max<int64_t>(per_object, 1);
  const Shape leading = LeadingShape(axes, extents);
  const Tensor* const tensor = TensorIn(annotation);
  const bool fits = tensor == nullptr
                        ? per_object * extents.objects == entries
                        : std::ranges::mismatch(leading, tensor->shape()).in1 == leading.end();
  if (fits) return extents;
  return InvalidArgument("its ", entries, " entries do not fit the axes that it names");
}

Shape LeadingShape(const Axes& axes, const Extents& extents) {
  Shape shape;
  if (axes.views) shape.push_back(extents.views);
  if (axes.frames) shape.push_back(extents.frames);
  if (axes.objects) shape.push_back(extents.objects);
  return shape;
}

Tensor WithShape(const Tensor& tensor, Shape shape) {
  FF_REQUIRE(Product(shape) == tensor.size());
  return {tensor.dtype(), std::move(shape), std::shared_ptr<void>(tensor.owner(), tensor.data())};
}

absl::StatusOr<Value> SelectAlong(Axis axis, std::span<const int64_t> positions,
                                  const Value& annotation) {
  FF_REQUIRE(Has(AnnotationOf(annotation)->axes, axis));
  FF_ASSIGN_OR_RETURN(Extents extents, ExtentsOf(annotation));
  std::vector<Pick> picks;
  for (const int64_t position : positions) {
    if (position >= LengthOf(axis, extents))
      return InvalidArgument("it has no row for ", NameOf(axis), " ", position);
    picks.push_back({0, position});
  }
  const Value* const source = &annotation;
  return Arrange(axis, {&source, 1}, {&extents, 1}, picks);
}

absl::StatusOr<Value> JoinAlong(Axis axis, const std::string& key,
                                std::span<const Sample> samples) {
  std::vector<const Value*> values;
  for (const Sample& sample : samples) {
    const auto field = sample.fields.find(key);
    if (field == sample.fields.end() || AnnotationOf(field->second) == nullptr)
      return InvalidArgument("cannot join '", key, "': it is missing from one, or of another kind");
    values.push_back(&field->second);
  }
  if (values.size() == 1) return *values[0];
  return WithContext(Join(axis, values), key);
}

}  // namespace framefeed::internal
