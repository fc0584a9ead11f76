#pragma once

#include "framefeed/core/sample.h"
#include "framefeed/loader/batch.h"
#include "framefeed/python/native/interpreter.h"

// Tensors, samples and batches as NumPy arrays and dicts. All but Decoded need the GIL.
namespace framefeed::python {

// Over the tensor's own memory, which the array keeps alive.
nb::object ToArray(const Tensor& tensor);

// The sample with its pictures, masks and boxes as tensors.
absl::StatusOr<Sample> Decoded(const Sample& sample);

// The fields of a decoded sample, and its meta under "meta".
nb::dict ToDict(const Sample& sample);
nb::dict ToDict(const Batch& batch);

// Arrays are copied. One under a key that `before` has as a picture, masks or boxes stays that.
Sample FromDict(const nb::dict& fields, const Sample& before);

}  // namespace framefeed::python
