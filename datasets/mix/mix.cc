#include <algorithm>
#include <optional>
#include <utility>
#include <vector>

#include "framefeed/core/config/option_rules.h"
#include "framefeed/core/config/registry.h"
#include "framefeed/core/data/add_field.h"
#include "framefeed/datasets/dataset.h"
#include "framefeed/datasets/mix/joined_table.h"
#include "framefeed/datasets/mix/mix.pb.h"
#include "framefeed/datasets/user_steps.h"
#include "framefeed/transforms/base/sequence.h"

namespace framefeed {

namespace {

// Apart from the streams that datasets derive.
constexpr uint64_t kPartTransforms = 1 << 17;

class Mix final : public Dataset {
 public:
  static Registry<Dataset>::Result Create(const MixOptions& options, const Resources& resources) {
    const int64_t weighted = std::ranges::count_if(options.parts(), &MixOptions::Part::has_weight);
    if (weighted > 0 && weighted < options.parts_size())
      return InvalidArgument("give every part a weight, or none");
    auto mix = std::make_shared<Mix>();
    for (const MixOptions::Part& part : options.parts())
      FF_RETURN_IF_ERROR(
          WithContext(mix->Add(part, resources), absl::StrCat("parts[", mix->parts_.size(), "]")));
    FF_RETURN_IF_ERROR(mix->table_.CheckBareLabels());
    FF_ASSIGN_OR_RETURN(mix->nesting_, internal::NestingOf(options));
    return mix;
  }

  const Table& table() const override { return table_; }

  absl::StatusOr<Sample> Load(const Request& request) const override {
    const auto [part, own] = Forward(request);
    absl::StatusOr<Sample> sample = parts_[part].dataset->Load(own);
    FF_RETURN_IF_ERROR(sample.status());
    FF_RETURN_IF_ERROR(table_.Renumber(part, *sample));
    FF_RETURN_IF_ERROR(internal::ApplySteps(*parts_[part].steps, request, *sample,
                                            request.random.Derive(kPartTransforms + nesting_)));
    FF_RETURN_IF_ERROR(internal::AddGeneratedField(*sample, "part", part, "Mix"));
    // A batch has the field even if a transform keeps only others.
    sample->final_step = [part = part, inner = std::move(sample->final_step)](Sample& transformed) {
      transformed.fields.try_emplace("part", part);
      return inner ? inner(transformed) : absl::OkStatus();
    };
    return sample;
  }

  void WillLoad(const Request& request) const override {
    const auto [part, own] = Forward(request);
    parts_[part].dataset->WillLoad(own);
  }

  absl::StatusOr<Sample> LoadEveryFrame(const Request& request) const override {
    const auto [part, own] = Forward(request);
    return parts_[part].dataset->LoadEveryFrame(own);
  }

  absl::Status Inspect(int64_t index, Findings& findings) const override {
    const auto [part, own] = table_.Find(index);
    return parts_[part].dataset->Inspect(own, findings);
  }

 private:
  struct Part {
    std::shared_ptr<const Dataset> dataset;
    std::shared_ptr<const Transform> steps;
  };

  absl::Status Add(const MixOptions::Part& options, const Resources& resources) {
    Part part;
    FF_ASSIGN_OR_RETURN(part.steps, internal::SequenceOf(options.transforms(), resources));
    FF_ASSIGN_OR_RETURN(part.dataset, Registry<Dataset>::Create(options.dataset(), resources));
    if (part.dataset->table().size() < 1) return InvalidArgument("the dataset is empty");
    table_.Add(part.dataset->table(),
               options.has_weight() ? std::optional(options.weight()) : std::nullopt);
    parts_.push_back(std::move(part));
    return absl::OkStatus();
  }

  // The number of the request's part, and the request as that part counts its samples.
  std::pair<int64_t, Request> Forward(Request request) const {
    const auto [part, own] = table_.Find(request.index);
    request.first_row += request.index - own;
    request.index = own;
    return {part, request};
  }

  std::vector<Part> parts_;
  internal::JoinedTable table_;
  int nesting_ = 0;
};

FRAMEFEED_REGISTER(Dataset, "Mix", Mix, MixOptions);

}  // namespace

}  // namespace framefeed
