#include "framefeed/python/native/interpreter.h"

#include <sys/syscall.h>
#include <unistd.h>

#include <atomic>
#include <chrono>

#include "absl/cleanup/cleanup.h"
#include "absl/strings/cord.h"
#include "framefeed/core/machine_faults.h"
#include "framefeed/core/status_marks.h"
#include "framefeed/core/threads/interrupt.h"

namespace framefeed::python {
namespace {

constexpr std::chrono::milliseconds kSignalPoll(50);
constexpr char kCausePayload[] = "framefeed/python-exception";

std::atomic<bool> exiting = false;

// An exiting interpreter ends other threads by unwinding them when they want the GIL. Unwinding
// through C++ would abort the process, so such a thread sleeps until the process ends instead.
template <typename Step>
auto OrSleepForever(Step step) {
  try {
    return step();
  } catch (...) {
    while (true) pause();
  }
}

// The state that the interpreter has for a native thread. Python would make a new one for each
// call, and with the old one drop the thread's values in every `threading.local`.
class NativeThread {
 public:
  static NativeThread& Current() {
    static thread_local NativeThread current;
    return current;
  }

  ~NativeThread() {
    if (state_ == nullptr || exiting) return;
    OrSleepForever([this] { PyEval_RestoreThread(state_); });
    state_ = nullptr;
    PyGILState_Release(PyGILState_UNLOCKED);
  }

  // It does nothing on a thread of Python's own.
  void KeepState() {
    if (PyGILState_GetThisThreadState() != nullptr) return;
    OrSleepForever(PyGILState_Ensure);
    state_ = PyEval_SaveThread();
  }

  // Whether the thread has a state only because it is kept between calls.
  bool is_outside() const { return state_ != nullptr && calls == 0; }

  int calls = 0;  // Of WithPython, that have not returned.

 private:
  PyThreadState* state_ = nullptr;
};

bool MayEnter() {
  return !exiting || (Py_IsInitialized() && PyGILState_GetThisThreadState() != nullptr &&
                      !NativeThread::Current().is_outside());
}

class GilHeld {
 public:
  GilHeld() : state_(OrSleepForever(PyGILState_Ensure)) {}
  ~GilHeld() { PyGILState_Release(state_); }

 private:
  PyGILState_STATE state_;
};

class GilReleased {
 public:
  GilReleased() : thread_(PyEval_SaveThread()) {}
  ~GilReleased() {
    OrSleepForever([this] { PyEval_RestoreThread(thread_); });
  }

