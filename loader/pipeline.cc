#include "framefeed/loader/pipeline.h"

#include <utility>

#include "framefeed/core/config/registry.h"
#include "framefeed/core/data/add_field.h"
#include "framefeed/core/secrets.h"
#include "framefeed/datasets/user_steps.h"
#include "framefeed/loader/bound_order.h"
#include "framefeed/loader/meta_secrets.h"
#include "framefeed/transforms/sequence.h"
#include "framefeed/transforms/view_count.h"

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

absl::Status AddMatrices(Fields& fields) {
  for (const auto& [key, value] : fields) {
    if (const auto* picture = std::get_if<Picture>(&value))
      FF_RETURN_IF_ERROR(AddField(fields, key + "_matrix", MatricesOf(*picture), "`matrices`"));
  }
  return absl::OkStatus();
}

// The dataset and the transforms get different draws.
Request ForDataset(Request request) {
  request.random = request.random.Derive(0);
  request.frames_random = request.frames_random.Derive(0);
  return request;
}

void NoteBucket(const Bucket& bucket, Fields& meta) {
  meta["bucket_height"] = int64_t{bucket.size.height};
  meta["bucket_width"] = int64_t{bucket.size.width};
  if (bucket.num_frames > 0) meta["bucket_frames"] = int64_t{bucket.num_frames};
}

}  // namespace

absl::StatusOr<std::shared_ptr<const Pipeline>> Pipeline::Create(const LoaderConfig& config) {
  FF_RETURN_IF_ERROR(CheckViewCount(config));
  auto pipeline = std::make_shared<Pipeline>();
  FF_ASSIGN_OR_RETURN(pipeline->transform_, SequenceOf(config.transforms()));
  FF_ASSIGN_OR_RETURN(pipeline->source_, Registry<Dataset>::Create(config.dataset()));
  if (pipeline->size() < 1) return InvalidArgument("the dataset is empty");
  FF_ASSIGN_OR_RETURN(pipeline->order_, BindOrder(config, pipeline->source_));
  pipeline->adds_matrices_ = config.matrices();
  pipeline->evaluation_ = config.evaluation();
  return pipeline;
}

void Pipeline::WillLoad(const Request& request) const { source_->WillLoad(ForDataset(request)); }

absl::StatusOr<Sample> Pipeline::Load(const Request& request) const try {
  absl::StatusOr<Sample> sample = Guarded([&]() -> absl::StatusOr<Sample> {
    FF_ASSIGN_OR_RETURN(Sample loaded, source_->Load(ForDataset(request)));
    if (request.context.bucket) NoteBucket(*request.context.bucket, loaded.meta);
    FF_RETURN_IF_ERROR(ApplySteps(*transform_, request.context, loaded, request.random.Derive(1)));
    if (const auto final_step = std::exchange(loaded.final_step, nullptr))
      FF_RETURN_IF_ERROR(final_step(loaded));
    if (adds_matrices_) FF_RETURN_IF_ERROR(AddMatrices(loaded.fields));
    FF_RETURN_IF_ERROR(AddField(loaded.fields, "index", request.index, "the loader"));
    return loaded;
  });
  if (!sample.ok())
    return WithContext(sample.status(),
                       NameOf(SampleBlamedBy(sample.status()).value_or(request.index)));
  // This follows the transforms, since some of those open the files that meta names.
  RemoveSecrets(sample->meta, [&] { return table().NameOf(request.index); });
  return sample;
} catch (...) {
  return StatusOfException();
}

std::string Pipeline::NameOf(int64_t index) const {
  return PathWithoutSecrets(table().NameOf(index));
}

absl::Status Pipeline::Inspect(int64_t index, Findings& findings) const {
  Findings found;
  FF_RETURN_IF_ERROR(GuardedAndRepeated([&] {
    found.clear();
    return source_->Inspect(index, found);
  }));
  for (Finding& finding : found) {
    finding.path = PathWithoutSecrets(finding.path);
    finding.message = WithoutSecrets(finding.message);
  }
  findings.insert(findings.end(), found.begin(), found.end());
  return absl::OkStatus();
}

}  // namespace framefeed::internal
