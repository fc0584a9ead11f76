#pragma once

#include <memory>
#include <vector>

#include "absl/status/statusor.h"
#include "framefeed/core/data/sample.h"
#include "framefeed/io/byte_source.h"

namespace framefeed::internal {

// What a container claims about itself and each of its streams, to show to users. The readers trust
// none of it. A fact that the file does not state has no key, and a fraction is text such as
// "1/30".
struct FileHeader {
  static absl::StatusOr<FileHeader> Read(const std::shared_ptr<const ByteSource>& source);

  Fields container;
  std::vector<Fields> streams;
};

}  // namespace framefeed::internal