 private:
  PyThreadState* thread_;
};

// Before Python 3.12, an error's value may be a bare message without a traceback.
nb::object ExceptionOf(nb::python_error& error) {
  PyObject *type = nullptr, *value = nullptr, *traceback = nullptr;
  error.restore();
  PyErr_Fetch(&type, &value, &traceback);
  PyErr_NormalizeException(&type, &value, &traceback);
  if (traceback != nullptr) PyException_SetTraceback(value, traceback);
  Py_XDECREF(type);
  Py_XDECREF(traceback);
  return nb::steal(value);
}

// An exception's own code may fail here, or give text that cannot be encoded.
std::string Describe(const nb::object& exception) try {
  // framefeed's own messages need no name of a class around them.
  const nb::object own = nb::module_::import_("framefeed._errors").attr("ConfigError");
  const bool is_own = PyErr_GivenExceptionMatches(exception.ptr(), own.ptr()) != 0;
  return FromText(Call(nb::builtins()[is_own ? "str" : "repr"], nb::make_tuple(exception)));
} catch (const nb::python_error&) {
  return nb::inst_name(exception).c_str();
}

// The payload's address is the exception, and its releaser holds the reference.
absl::Status WithCause(absl::Status status, const nb::object& exception) {
  status.SetPayload(kCausePayload,
                    absl::MakeCordFromExternal({reinterpret_cast<const char*>(exception.ptr()), 1},
                                               [held = Hold(exception)] {}));
  return status;
}

absl::Status StatusOf(absl::StatusCode code, const nb::object& exception) {
  const bool no_memory = PyErr_GivenExceptionMatches(exception.ptr(), PyExc_MemoryError) != 0;
  // SystemExit and KeyboardInterrupt ask to stop, and say nothing about a sample.
  if (PyErr_GivenExceptionMatches(exception.ptr(), PyExc_Exception) == 0)
    code = absl::StatusCode::kAborted;
  return WithCause(no_memory ? internal::OutOfMemory() : MakeError(code, Describe(exception)),
                   exception);
}

}  // namespace

void RunUnlocked(const std::function<void()>& work) {
  using Clock = std::chrono::steady_clock;
  const bool main_thread = syscall(SYS_gettid) == getpid();
  std::optional<nb::python_error> raised;
  {
    const InterruptScope scope([&, due = Clock::now() + kSignalPoll]() mutable {
      if (main_thread && !raised && Clock::now() >= due) {
        const GilHeld gil;
        if (PyErr_CheckSignals() != 0) raised.emplace();
        due = Clock::now() + kSignalPoll;
      }
      return raised.has_value();
    });
    const GilReleased unlocked;
    work();
  }
  if (raised) throw *std::move(raised);
}

void WithoutGil(const std::function<void()>& work) {
  const GilReleased unlocked;
  work();
}

nb::object ToException(const absl::Status& status) {
  nb::object cause = nb::none();
  if (const std::optional<absl::Cord> payload = status.GetPayload(kCausePayload)) {
    cause = nb::borrow(reinterpret_cast<PyObject*>(const_cast<char*>(payload->TryFlat()->data())));
  }
  std::string code = absl::StatusCodeToString(status.code());
  if (HasMark(status, internal::Mark::kMissingKey)) code = "MISSING_KEY";
  if (HasMark(status, internal::Mark::kTooManyLostFrames)) code = "TOO_MANY_LOST_FRAMES";
  if (HasMark(status, internal::Mark::kNoMemory)) code = "NO_MEMORY";
  return nb::module_::import_("framefeed._errors")
      .attr("from_status")(code.c_str(), ToText(status.message()), cause);
}

absl::Status FromException(const nb::object& exception) {
  const nb::object carrier = nb::module_::import_("framefeed._errors").attr("RaisedForUserError")();
  carrier.attr("__cause__") = exception;
  return WithCause(absl::UnknownError(FromText(nb::str(exception))), carrier);
}

void Check(const absl::Status& status) {
  if (status.ok()) return;
  const nb::object exception = ToException(status);
  PyErr_SetObject(exception.type().ptr(), exception.ptr());
  throw nb::python_error();
}

absl::Status WithPython(absl::StatusCode code, const std::function<void()>& work) {
  if (!MayEnter()) return absl::AbortedError("the interpreter is exiting");
  NativeThread& thread = NativeThread::Current();
  thread.KeepState();
  ++thread.calls;
  const absl::Cleanup leave = [&] { --thread.calls; };
  const GilHeld gil;
  try {
    work();
    return absl::OkStatus();
  } catch (nb::python_error& error) {
    return StatusOf(code, ExceptionOf(error));
  } catch (const std::bad_alloc&) {
    return internal::OutOfMemory();
  } catch (const std::exception& error) {
    return MakeError(code, error.what());
  }
}

nb::object Call(nb::handle function, const nb::object& arguments) {
  PyObject* const result =
      OrSleepForever([&] { return PyObject_CallObject(function.ptr(), arguments.ptr()); });
  if (result == nullptr) throw nb::python_error();
  return nb::steal(result);
}

std::shared_ptr<void> Hold(nb::object object) {
  return std::shared_ptr<void>(object.release().ptr(), [](PyObject* held) {
    if (!MayEnter()) return;
    const GilHeld gil;
    Py_DECREF(held);
  });
}

absl::StatusOr<std::shared_ptr<void>> BorrowFromConfig(std::string_view key) {
  std::shared_ptr<void> held;
  FF_RETURN_IF_ERROR(WithPython(absl::StatusCode::kInvalidArgument, [&] {
    held = Hold(Call(nb::module_::import_("framefeed._config").attr("borrow"),
                     nb::make_tuple(ToText(key))));
  }));
  return held;
}

nb::object ToText(std::string_view text) {
  PyObject* const result = PyUnicode_DecodeFSDefaultAndSize(text.data(), std::ssize(text));
  if (result == nullptr) throw nb::python_error();
  return nb::steal(result);
}

std::string FromText(nb::handle text) {
  const auto bytes = nb::steal<nb::bytes>(PyUnicode_EncodeFSDefault(text.ptr()));
  if (!bytes.is_valid()) throw nb::python_error();
  return {bytes.c_str(), bytes.size()};
}

void MarkExiting() { exiting = true; }

}  // namespace framefeed::python
