#pragma once

#include <memory>
#include <string>

#include "framefeed/python/native/interpreter.h"
#include "framefeed/python/native/sources.h"

namespace framefeed::python {

// A path, which is opened later, or a Source.
struct Origin {
  explicit Origin(nb::handle object) {
    if (nb::isinstance<Source>(object)) {
      bytes = nb::cast<const Source&>(object).bytes;
    } else {
      path = FromText(object);
    }
  }

  std::string path;
  std::shared_ptr<const ByteSource> bytes;
};

}  // namespace framefeed::python
