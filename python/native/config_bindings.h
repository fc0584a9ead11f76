#pragma once

#include "framefeed/python/native/interpreter.h"

namespace framefeed::python {

// What Python's Config needs to change a config and to write it, and the schema of configs.
void BindConfigs(nb::module_& module);

}  // namespace framefeed::python
