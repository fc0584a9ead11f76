#include "framefeed/datasets/dataset.h"

#include "framefeed/core/status.h"

namespace framefeed {

absl::StatusOr<Sample> Dataset::Fulfil(const Request& request, const Steps& steps) const {
  return Complete(Get(request.index, request.frames_random), request, steps);
}

absl::StatusOr<Sample> Dataset::Complete(absl::StatusOr<Sample> loaded, const Request& request,
                                         const Steps& steps) const {
  FF_RETURN_IF_ERROR(loaded.status());
  if (request.bucket) request.bucket->NoteIn(*loaded);
  FF_RETURN_IF_ERROR(steps(*loaded));
  FF_RETURN_IF_ERROR(FinishSample(*loaded));
  return loaded;
}

}  // namespace framefeed
