#include <algorithm>
#include <filesystem>
#include <iostream>

#include "absl/strings/str_format.h"
#include "framefeed/core/status.h"
#include "framefeed/loader/loader.h"
#include "framefeed/tools/command/batch_files.h"
#include "framefeed/tools/command/progress_bar.h"
#include "framefeed/tools/command/verbs.h"

namespace framefeed::command {
namespace {

// Files of two runs must not mix, and none is overwritten.
absl::Status CheckOutputIsFree(const std::string& folder) {
  std::error_code error;
  if (!std::filesystem::exists(folder, error) || std::filesystem::is_empty(folder, error))
    return absl::OkStatus();
  return absl::FailedPreconditionError(
      absl::StrCat(folder, ": --output needs a new or empty folder"));
}

void PrintStats(const LoaderStats& stats, const LoaderConfig& config) {
  const double busy =
      std::max(stats.reading_seconds + stats.decoding_seconds + stats.transforming_seconds, 1e-9);
  const auto share = [&](double seconds) {
    return absl::StrFormat("%.2f s (%.0f%%)", seconds, 100 * seconds / busy);
  };
  std::cout << absl::StrFormat("Threads' time: reading %s, decoding %s, transforming %s\n",
                               share(stats.reading_seconds), share(stats.decoding_seconds),
                               share(stats.transforming_seconds));
  std::cout << absl::StrFormat("Waiting for batches: %.2f s. Read: %.1f MB\n",
                               stats.waiting_seconds, static_cast<double>(stats.bytes_read) / 1e6);
  if (config.device() != "cpu") {
    std::cout << absl::StrFormat(
        "Frames: %d decoded on the GPU, %d decoded on the CPU, %d also transformed there as their "
        "steps do not fold\n",
        stats.frames_decoded_on_gpu, stats.frames_decoded_on_cpu, stats.frames_not_folded);
  }
  if (stats.bad_samples > 0) std::cout << "Bad samples: " << stats.bad_samples << "\n";
  if (config.has_cache()) {
    std::cout << absl::StrFormat("Cache: %d frames found, %d missing\n", stats.cache_hits,
                                 stats.cache_misses);
  } else if (stats.frames_decoded > 0 && stats.decoding_seconds > 0.6 * busy) {
    std::cout << "Decoding takes most of the time. With `cache: {folder: FOLDER}`, later epochs "
                 "would decode nothing;\n"
                 "`framefeed cache --estimate CONFIG` tells the size that it needs\n";
  }
}

}  // namespace

absl::Status Run(const RunArguments& arguments) {
  FF_ASSIGN_OR_RETURN(LoaderConfig config, ReadLoaderConfig(arguments.config));
  if (arguments.threads) config.set_threads(*arguments.threads);
  if (arguments.epochs == 1) config.set_prefetch_next_epoch(false);
  FF_ASSIGN_OR_RETURN(Loader loader,
                      WithContext(Loader::Create(std::move(config)), arguments.config));
  FF_RETURN_IF_ERROR(CheckOutputIsFree(arguments.output));

  const int64_t total = std::min(loader.size() * std::min<int64_t>(arguments.epochs, INT32_MAX),
                                 arguments.batches.value_or(INT64_MAX));
  ProgressBar bar(total, "batches");
  loader.SetBadSampleHandler([&](const BadSample& bad) {
    bar.Clear();
    PrintError(WithContext(bad.cause, "bad sample"));
  });
  int64_t batches = 0;
  int64_t samples = 0;
  for (int64_t number = 0; number < arguments.epochs && batches < total; ++number) {
    for (const std::unique_ptr<Epoch> epoch = loader.StartEpoch(); batches < total;
         bar.Update(++batches)) {
      FF_ASSIGN_OR_RETURN(const std::optional<Batch> batch, epoch->Next());
      if (!batch) break;
      if (batches == 0) {
        bar.Clear();
        std::cout << "First batch:\n";
        for (const auto& [key, tensor] : batch->tensors) {
          std::cout << absl::StrFormat("  %-14s %s", key, Describe(tensor.dtype(), tensor.shape()))
                    << std::endl;
        }
        for (const auto& [key, values] : batch->lists) {
          const auto* tensor = std::get_if<Tensor>(&values[0]);
          std::cout << absl::StrFormat(
                           "  %-14s a list%s", key,
                           tensor ? ", from " + Describe(tensor->dtype(), tensor->shape()) : "")
                    << std::endl;
        }
      }
      if (!arguments.output.empty())
        FF_RETURN_IF_ERROR(WriteBatch(arguments.output, batches, *batch));
      samples += batch->size();
    }
  }
  bar.Clear();
  const double seconds = bar.seconds();
  std::cout << absl::StrFormat("%d samples in %d batches, %.2f s, threads: %d, %.1f samples/s\n",
                               samples, batches, seconds, loader.config().threads(),
                               static_cast<double>(samples) / seconds);
  PrintStats(loader.stats(), loader.config());
  if (!arguments.output.empty()) std::cout << "Wrote the batches to " << arguments.output << "\n";
  return absl::OkStatus();
}

}  // namespace framefeed::command
