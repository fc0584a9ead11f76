#pragma once

#include "framefeed/pipeline/loader_config.pb.h"
#include "framefeed/python/native/interpreter.h"

namespace framefeed::python {

// Python holds a config as its serialised message.
inline LoaderConfig ConfigOf(const nb::bytes& bytes) {
  LoaderConfig config;
  if (!config.ParseFromString({bytes.c_str(), bytes.size()}))
    Check(InvalidArgument("the pickled config is damaged"));
  return config;
}

}  // namespace framefeed::python
