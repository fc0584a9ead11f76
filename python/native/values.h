#pragma once

#include "framefeed/core/data/sample.h"
#include "framefeed/pipeline/batch.h"
#include "framefeed/python/native/interpreter.h"
#include "nanobind/ndarray.h"

// Tensors, samples and batches as NumPy arrays and dicts. All but Decoded and PoolFor need the GIL.
namespace framefeed::python {

nb::dlpack::dtype DlpackTypeOf(DType dtype);
// Keeps the tensor's memory alive.
nb::capsule OwnerOf(const Tensor& tensor);

// Over the tensor's own memory: a NumPy array or, on a GPU or for bfloat16, a
// framefeed.DeviceArray.
nb::object ToArray(const Tensor& tensor);

// Nothing unless it is an array on the CPU, of a type that tensors have.
std::optional<Tensor> CopyArray(nb::handle object);
// Call it with the GIL, which it lets go of during a large copy.
absl::StatusOr<Tensor> CopyOf(DType dtype, Shape shape, const std::byte* bytes);
// The same, but it raises an error.
Tensor Copied(nb::handle array);

// An annotation file's id: an int if it is written as one, and otherwise text.
nb::object ToId(std::string_view id);

// For results that no loader owns. Null for one too large to keep idle.
const BufferPool* PoolFor(const Picture& picture);

// The sample with its pictures, masks, boxes and keypoints as tensors.
absl::StatusOr<Sample> Decoded(const Sample& sample);

// These take no boxes, masks or keypoints. A picture becomes a handle.
nb::object ToObject(const Value& value);
nb::dict ToDict(const Fields& fields);
// Its fields, and its meta under "meta".
nb::dict ToDict(const Sample& sample);
nb::dict ToDict(const Batch& batch);
// That dict, or what `collate` has made.
nb::object ToObject(const Batch& batch);

}  // namespace framefeed::python
