#include "framefeed/python/native/values.h"

#include <algorithm>
#include <span>
#include <vector>

#include "framefeed/core/data/clip_facts.h"
#include "framefeed/core/data/lists.h"
#include "framefeed/datasets/coco/coco_file.h"
#include "framefeed/pipeline/batch_builder.h"
#include "framefeed/transforms/base/annotation_axes.h"
#include "nanobind/ndarray.h"

namespace framefeed::python {
namespace {

constexpr nb::dlpack::dtype HalfOf(nb::dlpack::dtype_code code) {
  return {static_cast<uint8_t>(code), 16, 1};
}

// In the order of DType.
const nb::dlpack::dtype kDTypes[] = {nb::dtype<uint8_t>(),
                                     nb::dtype<int64_t>(),
                                     nb::dtype<float>(),
                                     nb::dtype<double>(),
                                     HalfOf(nb::dlpack::dtype_code::Float),
                                     HalfOf(nb::dlpack::dtype_code::Bfloat),
                                     nb::dtype<bool>(),
                                     nb::dtype<int8_t>(),
                                     nb::dtype<int16_t>(),
                                     nb::dtype<int32_t>(),
                                     nb::dtype<uint16_t>()};

// Lists of this shape, from the first of `items`, which it removes.
nb::object Nested(std::span<const int64_t> shape, std::span<const Rows::Items::value_type>& items) {
  if (shape.empty()) {
    const Value item = std::visit([](const auto& held) { return Value(held); }, items[0]);
    items = items.subspan(1);
    return ToObject(item);
  }
  nb::list list;
  for (int64_t i = 0; i < shape[0]; ++i) list.append(Nested(shape.subspan(1), items));
  return list;
}

}  // namespace

nb::object ToObject(const Value& value) {
  if (const auto* whole = std::get_if<int64_t>(&value)) return nb::int_(*whole);
  if (const auto* real = std::get_if<double>(&value)) return nb::float_(*real);
  if (const auto* text = std::get_if<std::string>(&value)) return ToText(*text);
  if (internal::IsNone(value)) return nb::none();
  if (const std::vector<Value>* items = internal::ItemsOf(value)) {
    nb::list list;
    for (const Value& item : *items) list.append(ToObject(item));
    return list;
  }
  if (const auto* opaque = std::get_if<Opaque>(&value)) return Held(opaque->object);
  if (const auto* picture = std::get_if<Picture>(&value)) return nb::cast(Picture(*picture));
  if (const std::optional<double> fps = internal::FpsIn(value)) return nb::float_(*fps);
  if (const Tensor* tensor = TensorIn(value)) return ToArray(*tensor);
  const auto& rows = std::get<Rows>(value);
  std::span<const Rows::Items::value_type> items = std::get<Rows::Items>(rows.values);
  return Nested(internal::LeadingShape(rows.axes, Check(internal::ExtentsOf(value))), items);
}

nb::dict ToDict(const Fields& fields) {
  nb::dict dict;
  for (const auto& [key, value] : fields) dict[ToText(key)] = ToObject(value);
  return dict;
}

std::optional<Tensor> CopyArray(nb::handle object) {
  nb::ndarray<nb::ro, nb::c_contig, nb::device::cpu> array;
  if (!nb::try_cast(object, array)) return std::nullopt;
  const auto* const dtype = std::ranges::find(kDTypes, array.dtype());
  if (dtype == std::end(kDTypes)) return std::nullopt;
  return Check(CopyOf(static_cast<DType>(dtype - kDTypes),
                      {array.shape_ptr(), array.shape_ptr() + array.ndim()},
                      static_cast<const std::byte*>(array.data())));
}

absl::StatusOr<Tensor> CopyOf(DType dtype, Shape shape, const std::byte* bytes) {
  // Taking the GIL back may cost more than a smaller copy does.
  constexpr int64_t kLeastWithoutGil = 128 << 10;
  constexpr int64_t kLargestKept = 64 << 20;
  static const auto* const pool = new BufferPool(64);
  FF_ASSIGN_OR_RETURN(const int64_t count, CheckedBytes(dtype, shape));
  FF_ASSIGN_OR_RETURN(
      const Tensor tensor,
      Tensor::Allocate(dtype, std::move(shape), count <= kLargestKept ? pool : nullptr));
  const auto copy = [&] { std::copy_n(bytes, count, tensor.data()); };
  count < kLeastWithoutGil ? copy() : WithoutGil(copy);
  return tensor;
}

Tensor Copied(nb::handle array) {
  std::optional<Tensor> tensor = CopyArray(array);
  if (!tensor) Check(InvalidArgument("expected an array of numbers"));
  return *std::move(tensor);
}

nb::object ToId(std::string_view id) {
  const std::optional<int64_t> number = internal::NumberOfId(id);
  return number ? nb::int_(*number) : ToText(id);
}

const BufferPool* PoolFor(const Picture& picture) {
  constexpr int64_t kLargestKept = 64 << 20;
  static const auto* const pool = new BufferPool(8);
  int64_t bytes = ElementSize(picture.dtype());
  for (const int64_t extent : picture.shape()) bytes = std::min(bytes, kLargestKept + 1) * extent;
  return bytes <= kLargestKept ? pool : nullptr;
}

nb::dlpack::dtype DlpackTypeOf(DType dtype) { return kDTypes[static_cast<int>(dtype)]; }

nb::capsule OwnerOf(const Tensor& tensor) {
  return nb::capsule(new Tensor(tensor),
                     [](void* held) noexcept { delete static_cast<Tensor*>(held); });
}

nb::object ToArray(const Tensor& tensor) {
  if (!tensor.device().is_cpu() || tensor.dtype() == DType::kBfloat16)
    return nb::module_::import_("framefeed._device_array").attr("DeviceArray")(Tensor(tensor));
  const std::vector<size_t> shape(tensor.shape().begin(), tensor.shape().end());
  return nb::ndarray<nb::numpy>(tensor.data(), shape.size(), shape.data(), OwnerOf(tensor), nullptr,
                                DlpackTypeOf(tensor.dtype()))
      .cast(nb::rv_policy::reference);
}

absl::StatusOr<Sample> Decoded(const Sample& sample) {
  Sample decoded = sample;
  for (Fields* fields : {&decoded.fields, &decoded.meta}) {
    for (auto& [key, value] : *fields) {
      const auto* masks = std::get_if<Masks>(&value);
      const auto* picture = masks ? &masks->pixels : std::get_if<Picture>(&value);
      FF_ASSIGN_OR_RETURN(value, internal::Realize(value, picture ? PoolFor(*picture) : nullptr));
    }
  }
  internal::GatherLists(decoded.fields);
  return decoded;
}

nb::dict ToDict(const Sample& sample) {
  nb::dict dict = ToDict(sample.fields);
  dict["meta"] = ToDict(sample.meta);
  return dict;
}

nb::dict ToDict(const Batch& batch) {
  nb::dict dict;
  for (const auto& [key, tensor] : batch.tensors) dict[ToText(key)] = ToArray(tensor);
  for (const auto& [key, values] : batch.lists) {
    nb::list list;
    for (const Value& value : values) list.append(ToObject(value));
    dict[ToText(key)] = list;
  }
  nb::list meta;
  for (const Fields& fields : batch.meta) meta.append(ToDict(fields));
  dict["meta"] = meta;
  return dict;
}

nb::object ToObject(const Batch& batch) {
  return batch.collated ? Held(batch.collated->result.object) : nb::object(ToDict(batch));
}

}  // namespace framefeed::python
