#pragma once

#include "framefeed/python/native/interpreter.h"

// Each adds its part of framefeed._native, which _native.pyi describes.
namespace framefeed::python {

void BindReaders(nb::module_& module);
void BindLoaders(nb::module_& module);
void BindRemoteSteps(nb::module_& module);
void BindRegistry(nb::module_& module);
void BindSteps(nb::module_& module);
void BindDescribed(nb::module_& module);
void BindUserDataset();
void BindCollate();
void BindRows();
void BindPictures(nb::module_& module);
void BindAnnotations(nb::module_& module);
void BindDeviceArrays(nb::module_& module);
void BindFileSystems(nb::module_& module);

}  // namespace framefeed::python
