#include "framefeed/kernels/gpu/driver.h"

namespace framefeed::internal {

absl::StatusOr<std::unique_ptr<Driver>> OpenDriver(int index) {
  return InvalidArgument("cuda:", index,
                         " is not available: this build has no CUDA support, only cpu; docs/gpu.md "
                         "says how to build with it");
}

}  // namespace framefeed::internal
