#include "framefeed/decode/internal/images/image_bytes.h"

#include "framefeed/core/limits.h"
#include "framefeed/core/status.h"
#include "framefeed/render/scratch.h"

namespace framefeed::internal {

absl::StatusOr<Tensor> ReadImageBytes(const ByteSource& source) {
  if (source.size() > limits::kImageBytes) {
    return LimitExceeded("its ", source.size(), " bytes are beyond the limit of ",
                         limits::kImageBytes);
  }
  FF_ASSIGN_OR_RETURN(const Tensor bytes, ScratchBytes(source.size()));
  FF_ASSIGN_OR_RETURN(const int64_t count, source.ReadAt(0, bytes.values<std::byte>()));
  return bytes.Rows(0, count);
}

}  // namespace framefeed::internal
