#include "framefeed/tools/command/check_config.h"

#include <algorithm>
#include <array>
#include <map>
#include <memory>
#include <vector>

#include "absl/strings/str_cat.h"
#include "framefeed/core/bad_sample.h"
#include "framefeed/core/status_marks.h"
#include "framefeed/core/threads/ordered_workers.h"
#include "framefeed/core/warnings.h"
#include "framefeed/datasets/inspection.h"
#include "framefeed/loader/thread_executor.h"
#include "framefeed/pipeline/batch_builder.h"
#include "framefeed/sampling/orders/epoch_draws.h"
#include "framefeed/tools/command/progress_bar.h"

namespace framefeed::command {

namespace {

using Kind = Finding::Kind;

struct Examined {
  Findings findings;
  std::string shapes;  // Of what a batch would stack. Empty if the sample cannot be made.
};

// Makes the sample as a loader would.
absl::StatusOr<std::string> ShapesOf(const internal::Pipeline& pipeline, int64_t index) {
  FF_ASSIGN_OR_RETURN(Sample sample,
                      pipeline.MakeSample(pipeline.RequestFor(
                          index, internal::EpochDraws(pipeline.spec().seed, 0).At(index))));
  internal::BatchBuilder builder(1, pipeline.pool(), {});
  FF_ASSIGN_OR_RETURN(const auto jobs, builder.Put(0, pipeline.NameOf(index), sample));
  FF_RETURN_IF_ERROR(internal::Render(jobs, {}));
  FF_ASSIGN_OR_RETURN(const Batch batch, builder.Finish());
  std::string shapes;
  for (const auto& [key, tensor] : batch.tensors) {
    if (tensor.shape().size() > 2)
      absl::StrAppend(&shapes, shapes.empty() ? "" : ", ", key, " ",
                      Describe(tensor.dtype(), tensor.Row(0).shape()));
  }
  return shapes;
}

absl::StatusOr<Examined> Examine(const internal::Pipeline& pipeline, int64_t index) {
  Examined examined;
  FF_RETURN_IF_ERROR(pipeline.Inspect(index, examined.findings));
  if (std::ranges::count(examined.findings, false, &Finding::warning) > 0) return examined;
  const absl::StatusOr<std::string> shapes = ShapesOf(pipeline, index);
  // Another sample's fault, as of a mosaic's partner, is reported when that one is examined.
  if (internal::SampleBlamedBy(shapes.status()).value_or(index) != index) return examined;
  if (HasMark(shapes.status(), internal::Mark::kTransformFailed)) {
    const std::string name = pipeline.NameOf(index);
    examined.findings.push_back({Kind::kRejected, name, internal::CauseOf(shapes.status(), name),
                                 "correct your own code, or leave the sample out"});
    return examined;
  }
  FF_RETURN_IF_ERROR(
      internal::NoteUnreadable(pipeline.NameOf(index), shapes.status(), examined.findings));
  examined.shapes = shapes.value_or("");
  if (absl::IsInvalidArgument(shapes.status()) || absl::IsOutOfRange(shapes.status())) {
    examined.findings.back().kind = Kind::kRejected;
    examined.findings.back().remedy =
        "change the config or the sample's row as the message says, or leave the sample out";
  }
  return examined;
}

// Samples that differ from the most common shapes cannot share a batch with those.
void NoteOddShapes(const Table& table, const std::map<std::string, std::vector<int64_t>>& by_shapes,
                   Findings& findings) {
  const auto usual =
      std::ranges::max_element(by_shapes, {}, [](const auto& item) { return item.second.size(); });
  for (const auto& [shapes, indices] : by_shapes) {
    if (shapes == usual->first) continue;
    for (const int64_t index : indices) {
      findings.push_back(
          {Kind::kSizeMismatch, table.NameOf(index),
           absl::StrCat("it gives ", shapes, ", but most samples give ", usual->first),
           "resize or crop to one size in the config's transforms, or set pad; if the frames or "
           "the fields differ, give every sample the same, or set collate"});
    }
  }
}

Findings FindingsOf(const std::vector<internal::Warning>& warnings, const std::string& config) {
  constexpr Kind kKinds[] = {Kind::kLeftOut, Kind::kGuessed, Kind::kUnused, Kind::kAmbiguous,
                             Kind::kBadAnnotation};
  Findings findings;
  for (const internal::Warning& warning : warnings) {
    findings.push_back({kKinds[static_cast<int>(warning.kind)],
                        warning.path.empty() ? config : warning.path, warning.message,
                        warning.remedy.empty() ? "correct this" : warning.remedy,
                        /*warning=*/!warning.is_error});
  }
  return findings;
}

// Only a whole batch shows whether the batch transforms or the collator work.
absl::Status TryFirstBatch(const std::shared_ptr<const internal::Pipeline>& pipeline,
                           const internal::Schedule& schedule, const std::string& name,
                           Findings& findings) {
  FF_ASSIGN_OR_RETURN(const internal::Position start, schedule.Locate({}));
  if (start.batches_left() == 0) return absl::OkStatus();
  const auto status = std::make_shared<absl::Status>();
  const auto executor = internal::StartThreadExecutor(
      pipeline, schedule,
      [status](int64_t, const internal::StepResult& made) { *status = made[0].batch.status(); });
  executor->Submit(start, /*meter=*/nullptr);
  FF_RETURN_IF_ERROR(executor->Await(1, [] { return 0; }));
  if (!status->ok())
    findings.push_back({Kind::kRejected, name, std::string(status->message()),
                        "change the config as the message says"});
  return absl::OkStatus();
}

std::vector<BucketCount> CountBuckets(const Arranger& order) {
  std::vector<BucketCount> counts;
  if (!order.BucketOf(0)) return counts;
  const Arrangement epoch = order.Arrange(Random(0), /*ranks=*/1);
  for (const Bucket& bucket : epoch.buckets) counts.push_back({bucket});
  for (const Arrangement::Step& step : epoch.steps) counts[step.bucket].samples += step.visits;
  return counts;
}

// Adds to `findings` from opening the dataset.
absl::StatusOr<CheckReport> Scan(const std::shared_ptr<const internal::Spec>& spec,
                                 const std::string& name, Findings findings) {
  const auto pipeline = std::make_shared<const internal::Pipeline>(spec);
  const int64_t total = spec->table().size();
  // Room for threads to run ahead of a slow file.
  const int64_t window = int64_t{64} * spec->threads;
  const auto ring = std::make_shared<std::vector<absl::StatusOr<Examined>>>(window);
  internal::OrderedWorkers workers(
      spec->threads, [=](int64_t index) { (*ring)[index % window] = Examine(*pipeline, index); });

  // Samples of different buckets never meet.
  std::map<std::array<int, 3>, std::map<std::string, std::vector<int64_t>>> by_bucket;
  const Arranger& order = *spec->order;
  const bool must_agree =
      (spec->config.batch_size() > 1 || order.BucketOf(0) || order.has_budget()) && !spec->pad &&
      !spec->collator;
  ProgressBar bar(total, "samples");
  for (int64_t index = 0; index < total; bar.Update(++index)) {
    workers.Allow(std::min(index + window, total));
    FF_RETURN_IF_ERROR(workers.Await(index + 1));
    FF_ASSIGN_OR_RETURN(const Examined examined, std::move((*ring)[index % window]));
    findings.insert(findings.end(), examined.findings.begin(), examined.findings.end());
    const auto [size, frames] = order.BucketOf(index).value_or(Bucket());
    if (must_agree && !examined.shapes.empty())
      by_bucket[{size.height, size.width, frames}][examined.shapes].push_back(index);
  }
  bar.Clear();
  for (const auto& [bucket, by_shapes] : by_bucket)
    NoteOddShapes(spec->table(), by_shapes, findings);
  const bool all_load = std::ranges::all_of(findings, &Finding::warning);
  if (all_load && (!spec->batch_transforms.empty() || spec->collator))
    FF_RETURN_IF_ERROR(TryFirstBatch(pipeline, internal::Schedule(spec), name, findings));
  return CheckReport(total, std::move(findings), CountBuckets(order));
}

}  // namespace

absl::StatusOr<CheckReport> CheckConfig(LoaderConfig config, const std::string& name) {
  internal::MoveToCpu(config);
  // The files themselves are to be examined.
  config.clear_cache();
  const internal::WarningCollector opening(internal::WarningCollector::Takes::kWarningsAndErrors);
  const auto spec = internal::Resolve(std::move(config));
  if (spec.ok()) return Scan(*spec, name, FindingsOf(opening.warnings(), name));
  const auto file = DetailOf(spec.status(), internal::Mark::kBadAnnotations);
  Findings findings = FindingsOf(opening.warnings(), name);
  if (!file) {
    if (!BlamesTheFile(spec.status()) || std::ranges::all_of(findings, &Finding::warning))
      return WithContext(spec.status(), name);
    // The errors so far may be why the dataset does not open, as when every row is refused.
    findings.push_back({Kind::kRejected, name, std::string(spec.status().message()),
                        "correct this and the other errors, and check again"});
    return CheckReport(0, std::move(findings));
  }
  // The finding names the file, so its message starts after the config's key and that name.
  const std::string_view message = spec.status().message();
  const std::string context = absl::StrCat(": ", internal::Printable(*file), ": ");
  const size_t at = message.find(context);
  const std::string cause(at == message.npos ? message : message.substr(at + context.size()));
  findings.push_back({Kind::kBadAnnotation, *file, cause,
                      "correct this and check again; no sample can be read until then"});
  return CheckReport(0, std::move(findings));
}

}  // namespace framefeed::command
