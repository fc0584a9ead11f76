#pragma once

#include <functional>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <utility>

#include "framefeed/core/status.h"
#include "nanobind/nanobind.h"

// Crossing between Python and native code: the GIL, signals, errors and the interpreter's exit.
namespace framefeed::python {

namespace nb = nanobind;

// Runs `work` without the GIL. On the main thread Python's signal handlers still run, and an
// exception from one, such as KeyboardInterrupt, interrupts the work and is raised.
void RunUnlocked(const std::function<void()>& work);

// The same for destructors: no handler runs.
void WithoutGil(const std::function<void()>& work);

// Raises the framefeed.Error that fits a failed status.
void Check(const absl::Status& status);
nb::object ToException(const absl::Status& status);
// A status for which those two give `exception` itself. It needs the GIL.
absl::Status FromException(const nb::object& exception);

template <typename T>
T Check(absl::StatusOr<T> result) {
  Check(result.status());
  return *std::move(result);
}

// RunUnlocked and Check, for work that returns a Status or StatusOr.
template <typename Work>
auto Unlocked(Work work) {
  std::optional<decltype(work())> result;
  RunUnlocked([&] { result.emplace(work()); });
  return Check(*std::move(result));
}

// Runs `work` with the GIL, from any thread. A Python exception becomes a status of `code`, and
// later the __cause__ of the error raised for that.
absl::Status WithPython(absl::StatusCode code, const std::function<void()>& work);

// Calls Python from within WithPython. `arguments` is a tuple.
nb::object Call(nb::handle function, const nb::object& arguments);

// A reference that any thread may drop.
std::shared_ptr<void> Hold(nb::object object);
inline nb::object Held(const std::shared_ptr<void>& held) {
  return nb::borrow(static_cast<PyObject*>(held.get()));
}

// The object that a Python config has lent under this key. It needs no GIL.
absl::StatusOr<std::shared_ptr<void>> BorrowFromConfig(std::string_view key);

// Text as the file system encodes it, so that any path makes the round trip.
nb::object ToText(std::string_view text);
std::string FromText(nb::handle text);

// From the time of this call, native threads stay out of the interpreter.
void MarkExiting();

}  // namespace framefeed::python
