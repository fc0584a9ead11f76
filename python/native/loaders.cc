#include <deque>
#include <vector>

#include "framefeed/core/config/option_rules.h"
#include "framefeed/core/threads/per_process.h"
#include "framefeed/loader/queued_epoch.h"
#include "framefeed/loader/video_loader/video_loader.h"
#include "framefeed/pipeline/pipeline.h"
#include "framefeed/pipeline/rank_choice.h"
#include "framefeed/python/native/bindings.h"
#include "framefeed/python/native/configs.h"
#include "framefeed/python/native/python_loader.h"
#include "framefeed/python/native/values.h"
#include "framefeed/sampling/orders/epoch_draws.h"
#include "framefeed/transforms/transform.h"
#include "nanobind/stl/optional.h"
#include "nanobind/stl/string.h"
#include "nanobind/stl/vector.h"

namespace framefeed::python {
namespace {

// An epoch as a Python iterator. A batch counts only when no Python code can run before it is
// returned, so a signal handler that raises, or that saves the loader's state, loses none.
class Batches {
 public:
  // `report` gets a list of each call's bad samples. `lent` is what the config's objects live by.
  Batches(PythonLoader& loader, nb::object report, nb::object lent)
      : report_(std::move(report)), lent_(std::move(lent)), epoch_(Start(loader)) {}

  nb::object Next() {
    std::optional<Fetched> fetched;
    try {
      Fetch(fetched);
      if (!fetched) {
        CountRest();
        throw nb::stop_iteration();
      }
      nb::object batch = ToObject(fetched->batch);
      if (PyErr_CheckSignals() != 0) throw nb::python_error();
      Count(fetched->progress);
      return batch;
    } catch (...) {
      if (fetched) undelivered_.push_front(*std::move(fetched));
      throw;
    }
  }

  // The next batch, which does not count yet, with its rows and the other members of Fetched. None
  // at the end.
  nb::object NextUncounted() {
    std::optional<Fetched> fetched;
    Fetch(fetched);
    if (!fetched) return nb::none();
    return nb::make_tuple(ToObject(fetched->batch), fetched->batch.size(), fetched->progress,
                          fetched->real_rows, fetched->is_last);
  }

  void Count(int64_t progress) { epoch_.object().Count(progress); }
  void CountRest() { epoch_.object().CountRest(); }

 private:
  using Fetched = internal::QueuedEpoch::Fetched;

  std::unique_ptr<internal::QueuedEpoch> Start(PythonLoader& python_loader) {
    std::unique_ptr<Epoch> epoch = Ask(python_loader, [this](Loader& loader) {
      loader.SetBadSampleHandler(
          [this](const BadSample& bad) { unreported_.Lock()->push_back(bad); });
      return loader.StartEpoch();
    });
    return std::unique_ptr<internal::QueuedEpoch>(
        static_cast<internal::QueuedEpoch*>(epoch.release()));
  }

  // `fetched` is set even if this throws afterwards.
  void Fetch(std::optional<Fetched>& fetched) {
    absl::Status status;
    if (undelivered_.empty()) {
      epoch_.Use([&](internal::QueuedEpoch& epoch) {
        absl::StatusOr<std::optional<Fetched>> next = epoch.Fetch();
        status = next.status();
        if (next.ok()) fetched = *std::move(next);
        return absl::OkStatus();
      });
    } else {
      fetched = std::move(undelivered_.front());
      undelivered_.pop_front();
    }
    nb::list bad_samples;
    const std::vector<BadSample> unreported = std::exchange(*unreported_.Lock(), {});
    for (const BadSample& bad : unreported)
      bad_samples.append(nb::make_tuple(bad.index, ToText(bad.name), ToException(bad.cause)));
    if (!unreported.empty()) report_(bad_samples);
    Check(status);
  }

