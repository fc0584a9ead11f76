// Steps on their way between a loader and workers in other processes. Python carries them, so their
// addresses and results are plain tuples, which only this file reads.

#include <tuple>
#include <utility>
#include <vector>

#include "framefeed/loader/batch_queue.h"
#include "framefeed/loader/remote/remote_executor.h"
#include "framefeed/loader/remote/step_server.h"
#include "framefeed/python/native/bindings.h"
#include "framefeed/python/native/configs.h"
#include "framefeed/python/native/python_loader.h"
#include "framefeed/python/native/values.h"
#include "nanobind/stl/string.h"
#include "nanobind/stl/tuple.h"
#include "nanobind/stl/vector.h"

namespace framefeed::python {
namespace {

using internal::BatchResult;
using internal::kKindsOfWork;
using internal::RemoteStep;
using internal::StepAddress;
using internal::StepResult;
using internal::Work;

// The members of an address, in the order of its tuple.
auto MembersOf(auto& address) {
  auto& state = address.origin.state;
  return std::tie(address.origin.rank, address.origin.world_size, address.origin.keeps_step,
                  state.epoch, state.place, state.grouped_ranks, state.bucket_batches,
                  state.spread_done, state.spread_end, address.batches_after);
}

using AddressTuple =
    std::tuple<int, int, bool, int64_t, int64_t, int, std::vector<int64_t>, int, int64_t, int64_t>;

nb::object ErrorOrNone(const absl::Status& status) {
  return status.ok() ? nb::none() : ToException(status);
}

absl::Status StatusOf(nb::handle error) {
  return error.is_none() ? absl::OkStatus() : FromException(nb::borrow(error));
}

nb::tuple ToTuple(const BatchResult& result) {
  nb::list faults;
  for (const internal::SlotResult& slot : result.slots) {
    nb::list bad_samples;
    for (const BadSample& bad : slot.bad)
      bad_samples.append(nb::make_tuple(bad.index, ToText(bad.name), ToException(bad.cause)));
    if (!slot.bad.empty() || !slot.fatal.ok())
      faults.append(nb::make_tuple(bad_samples, ErrorOrNone(slot.fatal)));
  }
  if (!result.batch.ok())
    return nb::make_tuple(nb::none(), 0, 0, 0, faults, ToException(result.batch.status()));
  const Batch& batch = *result.batch;
  return nb::make_tuple(ToObject(batch), batch.size(), result.real_rows, internal::BytesOf(batch),
                        faults, nb::none());
}

// The batch stays the Python object that it has arrived as.
BatchResult BatchResultOf(nb::handle tuple) {
  const auto [batch, rows, real_rows, bytes, faults, error] =
      nb::cast<std::tuple<nb::object, int64_t, int64_t, int64_t, nb::list, nb::object>>(tuple);
  BatchResult result = {.real_rows = real_rows};
  for (const nb::handle fault : faults) {
    internal::SlotResult& slot = result.slots.emplace_back();
    for (const nb::handle bad : nb::object(fault[0]))
      slot.bad.push_back({nb::cast<int64_t>(bad[0]), FromText(bad[1]), StatusOf(bad[2])});
    slot.fatal = StatusOf(fault[1]);
  }
  if (error.is_none()) {
    result.batch =
        Batch{.meta = std::vector<Fields>(rows), .collated = Collated{{Hold(batch)}, bytes}};
  } else {
    result.batch = StatusOf(error);
  }
  return result;
}

void BindLoaderSide(nb::module_& module) {
  module.def("for_workers", [](const nb::bytes& bytes) {
    const LoaderConfig config = Check(internal::ForWorkers(ConfigOf(bytes)));
    const std::string message = config.SerializeAsString();
    return nb::make_tuple(nb::bytes(message.data(), message.size()), config.threads());
  });
  module.def("send_steps", [](PythonLoader& python_loader, nb::object function) {
    const internal::SendStep send = [held = Hold(std::move(function))](RemoteStep step) {
      return WithPython(absl::StatusCode::kUnknown,
                        [&] { Call(Held(held), nb::make_tuple(std::move(step))); });
    };
    python_loader.Use([&](Loader& loader) {
      loader.SetExecutors({std::bind_front(internal::StartRemoteExecutor, send)});
      return absl::OkStatus();
    });
  });
  module.def("allocate", [](const PythonLoader& loader, int64_t bytes) {
    return ToArray(
        Check(Tensor::Allocate(DType::kUint8, {bytes}, &loader.object().pipeline().pool())));
  });
  nb::class_<RemoteStep>(module, "RemoteStep")
      .def_prop_ro("address",
                   [](const RemoteStep& step) { return AddressTuple(MembersOf(step.address)); })
      .def_ro("visits", &RemoteStep::visits)
      .def("cached_names",
           [](const RemoteStep& step) {
             nb::list names;
             for (const std::string& name : step.cached_names)
               names.append(nb::bytes(name.data(), name.size()));
             return names;
           })
      .def("is_wanted", [](const RemoteStep& step) { return step.is_wanted(); })
      .def("fail", [](const RemoteStep& step,
                      const nb::object& error) { step.finish(FromException(error)); })
      .def("finish",
           [](const RemoteStep& step, const nb::list& batches, const std::vector<int64_t>& work) {
             StepResult result;
             for (const nb::handle batch : batches) result.push_back(BatchResultOf(batch));
             for (int kind = 0; kind < kKindsOfWork; ++kind)
               step.meter->Add(static_cast<Work>(kind), work.at(kind));
             step.finish(std::move(result));
           });
}

void BindWorkerSide(nb::module_& module) {
  // Destroying either may wait for threads that need the GIL.
  using Threads = Threaded<internal::StepThreads>;
  using Server = Threaded<internal::StepServer>;
  nb::class_<Threads>(module, "StepThreads").def("__init__", [](Threads* self, int threads) {
    new (self) Threads(std::make_unique<internal::StepThreads>(threads));
  });
  nb::class_<Server>(module, "StepServer")
      .def("__init__",
           [](Server* self, const nb::bytes& bytes, int threads, uint64_t fingerprint) {
             LoaderConfig config = ConfigOf(bytes);
             config.set_threads(threads);
             new (self)
                 Server(Unlocked([&] { return internal::StepServer::Open(config, fingerprint); }));
           })
      .def("make", [](const Server& self, const AddressTuple& tuple, const Threads& threads) {
        StepAddress address;
        MembersOf(address) = tuple;
        const auto meter = std::make_shared<internal::WorkMeter>();
        nb::list batches;
        const StepResult step =
            Unlocked([&] { return self.object().Make(address, threads.object(), meter); });
        for (const BatchResult& result : step) batches.append(ToTuple(result));
        nb::list work;
        for (int kind = 0; kind < kKindsOfWork; ++kind)
          work.append(meter->Total(static_cast<Work>(kind)));
        return nb::make_tuple(batches, work);
      });
}

}  // namespace

void BindRemoteSteps(nb::module_& module) {
  BindLoaderSide(module);
  BindWorkerSide(module);
}

}  // namespace framefeed::python
