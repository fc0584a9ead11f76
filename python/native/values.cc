#include "framefeed/python/native/values.h"

#include <algorithm>
#include <cmath>
#include <vector>

#include "framefeed/datasets/coco/coco_file.h"
#include "framefeed/loader/batch_builder.h"
#include "framefeed/transforms/picture_edits.h"
#include "nanobind/ndarray.h"

namespace framefeed::python {
namespace {

// In the order of DType, as far as the CPU makes them.
const nb::dlpack::dtype kDTypes[] = {nb::dtype<uint8_t>(), nb::dtype<int64_t>(), nb::dtype<float>(),
                                     nb::dtype<double>()};

nb::object ToObject(const Value& value) {
  if (const auto* whole = std::get_if<int64_t>(&value)) return nb::int_(*whole);
  if (const auto* real = std::get_if<double>(&value)) return nb::float_(*real);
  if (const auto* text = std::get_if<std::string>(&value)) return ToText(*text);
  if (const auto* opaque = std::get_if<Opaque>(&value)) return Held(opaque->object);
  if (const auto* picture = std::get_if<Picture>(&value)) return nb::cast(Picture(*picture));
  return ToArray(std::get<Tensor>(value));
}

nb::dict ToDict(const Fields& fields) {
  nb::dict dict;
  for (const auto& [key, value] : fields) dict[ToText(key)] = ToObject(value);
  return dict;
}

Value FromObject(nb::handle object) {
  const nb::module_ numpy = nb::module_::import_("numpy");
  const auto is = [&](const char* type) { return nb::isinstance(object, numpy.attr(type)); };
  if (PyUnicode_CheckExact(object.ptr())) return FromText(object);
  if (PyFloat_CheckExact(object.ptr()) || is("floating")) return nb::cast<double>(object);
  if (int64_t whole = 0;
      (PyLong_CheckExact(object.ptr()) || is("integer")) && nb::try_cast(object, whole))
    return whole;
  if (is("ndarray")) {
    if (std::optional<Tensor> tensor = CopyArray(object)) return *std::move(tensor);
  }
  return Opaque{Hold(nb::borrow(object))};
}

// What a picture, masks or boxes have become.
absl::StatusOr<Value> Rewrap(nb::handle object, const Value& before) {
  const std::optional<Tensor> tensor = CopyArray(object);
  if (!tensor) return InvalidArgument("it must stay a uint8 or float32 array");
  const auto like = [&](const Picture& old) {
    return PictureOf(*tensor, old.layout(), old.is_clip());
  };
  if (const auto* picture = std::get_if<Picture>(&before)) {
    absl::StatusOr<Picture> result = like(*picture);
    // In another layout it is still a tensor that can be batched.
    return result.ok() ? Value(*std::move(result)) : Value(*tensor);
  }
  if (const auto* masks = std::get_if<Masks>(&before)) {
    FF_ASSIGN_OR_RETURN(Picture pixels, like(masks->pixels));
    return Masks{masks->picture_key, std::move(pixels)};
  }
  if (tensor->dtype() != DType::kFloat32 || tensor->shape().size() != 2 ||
      tensor->shape()[1] != 4) {
    return InvalidArgument("boxes must stay float32 (n, 4)");
  }
  Boxes boxes = std::get<Boxes>(before);
  boxes.corners.resize(tensor->shape()[0]);
  std::copy_n(tensor->data(), tensor->bytes(), reinterpret_cast<std::byte*>(boxes.corners.data()));
  return boxes;
}

bool IsDeferred(const Value& value) {
  return std::holds_alternative<Picture>(value) || std::holds_alternative<Masks>(value) ||
         std::holds_alternative<Boxes>(value);
}

// False if `item` is neither a path nor a number.
bool AddReadable(nb::handle item, Opaque& opaque) {
  if (PyUnicode_Check(item.ptr()) || nb::hasattr(item, "__fspath__")) {
    opaque.texts.push_back(FromText(nb::module_::import_("os").attr("fsdecode")(item)));
    return true;
  }
  return !nb::getattr(item, "ndim", nb::int_(0)).not_equal(nb::int_(0)) &&
         nb::try_cast(item, opaque.numbers.emplace_back());
}

Value FromMeta(nb::handle object) {
  constexpr size_t kMostNumbers = 4;
  if (PyUnicode_CheckExact(object.ptr())) return FromText(object);
  Opaque opaque = {Hold(nb::borrow(object))};
  bool readable = true;
  const bool row = nb::getattr(object, "ndim", nb::int_(0)).equal(nb::int_(1));
  if (row && nb::hasattr(object, "detach") && nb::len(object) > kMostNumbers) {
    readable = false;  // Iterating a tensor would split all of it first.
  } else if (PyList_Check(object.ptr()) || PyTuple_Check(object.ptr()) || row) {
    for (const nb::handle item : object) {
      readable = AddReadable(item, opaque) && opaque.numbers.size() <= kMostNumbers;
      if (!readable) break;
    }
  } else if (!object.is_none()) {
    readable = AddReadable(object, opaque);
  }
  if (!readable) opaque.numbers = {NAN};  // Which no transform accepts.
  return opaque;
}

Fields MetaOf(nb::handle object) {
  if (!nb::isinstance<nb::dict>(object)) Check(InvalidArgument("meta must be a dict"));
  Fields meta;
  for (const auto [key, value] : nb::borrow<nb::dict>(object))
    meta[FromText(key)] = FromMeta(value);
  return meta;
}

}  // namespace

std::optional<Tensor> CopyArray(nb::handle object) {
  nb::ndarray<nb::ro, nb::c_contig, nb::device::cpu> array;
  if (!nb::try_cast(object, array)) return std::nullopt;
  const auto* const dtype = std::ranges::find(kDTypes, array.dtype());
  if (dtype == std::end(kDTypes)) return std::nullopt;
  const Tensor tensor = Check(Tensor::Allocate(
      static_cast<DType>(dtype - kDTypes), {array.shape_ptr(), array.shape_ptr() + array.ndim()}));
  std::copy_n(static_cast<const std::byte*>(array.data()), tensor.bytes(), tensor.data());
  return tensor;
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

nb::dlpack::dtype DlpackTypeOf(DType dtype) {
  using Code = nb::dlpack::dtype_code;
  if (ElementSize(dtype) != 2) return kDTypes[static_cast<int>(dtype)];
  return {static_cast<uint8_t>(dtype == DType::kFloat16 ? Code::Float : Code::Bfloat), 16, 1};
}

nb::capsule OwnerOf(const Tensor& tensor) {
  return nb::capsule(new Tensor(tensor),
                     [](void* held) noexcept { delete static_cast<Tensor*>(held); });
}

nb::object ToArray(const Tensor& tensor) {
  if (!tensor.device().is_cpu())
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

Sample FromDict(const nb::dict& fields, const Sample& before) {
  Sample sample;
  for (const auto [name, object] : fields) {
    const std::string key = FromText(name);
    const auto old = before.fields.find(key);
    if (key == "meta") {
      sample.meta = MetaOf(object);
    } else if (old != before.fields.end() && IsDeferred(old->second)) {
      sample.fields[key] = Check(WithContext(Rewrap(object, old->second), key));
    } else {
      sample.fields[key] = FromObject(object);
    }
  }
  return sample;
}

Sample FromDictUntouched(const nb::dict& fields) {
  Sample sample;
  for (const auto [name, object] : fields) {
    const std::string key = FromText(name);
    if (key == "meta") {
      sample.meta = MetaOf(object);
    } else if (nb::isinstance<Picture>(object)) {
      sample.fields[key] = nb::cast<Picture>(object);
    } else if (PyUnicode_CheckExact(object.ptr())) {
      sample.fields[key] = FromText(object);
    } else {
      sample.fields[key] = Opaque{Hold(nb::borrow(object))};
    }
  }
  return sample;
}

}  // namespace framefeed::python
