#include <algorithm>
#include <iterator>
#include <numeric>
#include <utility>
#include <vector>

#include "framefeed/core/config/registry.h"
#include "framefeed/core/warnings.h"
#include "framefeed/datasets/catalog.h"
#include "framefeed/datasets/mix/class_merger.h"
#include "framefeed/datasets/mix/mix.pb.h"
#include "framefeed/datasets/user_steps.h"
#include "framefeed/transforms/sequence.h"

namespace framefeed {

namespace {

using internal::Catalog;
using internal::ClassMerger;

// Apart from the streams that datasets derive.
constexpr uint64_t kPartTransforms = 1 << 17;

class Mix final : public Dataset, public Catalog {
 public:
  static Registry<Dataset>::Result Create(const MixOptions& options) {
    const int64_t weighted = std::ranges::count_if(options.parts(), &MixOptions::Part::has_weight);
    if (weighted > 0 && weighted < options.parts_size())
      return InvalidArgument("give every part a weight, or none");
    auto mix = std::make_shared<Mix>();
    mix->has_weights_ = weighted > 0;
    for (const MixOptions::Part& part : options.parts())
      FF_RETURN_IF_ERROR(
          WithContext(mix->Add(part), absl::StrCat("parts[", mix->parts_.size(), "]")));
    FF_RETURN_IF_ERROR(mix->CheckBareLabels());
    return mix;
  }

  int64_t size() const override { return starts_.back(); }
  std::vector<std::string> classes() const override { return classes_.names(); }

  std::string NameOf(int64_t index) const override {
    const auto [part, own] = Find(index);
    return parts_[part].dataset->NameOf(own);
  }

  bool wants_padding() const override {
    return std::ranges::any_of(parts_,
                               [](const Part& part) { return part.dataset->wants_padding(); });
  }

  bool names_its_files() const override {
    return std::ranges::all_of(parts_,
                               [](const Part& part) { return part.catalog().names_its_files(); });
  }

  std::vector<std::string> category_ids() const override {
    const std::vector<std::string> ids = parts_[0].dataset->category_ids();
    const auto agrees = [&](const Part& part) {
      return part.dataset->category_ids() == ids && part.labels == parts_[0].labels;
    };
    return std::ranges::all_of(parts_, agrees) ? ids : std::vector<std::string>();
  }

  std::vector<uint8_t> aspect_groups() const override {
    std::vector<uint8_t> groups;
    for (const Part& part : parts_)
      std::ranges::copy(part.dataset->aspect_groups(), std::back_inserter(groups));
    if (std::ssize(groups) != size()) groups.clear();
    return groups;
  }

  absl::StatusOr<std::vector<int64_t>> Labels() const override {
    std::vector<int64_t> all;
    for (const Part& part : parts_) {
      FF_ASSIGN_OR_RETURN(std::vector<int64_t> labels, part.catalog().Labels());
      labels.resize(part.dataset->size(), -1);
      for (const int64_t label : labels) all.push_back(ClassMerger::Renumbered(part.labels, label));
    }
    return all;
  }

  std::vector<double> Weights() const override {
    std::vector<double> all;
    bool any = has_weights_;
    for (const Part& part : parts_) {
      std::vector<double> own = part.catalog().Weights();
      any = any || !own.empty();
      own.resize(part.dataset->size(), 1);
      const double share = has_weights_ ? part.weight : static_cast<double>(own.size());
      const double total = std::reduce(own.begin(), own.end());
      for (const double weight : own) all.push_back(total > 0 ? share * weight / total : 0);
    }
    return any ? all : std::vector<double>();
  }

  absl::StatusOr<std::vector<double>> NumbersIn(const std::string& column) const override {
    std::vector<double> all;
    for (const Part& part : parts_) {
      FF_ASSIGN_OR_RETURN(const std::vector<double> own, part.catalog().NumbersIn(column));
      all.insert(all.end(), own.begin(), own.end());
    }
    return all;
  }

