#include "framefeed/loader/pipeline.h"

#include <utility>

#include "framefeed/core/config/option_rules.h"
#include "framefeed/core/config/registry.h"
#include "framefeed/core/config/unused_options.h"
#include "framefeed/core/machine_faults.h"
#include "framefeed/core/status_marks.h"
#include "framefeed/core/threads/work_meter.h"
#include "framefeed/transforms/compose.pb.h"
#include "framefeed/transforms/transform.h"

namespace framefeed::internal {
namespace {

class Pipeline final : public Dataset {
 public:
  Pipeline(std::shared_ptr<const Dataset> dataset, std::shared_ptr<const Transform> transform)
      : dataset_(std::move(dataset)), transform_(std::move(transform)) {}

  int64_t size() const override { return dataset_->size(); }
  std::string NameOf(int64_t index) const override { return dataset_->NameOf(index); }
  std::vector<std::string> classes() const override { return dataset_->classes(); }
  std::vector<std::string> category_ids() const override { return dataset_->category_ids(); }
  std::vector<uint8_t> aspect_groups() const override { return dataset_->aspect_groups(); }
  bool wants_padding() const override { return dataset_->wants_padding(); }

  absl::Status Inspect(int64_t index, Findings& findings) const override {
    Findings found;
    FF_RETURN_IF_ERROR(GuardedAndRepeated([&] {
      found.clear();
      return dataset_->Inspect(index, found);
    }));
    findings.insert(findings.end(), found.begin(), found.end());
    return absl::OkStatus();
  }

  absl::StatusOr<Sample> Get(int64_t index, Random random) const override try {
    FF_ASSIGN_OR_RETURN(Sample sample,
                        WithContext(Guarded([&] { return dataset_->Get(index, random.Derive(0)); }),
                                    NameOf(index)));
    const WorkScope transforming(Work::kTransforming);
    FF_RETURN_IF_ERROR(WithContext(ApplyTransforms(sample, random.Derive(1)), NameOf(index)));
    FF_RETURN_IF_ERROR(WithContext(dataset_->FinishSample(sample), NameOf(index)));
    sample.fields["index"] = index;
    return sample;
  } catch (...) {
    return StatusOfException();
  }

 private:
  absl::Status ApplyTransforms(Sample& sample, Random random) const {
    const absl::Status status = Guarded([&] { return transform_->Apply(sample, random); });
    // framefeed's own transforms give none of these codes.
    const bool from_user =
        absl::IsUnknown(status) || absl::IsInternal(status) || absl::IsUnimplemented(status);
    return from_user ? Marked(status, Mark::kTransformFailed) : status;
  }

  std::shared_ptr<const Dataset> dataset_;
  std::shared_ptr<const Transform> transform_;
};

}  // namespace

bool CostsOnlyItsSample(const absl::Status& status) {
  return BlamesTheFile(status) || HasMark(status, Mark::kTransformFailed);
}

absl::StatusOr<std::shared_ptr<const Dataset>> MakePipeline(LoaderConfig& config) {
  FF_RETURN_IF_ERROR(ApplyRules(config));
  WarnOfUnusedOptions("", config);
  ComposeOptions steps;
  *steps.mutable_transforms() = config.transforms();
  FF_ASSIGN_OR_RETURN(auto transform, Registry<Transform>::Create(steps));
  FF_ASSIGN_OR_RETURN(auto dataset, Registry<Dataset>::Create(config.dataset()));
  if (dataset->size() < 1) return InvalidArgument("the dataset is empty");
  return std::make_shared<Pipeline>(std::move(dataset), std::move(transform));
}

}  // namespace framefeed::internal
