#include <unistd.h>

#include <algorithm>
#include <filesystem>
#include <iostream>
#include <vector>

#include "absl/cleanup/cleanup.h"
#include "absl/strings/str_format.h"
#include "framefeed/core/bad_sample.h"
#include "framefeed/core/machine_faults.h"
#include "framefeed/core/threads/ordered_workers.h"
#include "framefeed/io/caches/disk_cache.h"
#include "framefeed/pipeline/config_file.h"
#include "framefeed/pipeline/pipeline.h"
#include "framefeed/tools/command/progress_bar.h"
#include "framefeed/tools/command/verbs.h"

namespace framefeed::command {
namespace {

using internal::Pipeline;

constexpr int64_t kRowsForEstimate = 64;
constexpr int64_t kFramesForEstimate = 4;

std::vector<Picture> PicturesOf(const Sample& sample) {
  std::vector<Picture> pictures;
  for (const auto& [key, value] : sample.fields) {
    if (const auto* picture = std::get_if<Picture>(&value)) pictures.push_back(*picture);
  }
  return pictures;
}

// Every frame that the row can show. Each is cut to one pixel, as only its decoding is wanted.
absl::StatusOr<std::vector<Picture>> PicturesOfRow(const Pipeline& pipeline, int64_t row) {
  const Request request = pipeline.RequestFor(row, Random(row));
  FF_ASSIGN_OR_RETURN(Sample sample, pipeline.spec().dataset->LoadEveryFrame(request));
  // Some configs leave the loading to a transform.
  if (PicturesOf(sample).empty()) {
    FF_ASSIGN_OR_RETURN(sample, pipeline.MakeSample(request));
  }
  std::vector<Picture> pictures = PicturesOf(sample);
  for (Picture& picture : pictures) picture.Crop({0, 0, 1, 1});
  return pictures;
}

absl::Status FillRow(const Pipeline& pipeline, int64_t row) {
  FF_ASSIGN_OR_RETURN(const std::vector<Picture> pictures, PicturesOfRow(pipeline, row));
  for (const Picture& picture : pictures) FF_RETURN_IF_ERROR(picture.Render().status());
  return absl::OkStatus();
}

// About what a row takes, from a few of its frames. Requires that the cache keeps only the frames
// that are wanted, and that nothing else adds to it meanwhile.
absl::StatusOr<double> BytesOfRow(const Pipeline& pipeline, int64_t row) {
  const auto used = [&] {
    return static_cast<double>(pipeline.spec().resources.cache->used_bytes());
  };
  const double at_first = used();
  FF_ASSIGN_OR_RETURN(std::vector<Picture> pictures, PicturesOfRow(pipeline, row));
  double bytes = used() - at_first;
  for (Picture& picture : pictures) {
    const int64_t frames = picture.frames_per_view();
    std::vector<int64_t> few(std::min(frames, kFramesForEstimate));
    for (int64_t i = 0; i < std::ssize(few); ++i)
      few[i] = (2 * i + 1) * frames / (2 * std::ssize(few));
    picture.SelectFrames(few);
    const double before = used();
    FF_RETURN_IF_ERROR(picture.Render().status());
    bytes += (used() - before) * static_cast<double>(frames) /
             static_cast<double>(std::max<size_t>(few.size(), 1));
  }
  return bytes;
}

std::string Gigabytes(double bytes) {
  const double count = bytes / 1e9;
  return count < 100 ? absl::StrFormat("%.3g GB", count) : absl::StrFormat("%.0f GB", count);
}

absl::StatusOr<std::shared_ptr<const Pipeline>> PipelineOf(LoaderConfig config,
                                                           internal::CacheUse use) {
  FF_ASSIGN_OR_RETURN(auto spec, internal::Resolve(internal::WithoutBatchKeys(config), use));
  return std::make_shared<Pipeline>(std::move(spec));
}

absl::Status Estimate(LoaderConfig config) {
  // The trial has a cache of its own, so that the real one neither counts nor changes.
  std::string trial = std::filesystem::temp_directory_path() / "framefeed-estimate-XXXXXX";
  if (mkdtemp(trial.data()) == nullptr) return internal::ErrorOfCall(errno, trial);
  const absl::Cleanup remove = [&] {
    std::error_code ignored;
    std::filesystem::remove_all(trial, ignored);
  };
  config.mutable_cache()->set_folder(trial);
  config.mutable_cache()->clear_size_gb();
  FF_ASSIGN_OR_RETURN(const auto pipeline,
                      PipelineOf(std::move(config), internal::CacheUse::kTrial));
  const int64_t rows = pipeline->table().size();
  const int64_t tried = std::min(rows, kRowsForEstimate);
  const auto of_tables = static_cast<double>(pipeline->spec().resources.cache->used_bytes());
  double bytes = 0;
  ProgressBar bar(tried, "samples");
  for (int64_t i = 0; i < tried; bar.Update(++i)) {
    const int64_t row = Random(i).Integer(i * rows / tried, (i + 1) * rows / tried - 1);
    const absl::StatusOr<double> own =
        internal::Guarded([&] { return BytesOfRow(*pipeline, row); });
    if (!own.ok() && !internal::CostsOnlyItsSample(own.status())) return own.status();
    bytes += own.value_or(0);
  }
  bar.Clear();
  if (pipeline->spec().resources.cache->is_full())
    return absl::FailedPreconditionError(trial + ": there is no room for a trial; set TMPDIR");
  std::cout << "The cache needs about "
            << Gigabytes(of_tables + bytes * static_cast<double>(rows) / static_cast<double>(tried))
            << ", judging by " << tried << " of " << rows << " samples\n";
  return absl::OkStatus();
}

absl::Status Fill(LoaderConfig config) {
  FF_ASSIGN_OR_RETURN(const auto pipeline,
                      PipelineOf(std::move(config), internal::CacheUse::kUsual));
  const internal::DiskCache& cache = *pipeline->spec().resources.cache;
  const int64_t rows = pipeline->table().size();
  const int64_t window = int64_t{64} * pipeline->spec().threads;
  const auto ring = std::make_shared<std::vector<absl::Status>>(window);
  internal::OrderedWorkers workers(pipeline->spec().threads, [=](int64_t row) {
    (*ring)[row % window] = internal::Guarded([&] { return FillRow(*pipeline, row); });
  });
  ProgressBar bar(rows, "samples");
  int64_t row = 0;
  int64_t bad = 0;
  for (; row < rows && !cache.is_full(); bar.Update(++row)) {
    workers.Allow(std::min(row + window, rows));
    FF_RETURN_IF_ERROR(workers.Await(row + 1));
    const absl::Status status = WithContext((*ring)[row % window], pipeline->NameOf(row));
    if (status.ok()) continue;
    if (!internal::CostsOnlyItsSample(status)) return status;
    bar.Clear();
    PrintError(WithContext(status, "bad sample"));
    ++bad;
  }
  bar.Clear();
  const std::string size = Gigabytes(static_cast<double>(cache.used_bytes()));
  if (cache.is_full()) {
    // The usual report would speak only of the samples so far.
    cache.coverage()->TakeReport(0, 1);
    return absl::FailedPreconditionError(absl::StrCat(cache.WhyFull(), " with ", size,
                                                      ", at sample ", row, " of ", rows,
                                                      "; --estimate tells the size for all"));
  }
  std::cout << absl::StrFormat("Cached %d samples in %.1f s. The cache holds %s\n", rows - bad,
                               bar.seconds(), size);
  return bad == 0 ? absl::OkStatus()
                  : DataLoss(bad, " of ", rows, " samples cannot be read in full");
}

}  // namespace

absl::Status Cache(const CacheArguments& arguments) {
  FF_ASSIGN_OR_RETURN(LoaderConfig config, ReadLoaderConfig(arguments.config));
  if (arguments.threads) config.set_threads(*arguments.threads);
  if (arguments.estimate) return WithContext(Estimate(std::move(config)), arguments.config);
  if (!config.has_cache())
    return InvalidArgument(arguments.config,
                           ": it has no cache; add `cache: {folder: FOLDER, size_gb: SIZE}`");
  return WithContext(Fill(std::move(config)), arguments.config);
}

}  // namespace framefeed::command
