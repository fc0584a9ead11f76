#include <algorithm>
#include <memory>
#include <numeric>
#include <set>
#include <string_view>
#include <utility>
#include <vector>

#include "framefeed/core/config/registry.h"
#include "framefeed/transforms/base/annotation_axes.h"
#include "framefeed/transforms/base/missing_key.h"
#include "framefeed/transforms/base/scenes.h"
#include "framefeed/transforms/base/sequence.h"
#include "framefeed/transforms/keep_objects.pb.h"

namespace framefeed {
namespace {

// The labels in the pixels of one mask, each as its bytes, so that they may be of any type. The
// background's 0 is left out.
std::set<std::string> LabelsIn(std::string_view pixels, size_t label_bytes) {
  std::set<std::string> labels;
  while (!pixels.empty()) {
    labels.emplace(pixels.substr(0, label_bytes));
    // A run of one label ends where a pixel differs from the next.
    const size_t equal =
        std::ranges::mismatch(pixels, pixels.substr(label_bytes)).in1 - pixels.begin();
    pixels.remove_prefix((equal / label_bytes + 1) * label_bytes);
  }
  labels.erase(std::string(label_bytes, '\0'));
  return labels;
}

// For each view and each of its masks in the first frame, the labels that it shows.
using Shown = std::vector<std::set<std::string>>;

absl::StatusOr<Shown> ShownAtFirst(const Sample& sample, const std::string& key) {
  const auto field = sample.fields.find(key);
  if (field == sample.fields.end()) return internal::MissingKey("the sample", key);
  const auto* const masks = std::get_if<Masks>(&field->second);
  if (masks == nullptr) return InvalidArgument("'", key, "' holds no masks; set masks_key");
  FF_ASSIGN_OR_RETURN(const internal::Extents extents, internal::ExtentsOf(field->second));
  if (extents.objects == 0) return Shown();
  Picture first = masks->pixels;
  if (extents.frames > 1) {
    std::vector<int64_t> positions(extents.objects);
    std::iota(positions.begin(), positions.end(), 0);
    first.SelectFrames(positions);
  }
  FF_ASSIGN_OR_RETURN(const Tensor pixels, first.Render());
  const size_t label_bytes = ElementSize(pixels.dtype());
  const size_t mask_bytes = label_bytes * first.size().height * first.size().width;
  const std::string_view all(reinterpret_cast<const char*>(pixels.data()), pixels.bytes());
  Shown shown;
  for (size_t start = 0; start < all.size(); start += mask_bytes)
    shown.push_back(LabelsIn(all.substr(start, mask_bytes), label_bytes));
  return shown;
}

// Padding may add a label, such as the one to ignore, which makes up for no object.
bool ShowsAll(const Shown& after, const Shown& before) {
  return std::ranges::equal(after, before, [](const auto& labels, const auto& earlier) {
    return std::ranges::includes(labels, earlier);
  });
}

class KeepObjects final : public Transform {
 public:
  static Registry<Transform>::Result Create(const KeepObjectsOptions& options,
                                            const Resources& resources) {
    FF_ASSIGN_OR_RETURN(auto steps, internal::SequenceOf(options.transforms(), resources));
    return std::make_shared<KeepObjects>(std::move(steps), options);
  }

  KeepObjects(std::shared_ptr<const Transform> steps, const KeepObjectsOptions& options)
      : steps_(std::move(steps)), tries_(options.tries()), key_(options.masks_key()) {}

  absl::Status Apply(Sample& sample, Random random) const override {
    if (internal::HasNoPicture(sample)) return steps_->Apply(sample, random);
    FF_ASSIGN_OR_RETURN(const Shown before, ShownAtFirst(sample, key_));
    for (int attempt = 0; attempt < tries_; ++attempt) {
      Sample trial = sample;
      FF_RETURN_IF_ERROR(steps_->Apply(trial, random.Derive(attempt)));
      FF_ASSIGN_OR_RETURN(const Shown after, ShownAtFirst(trial, key_));
      if (after.size() > before.size())
        return InvalidArgument("its transforms make more views or masks; put those after it");
      if (!ShowsAll(after, before)) continue;
      sample = std::move(trial);
      break;
    }
    return absl::OkStatus();
  }

 private:
  std::shared_ptr<const Transform> steps_;
  int tries_;
  std::string key_;
};

FRAMEFEED_REGISTER(Transform, "KeepObjects", KeepObjects, KeepObjectsOptions);

}  // namespace
}  // namespace framefeed
