#include "framefeed/pipeline/pipeline.h"

#include <algorithm>
#include <utility>

#include "framefeed/core/bad_sample.h"
#include "framefeed/core/data/add_field.h"
#include "framefeed/core/data/lists.h"
#include "framefeed/core/secrets.h"
#include "framefeed/datasets/user_steps.h"
#include "framefeed/kernels/gpu/gpu.h"
#include "framefeed/pipeline/meta_secrets.h"
#include "framefeed/transforms/base/finish_tracks.h"

namespace framefeed::internal {

namespace {

Tensor MatricesOf(const Picture& picture) {
  std::vector<float> numbers;
  for (int view = 0; view < picture.views(); ++view) {
    const auto& [xx, xy, x0, yx, yy, y0] = picture.matrix(view);
    for (const double number : {xx, xy, x0, yx, yy, y0})
      numbers.push_back(static_cast<float>(number));
  }
  return Tensor::Of(std::move(numbers),
                    picture.views() > 1 ? Shape{picture.views(), 2, 3} : Shape{2, 3});
}

// The dataset and the transforms get different draws.
Request ForDataset(Request request) {
  request.random = request.random.Derive(0);
  request.frames_random = request.frames_random.Derive(0);
  return request;
}

absl::Status NoteBucket(const Bucket& bucket, Fields& meta) {
  const std::pair<const char*, int64_t> sides[] = {{"bucket_height", bucket.size.height},
                                                   {"bucket_width", bucket.size.width},
                                                   {"bucket_frames", bucket.num_frames}};
  for (const auto& [key, length] : sides) {
    if (length > 0) FF_RETURN_IF_ERROR(AddField(meta, key, length, "Buckets"));
  }
  return absl::OkStatus();
}

absl::Status AddMatrices(Fields& fields) {
  for (const auto& [key, value] : fields) {
    if (const auto* picture = std::get_if<Picture>(&value))
      FF_RETURN_IF_ERROR(AddField(fields, key + "_matrix", MatricesOf(*picture), "`matrices`"));
  }
  return absl::OkStatus();
}

}  // namespace

Pipeline::Pipeline(std::shared_ptr<const Spec> spec)
    : spec_(std::move(spec)),
      pool_(spec_->idle_buffers),
      class_count_(spec_->batch_transforms.empty() ? 0 : std::ssize(table().classes())) {}

Pipeline::~Pipeline() {
  if (spec_->gpu != nullptr) spec_->gpu->ShrinkPools();
}

std::string Pipeline::NameOf(int64_t index) const {
  return PathWithoutSecrets(table().NameOf(index));
}

Request Pipeline::RequestFor(int64_t index, Random random, int64_t epoch) const {
  return {.index = index,
          .random = random,
          .context = {epoch, spec_->evaluation, spec_->order->BucketOf(index)}};
}

void Pipeline::WillMake(const Request& request) const {
  spec_->dataset->WillLoad(ForDataset(request));
}

absl::StatusOr<Sample> Pipeline::MakeSample(const Request& request) const try {
  absl::StatusOr<Sample> made = Guarded([&]() -> absl::StatusOr<Sample> {
    FF_ASSIGN_OR_RETURN(Sample sample, spec_->dataset->Load(ForDataset(request)));
    if (request.context.bucket)
      FF_RETURN_IF_ERROR(NoteBucket(*request.context.bucket, sample.meta));
    FF_RETURN_IF_ERROR(ApplySteps(*spec_->transform, request, sample, request.random.Derive(1)));
    if (const auto final_step = std::exchange(sample.final_step, nullptr))
      FF_RETURN_IF_ERROR(final_step(sample));
    FF_RETURN_IF_ERROR(FinishTracks(sample.fields));
    if (spec_->matrices) {
      FF_RETURN_IF_ERROR(AddMatrices(sample.fields));
      FF_RETURN_IF_ERROR(ListFieldsOfItems(sample));
    }
    FF_RETURN_IF_ERROR(AddField(sample.fields, "index", request.index, "the loader"));
    // This follows the transforms, since some of those open the files that meta names.
    RemoveSecrets(sample.meta, [&] { return table().NameOf(request.index); });
    return sample;
  });
  if (made.ok()) return made;
  return WithContext(made.status(), NameOf(SampleBlamedBy(made.status()).value_or(request.index)));
} catch (...) {
  return StatusOfException();
}

absl::Status Pipeline::Inspect(int64_t index, Findings& findings) const {
  Findings found;
  FF_RETURN_IF_ERROR(GuardedAndRepeated([&] {
    found.clear();
    return spec_->dataset->Inspect(index, found);
  }));
  for (Finding& finding : found) {
    finding.path = PathWithoutSecrets(finding.path);
    finding.message = WithoutSecrets(finding.message);
  }
  findings.insert(findings.end(), found.begin(), found.end());
  return absl::OkStatus();
}

absl::Status Pipeline::TransformBatch(Batch& batch, const StepPlan::Slot& first) const {
  const WorkScope transforming(Work::kTransforming);
  batch.context = first.request.context;
  batch.class_count = class_count_;
  for (size_t i = 0; i < spec_->batch_transforms.size() && batch.size() > 0; ++i) {
    const auto apply = [&] {
      return spec_->batch_transforms[i]->Apply(batch, first.batch_transforms.Derive(i));
    };
    FF_RETURN_IF_ERROR(WithContext(Guarded(apply), absl::StrCat("batch_transforms[", i, "]")));
  }
  return absl::OkStatus();
}

absl::StatusOr<Batch> Pipeline::Collate(std::vector<Sample> samples,
                                        const StepPlan::Slot& first) const {
  Batch batch = {.context = first.request.context};
  if (samples.empty()) return batch;
  const WorkScope transforming(Work::kTransforming);
  const auto collate = [&] { return spec_->collator->Collate(samples, first.batch_transforms); };
  FF_ASSIGN_OR_RETURN(Collated collated, WithContext(Guarded(collate), "collate"));
  int64_t bytes = 0;
  for (Sample& sample : samples) {
    for (const auto& [key, value] : sample.fields) bytes += TensorBytesIn(value);
    batch.meta.push_back(std::move(sample.meta));
  }
  // The samples' pixels exist while a batch is made, and its result may hide them.
  collated.bytes = std::max(collated.bytes, bytes);
  batch.collated = std::move(collated);
  return batch;
}

}  // namespace framefeed::internal