  absl::StatusOr<std::optional<SampleShape>> KnownShapeOf(int64_t index) const override {
    const auto [part, own] = Find(index);
    return internal::ShapeOf(*parts_[part].dataset, own);
  }

  bool Expect(int64_t index) const override {
    const auto [part, own] = Find(index);
    return parts_[part].catalog().Expect(own);
  }

  absl::StatusOr<Sample> Get(int64_t index, Random random) const override {
    return Fulfil({.index = index, .random = random}, [](Sample&) { return absl::OkStatus(); });
  }

  absl::StatusOr<Sample> Fulfil(const Request& request, const Steps& steps) const override {
    const Place place = Find(request.index);
    const Part& part = parts_[place.part];
    Request own = request;
    own.index = place.index;
    FF_ASSIGN_OR_RETURN(Sample sample, part.dataset->Fulfil(own, [&](Sample& loaded) {
      classes_.Renumber(part.labels, loaded);
      FF_RETURN_IF_ERROR(internal::ApplySteps(*part.steps, loaded,
                                              request.random.Derive(kPartTransforms + depth_)));
      loaded.fields["part"] = place.part;
      return steps(loaded);
    }));
    sample.fields.try_emplace("part", place.part);
    return sample;
  }

  absl::Status Inspect(int64_t index, Findings& findings) const override {
    const auto [part, own] = Find(index);
    return parts_[part].dataset->Inspect(own, findings);
  }

 private:
  struct Part {
    const Catalog& catalog() const { return Catalog::Of(*dataset); }

    std::shared_ptr<const Dataset> dataset;
    std::shared_ptr<const Transform> steps;
    double weight = 0;
    ClassMerger::Labels labels;
  };

  struct Place {
    int64_t part;
    int64_t index;  // Within the part.
  };

  absl::Status Add(const MixOptions::Part& options) {
    Part part = {.weight = options.weight()};
    FF_ASSIGN_OR_RETURN(part.steps, internal::SequenceOf(options.transforms()));
    FF_ASSIGN_OR_RETURN(part.dataset, Registry<Dataset>::Create(options.dataset()));
    if (part.dataset->size() < 1) return InvalidArgument("the dataset is empty");
    if (const auto* inner = dynamic_cast<const Mix*>(part.dataset.get()))
      depth_ = std::max(depth_, inner->depth_ + 1);
    part.labels = classes_.Add(part.dataset->classes());
    starts_.push_back(starts_.back() + part.dataset->size());
    parts_.push_back(std::move(part));
    return absl::OkStatus();
  }

  // Beside classes with names, a label that is only a number would pass for one of those.
  absl::Status CheckBareLabels() const {
    if (classes_.names().empty()) return absl::OkStatus();
    for (size_t i = 0; i < parts_.size(); ++i) {
      if (!parts_[i].labels.empty()) continue;
      FF_ASSIGN_OR_RETURN(const std::vector<int64_t> labels, parts_[i].catalog().Labels());
      if (labels.empty() || std::ranges::max(labels) < 0) continue;
      FF_RETURN_IF_ERROR(internal::RefuseToGuess(
          "",
          absl::StrCat("the labels of parts[", i, "] are numbers, and another part's have names, ",
                       "so its 0 may or may not mean '", classes_.names()[0], "'"),
          "give that part `classes`"));
    }
    return absl::OkStatus();
  }

  Place Find(int64_t index) const {
    const int64_t part = std::ranges::upper_bound(starts_, index) - starts_.begin() - 1;
    return {part, index - starts_[part]};
  }

  std::vector<Part> parts_;
  std::vector<int64_t> starts_ = {0};  // Each part's first sample, and then the number of all.
  ClassMerger classes_;
  bool has_weights_ = false;
  uint64_t depth_ = 0;  // Of the mixes inside it, whose transforms have other draws.
};

FRAMEFEED_REGISTER(Dataset, "Mix", Mix, MixOptions);

}  // namespace

}  // namespace framefeed
