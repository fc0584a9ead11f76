#include <vector>

#include "framefeed/kernels/gpu/device_tensor.h"
#include "framefeed/kernels/gpu/gpu_pool.h"
#include "framefeed/python/native/bindings.h"
#include "framefeed/python/native/values.h"
#include "nanobind/ndarray.h"
#include "nanobind/stl/string.h"

namespace framefeed::python {

namespace {

nb::object CapsuleOf(const Tensor& tensor) {
  const std::vector<size_t> shape(tensor.shape().begin(), tensor.shape().end());
  return nb::ndarray<>(tensor.data(), shape.size(), shape.data(), OwnerOf(tensor), nullptr,
                       DlpackTypeOf(tensor.dtype()),
                       tensor.device().is_cpu() ? nb::device::cpu::value : nb::device::cuda::value,
                       tensor.device().index)
      .cast(nb::rv_policy::reference);
}

}  // namespace

void BindDeviceArrays(nb::module_& module) {
  nb::class_<Tensor>(module, "DeviceTensor")
      .def("shape",
           [](const Tensor& tensor) {
             nb::list extents;
             for (const int64_t extent : tensor.shape()) extents.append(extent);
             return nb::tuple(extents);
           })
      .def("dtype", [](const Tensor& tensor) { return std::string(DTypeName(tensor.dtype())); })
      .def("device", [](const Tensor& tensor) { return tensor.device().name(); })
      .def("device_index", [](const Tensor& tensor) { return tensor.device().index; })
      .def("row",
           [](const Tensor& tensor, int64_t index) {
             if (tensor.shape().empty() || index < 0 || index >= tensor.shape()[0])
               Check(OutOfRange("there is no row ", index));
             return ToArray(tensor.Row(index));
           })
      .def("record_stream",
           [](const Tensor& tensor, uintptr_t stream) {
             RecordStream(tensor, reinterpret_cast<void*>(stream));
           })
      .def("note_visitor",
           [](const Tensor& tensor, uintptr_t stream) {
             Check(internal::GpuPool::NoteVisitor(tensor.owner(), reinterpret_cast<void*>(stream)));
           })
      .def("capsule", CapsuleOf)
      .def("bits",
           [](const Tensor& tensor) {
             if (!tensor.device().is_cpu())
               Check(InvalidArgument("an array on a GPU cannot be pickled"));
             return ToArray(Tensor(DType::kUint16, tensor.shape(), tensor.owner()));
           })
      .def("to", [](const Tensor& tensor, const std::string& name) {
        const Device device = Check(Device::Parse(name));
        if (device.is_cpu() && tensor.dtype() == DType::kBfloat16)
          Check(InvalidArgument("NumPy has no bfloat16; use torch.from_dlpack"));
        return ToArray(Unlocked([&] { return ToDevice(tensor, device); }));
      });
  module.def("as_bfloat16", [](nb::ndarray<uint16_t, nb::c_contig, nb::device::cpu> bits) {
    return ToArray(Tensor(DType::kBfloat16, {bits.shape_ptr(), bits.shape_ptr() + bits.ndim()},
                          std::shared_ptr<void>(Hold(nb::cast(bits)), bits.data())));
  });
  module.def("upload", [](nb::handle array, const std::string& name) {
    const std::optional<Tensor> tensor = CopyArray(array);
    if (!tensor) Check(InvalidArgument("expected a uint8, int64 or float array"));
    return ToArray(
        Unlocked([&, device = Check(Device::Parse(name))] { return ToDevice(*tensor, device); }));
  });
}

}  // namespace framefeed::python