  nb::object report_;
  nb::object lent_;
  PerProcess<std::vector<BadSample>> unreported_;
  std::deque<Fetched> undelivered_;  // The GIL guards it.
  Threaded<internal::QueuedEpoch> epoch_;
};

void BindEpoch(nb::module_& module) {
  nb::class_<Batches>(module, "Epoch")
      .def(nb::init<PythonLoader&, nb::object, nb::object>())
      .def("__iter__", [](nb::object self) { return self; })
      .def("__next__", &Batches::Next)
      .def("next_uncounted", &Batches::NextUncounted)
      .def("count", &Batches::Count)
      .def("count_rest", &Batches::CountRest);
}

nb::dict StatsOf(const PythonLoader& loader) {
  const LoaderStats stats = loader.object().stats();
  nb::dict dict;
  dict["reading_seconds"] = stats.reading_seconds;
  dict["decoding_seconds"] = stats.decoding_seconds;
  dict["transforming_seconds"] = stats.transforming_seconds;
  dict["waiting_seconds"] = stats.waiting_seconds;
  dict["batches"] = stats.batches;
  dict["samples"] = stats.samples;
  dict["bad_samples"] = stats.bad_samples;
  dict["bytes_read"] = stats.bytes_read;
  dict["frames_decoded"] = stats.frames_decoded;
  dict["cache_hits"] = stats.cache_hits;
  dict["cache_misses"] = stats.cache_misses;
  dict["frames_decoded_on_gpu"] = stats.frames_decoded_on_gpu;
  dict["frames_decoded_on_cpu"] = stats.frames_decoded_on_cpu;
  dict["frames_not_folded"] = stats.frames_not_folded;
  return dict;
}

const internal::Pipeline& PipelineOf(const PythonLoader& loader) {
  return loader.object().pipeline();
}

void BindLoader(nb::module_& module) {
  const auto serialized = [](const LoaderConfig& config) {
    const std::string bytes = config.SerializeAsString();
    return nb::bytes(bytes.data(), bytes.size());
  };
  module.def("read_config", [=](nb::handle path) {
    return serialized(Unlocked([name = FromText(path)] { return ReadLoaderConfig(name); }));
  });
  module.def("shard_config", [=](const nb::bytes& bytes, int number, int count, int threads) {
    return serialized(Check(internal::PartOf(ConfigOf(bytes), number, count, threads)));
  });
  module.def("without_batch_keys", [=](const nb::bytes& bytes) {
    return serialized(internal::WithoutBatchKeys(ConfigOf(bytes)));
  });
  module.def("without_unnumbered_gpu", [=](const nb::bytes& bytes) -> nb::object {
    LoaderConfig config = ConfigOf(bytes);
    if (config.device() != "cuda" || config.ranks_from_torchrun()) return nb::none();
    config.clear_device();
    return serialized(config);
  });
  module.def("transform_names", [](const nb::bytes& bytes) {
    LoaderConfig config = ConfigOf(bytes);
    nb::list names;
    for (const std::string& name : Check(internal::ComponentNamesIn(config, Transform::kKind)))
      names.append(ToText(name));
    return names;
  });
  module.def("parse_config", [=](nb::handle text, nb::handle folder) {
    return serialized(Check(ParseLoaderConfig(FromText(text), FromText(folder))));
  });
  nb::class_<PythonLoader>(module, "Loader")
      .def("__init__",
           [](PythonLoader* self, const nb::bytes& bytes, bool runs_python) {
             LoaderConfig config = ConfigOf(bytes);
             // A loop may change the state of Python code between epochs.
             if (runs_python && !config.has_prefetch_next_epoch())
               config.set_prefetch_next_epoch(false);
             new (self) PythonLoader(
                 std::make_unique<Loader>(Unlocked([&] { return Loader::Create(config); })));
           })
      .def("batches", [](PythonLoader& self) { return Ask(self, &Loader::size); })
      .def("stats", StatsOf)
      .def("set_epoch",
           [](PythonLoader& self, int64_t epoch) {
             self.Use([&](Loader& loader) {
               loader.SetEpoch(epoch);
               return absl::OkStatus();
             });
           })
      .def("set_first_batch",
           [](PythonLoader& self, int64_t batch) {
             self.Use([&](Loader& loader) { return loader.SetFirstBatch(batch); });
           })
      .def("set_rank",
           [](PythonLoader& self, int rank, int world_size) {
             self.Use([&](Loader& loader) { return loader.SetRank(rank, world_size); });
           })
      .def(
          "set_process",
          [](PythonLoader& self, int local_ranks, bool keeps_step, std::optional<int> gpu,
             int workers, int worker_threads) {
            self.Use([&](Loader& loader) {
              return loader.SetProcess({local_ranks, keeps_step, gpu, workers, worker_threads});
            });
          },
          nb::arg(), nb::arg(), nb::arg().none(), nb::arg(), nb::arg())
      .def("settings",
           [](PythonLoader& self) {
             const LoaderConfig config = Ask(self, [](Loader& loader) { return loader.config(); });
             return nb::make_tuple(config.rank(), config.world_size(), config.evaluation(),
                                   config.fill_batches(), config.threads());
           })
      .def("has_collate",
           [](PythonLoader& self) {
             return Ask(self, [](Loader& loader) { return loader.config().has_collate(); });
           })
      .def("has_world_size",
           [](PythonLoader& self) {
             return Ask(self, [](Loader& loader) { return loader.config().has_world_size(); });
           })
      .def("check_rank_is_chosen",
           [](PythonLoader& self, int ranks) {
             self.Use(
                 [&](Loader& loader) { return internal::CheckRankIsChosen(ranks, loader.spec()); });
           })
      .def("save_state",
           [](PythonLoader& self) {
             const LoaderState state = Ask(self, &Loader::SaveState);
             return nb::make_tuple(state.version, state.epoch, state.place, state.fingerprint,
                                   state.grouped_ranks, state.bucket_batches, state.spread_done,
                                   state.spread_end);
           })
      .def("restore_state",
           [](PythonLoader& self, int version, int64_t epoch, int64_t place, uint64_t fingerprint,
              int grouped_ranks, const std::vector<int64_t>& bucket_batches, int spread_done,
              int64_t spread_end) {
             self.Use([&](Loader& loader) {
               return loader.RestoreState({version, epoch, place, fingerprint, grouped_ranks,
                                           bucket_batches, spread_done, spread_end});
             });
           })
      .def("samples", [](const PythonLoader& loader) { return PipelineOf(loader).table().size(); })
      .def("paths",
           [](const PythonLoader& loader) {
             nb::list paths;
             for (int64_t index = 0; index < PipelineOf(loader).table().size(); ++index)
               paths.append(ToText(PipelineOf(loader).NameOf(index)));
             return paths;
           })
      .def("labels",
           [](const PythonLoader& loader) {
             const Table& source = PipelineOf(loader).table();
             std::vector<int64_t> labels = Unlocked([&] { return source.Labels(); });
             labels.resize(source.size(), -1);
             return ToArray(Tensor::Of(std::move(labels), {source.size()}));
           })
      .def("classes",
           [](const PythonLoader& loader) {
             nb::list names;
             for (const std::string& name : PipelineOf(loader).table().classes()) {
               // Names come from UTF-8 files, whatever the locale.
               names.append(
                   nb::bytes(name.data(), name.size()).attr("decode")("utf-8", "surrogateescape"));
             }
             return names;
           })
      .def("category_ids",
           [](const PythonLoader& loader) {
             nb::dict ids;
             for (int label = 0;
                  const std::string& id : PipelineOf(loader).table().category_ids()) {
               if (!id.empty()) ids[nb::int_(label)] = ToId(id);
               ++label;
             }
             return ids;
           })
      .def("sample", [](const PythonLoader& loader, int64_t index, int64_t epoch,
                        uint64_t worker_seed, int64_t call) {
        const int64_t size = PipelineOf(loader).table().size();
        if (index < -size || index >= size)
          Check(OutOfRange("there is no sample ", index, " among ", size));
        const Random random = internal::EpochDraws(PipelineOf(loader).spec().seed, epoch)
                                  .At(call)
                                  .Derive(worker_seed);
        return ToDict(Unlocked([&]() -> absl::StatusOr<Sample> {
          FF_ASSIGN_OR_RETURN(const Sample sample,
                              PipelineOf(loader).MakeSample(PipelineOf(loader).RequestFor(
                                  index < 0 ? index + size : index, random, epoch)));
          return Decoded(sample);
        }));
      });
}

void BindVideoLoader(nb::module_& module) {
  using Running = Threaded<VideoLoader>;
  nb::class_<Running>(module, "VideoLoader")
      .def(
          "__init__",
          [](Running* self, const nb::list& names, int batch_size, int interval, int skip,
             int shuffle, uint64_t seed, int prefetch, int max_open,
             const VideoReaderOptions& reader, const nb::list& device_names,
             std::optional<int> rank, std::optional<int> world_size, int ranks) {
            Check(internal::CheckRankIsChosen(ranks, rank.has_value(), world_size));
            std::vector<Device> devices;
            for (const nb::handle name : device_names)
              devices.push_back(Check(Device::Parse(FromText(name))));
            std::vector<std::string> paths;
            for (const nb::handle name : names) paths.push_back(FromText(name));
            const VideoLoaderOptions options = {
                batch_size, interval, skip,      static_cast<GridShuffle>(shuffle),
                seed,       prefetch, max_open,  reader,
                devices,    rank,     world_size};
            new (self) Running(std::make_unique<VideoLoader>(
                Unlocked([&] { return VideoLoader::Create(paths, options); })));
          },
          nb::arg(), nb::arg(), nb::arg(), nb::arg(), nb::arg(), nb::arg(), nb::arg(), nb::arg(),
          nb::arg(), nb::arg(), nb::arg().none(), nb::arg().none(), nb::arg())
      .def("size",
           [](Running& self) {
             return self.Use(
                 [](VideoLoader& loader) { return absl::StatusOr<int64_t>(loader.size()); });
           })
      .def("next",
           [](Running& self) -> nb::object {
             const auto batch = self.Use([](VideoLoader& loader) { return loader.Next(); });
             return batch ? nb::object(
                                nb::make_tuple(ToArray(batch->frames), ToArray(batch->indices)))
                          : nb::none();
           })
      .def("reset", [](Running& self) {
        self.Use([](VideoLoader& loader) {
          loader.Reset();
          return absl::OkStatus();
        });
      });
}

}  // namespace

void BindLoaders(nb::module_& module) {
  BindLoader(module);
  BindEpoch(module);
  BindVideoLoader(module);
}

}  // namespace framefeed::python
