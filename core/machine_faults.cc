#include "framefeed/core/machine_faults.h"

#include <cxxabi.h>

#include <cerrno>
#include <cstdlib>
#include <exception>

#include "framefeed/core/status_marks.h"

namespace framefeed::internal {
namespace {

// It must exist before memory runs out.
[[maybe_unused]] const bool kPrepared = OutOfMemory().ok();

absl::Status Unexpected(const char* what) try {
  return MakeError(absl::StatusCode::kInternal, absl::StrCat("an exception was thrown: ", what));
} catch (const std::bad_alloc&) {
  return OutOfMemory();
}

}  // namespace

absl::Status OutOfMemory() {
  static const auto& status =
      *new absl::Status(Marked(absl::ResourceExhaustedError("out of memory"), Mark::kNoMemory));
  return status;
}

absl::Status StatusOfException() {
  try {
    throw;
  } catch (const abi::__forced_unwind&) {
    throw;  // A thread that is being cancelled must go on unwinding.
  } catch (const std::bad_alloc&) {
    return OutOfMemory();
  } catch (const std::exception& error) {
    return Unexpected(error.what());
  } catch (...) {
    return Unexpected("it is no std::exception");
  }
}

bool HasAmpleMemory() {
  // Its pages are never touched. Without `volatile`, the compiler would drop the call.
  void* volatile block = std::malloc(size_t{1} << 30);
  const bool found = block != nullptr;
  std::free(block);
  return found;
}

int64_t ShortageWatch::Poll(bool reported) {
  thread_local int64_t shortages = 0;
  if (reported || errno == ENOMEM) {
    errno = 0;
    ++shortages;
  }
  return shortages;
}

}  // namespace framefeed::internal
