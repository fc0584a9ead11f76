#pragma once

#include <memory>

#include "framefeed/io/byte_source.h"

namespace framefeed::python {

// What Python holds a byte source by.
struct Source {
  std::shared_ptr<const ByteSource> bytes;
};

}  // namespace framefeed::python
