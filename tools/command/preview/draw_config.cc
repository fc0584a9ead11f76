#include "framefeed/tools/command/preview/draw_config.h"

#include <algorithm>
#include <utility>
#include <vector>

#include "framefeed/core/bad_sample.h"
#include "framefeed/pipeline/batch_builder.h"
#include "framefeed/pipeline/padding.h"
#include "framefeed/pipeline/pipeline.h"
#include "framefeed/pipeline/schedule.h"
#include "framefeed/tools/command/preview/contact_sheet.h"
#include "framefeed/tools/command/preview/shown_frames.h"

namespace framefeed::command {

namespace {

using internal::Pipeline;
using Slot = internal::StepPlan::Slot;

struct Named {
  std::string name;
  Sample sample;
};

// Gives the samples' pictures the pixels that the batch transforms leave them.
absl::Status ShowBatchTransforms(const Pipeline& pipeline, const Slot& first,
                                 std::vector<Named>& samples) {
  internal::Canvases canvases;
  for (Named& named : samples) internal::Cover(named.sample, canvases);
  internal::BatchBuilder builder(std::ssize(samples), pipeline.pool(), {});
  for (int64_t row = 0; auto& [name, sample] : samples) {
    if (pipeline.spec().pad) FF_RETURN_IF_ERROR(internal::PadSample(canvases, sample));
    FF_ASSIGN_OR_RETURN(const auto jobs, WithContext(builder.Put(row++, name, sample), name));
    FF_RETURN_IF_ERROR(WithContext(internal::Render(jobs, {}), name));
  }
  FF_ASSIGN_OR_RETURN(Batch batch, builder.Finish());
  FF_RETURN_IF_ERROR(pipeline.TransformBatch(batch, first));
  for (const auto& [key, tensor] : batch.tensors) {
    const bool has_rows = !tensor.shape().empty() && tensor.shape()[0] == std::ssize(samples);
    for (int64_t row = 0; has_rows && row < std::ssize(samples); ++row) {
      const auto field = samples[row].sample.fields.find(key);
      auto* const picture = field == samples[row].sample.fields.end()
                                ? nullptr
                                : std::get_if<Picture>(&field->second);
      if (picture != nullptr) *picture = WithPixels(*picture, tensor.Row(row)).value_or(*picture);
    }
  }
  return absl::OkStatus();
}

class Drawer {
 public:
  Drawer(const Pipeline& pipeline, int wanted,
         const std::function<void(const absl::Status&)>& on_bad_sample)
      : pipeline_(pipeline),
        classes_(pipeline.table().classes()),
        wanted_(wanted),
        on_bad_sample_(on_bad_sample) {}

  bool is_done() const { return drawn_ >= wanted_; }

  absl::Status DrawBatch(const std::vector<Slot>& slots) {
    const bool needs_all = !pipeline_.spec().batch_transforms.empty();
    std::vector<Named> held;
    for (const Slot& slot : slots) {
      if (is_done()) break;
      const std::string name = pipeline_.NameOf(slot.request.index);
      const absl::StatusOr<Sample> sample = pipeline_.MakeSample(slot.request);
      // Drawing decodes, so it also shows whether the sample is sound.
      const auto tiles = sample.ok() ? TilesOf({name, *sample}) : sample.status();
      if (tiles.ok()) {
        needs_all ? held.push_back({name, *sample}) : Add(*tiles);
      } else if (pipeline_.spec().on_error == LoaderConfig::FAIL ||
                 !internal::CostsOnlyItsSample(tiles.status())) {
        return tiles.status();
      } else {
        on_bad_sample_(tiles.status());
      }
    }
    if (held.empty()) return absl::OkStatus();
    FF_RETURN_IF_ERROR(ShowBatchTransforms(pipeline_, slots[0], held));
    for (size_t i = 0; i < held.size() && !is_done(); ++i) {
      FF_ASSIGN_OR_RETURN(const std::vector<Tensor> tiles, TilesOf(held[i]));
      Add(tiles);
    }
    return absl::OkStatus();
  }

  absl::StatusOr<Drawing> Finish() const {
    if (tiles_.empty()) return InvalidArgument("it gives no picture to show");
    FF_ASSIGN_OR_RETURN(Tensor sheet, ArrangeTiles(tiles_));
    return Drawing{std::move(sheet), drawn_};
  }

 private:
  absl::StatusOr<std::vector<Tensor>> TilesOf(const Named& named) const {
    return WithContext(DrawSample(named.sample, named.name, classes_), named.name);
  }

  void Add(const std::vector<Tensor>& tiles) {
    tiles_.insert(tiles_.end(), tiles.begin(), tiles.end());
    ++drawn_;
  }

  const Pipeline& pipeline_;
  std::vector<std::string> classes_;
  int wanted_;
  const std::function<void(const absl::Status&)>& on_bad_sample_;
  std::vector<Tensor> tiles_;
  int drawn_ = 0;
};

}  // namespace

absl::StatusOr<Drawing> DrawConfig(LoaderConfig config, int samples,
                                   const std::function<void(const absl::Status&)>& on_bad_sample) {
  internal::MoveToCpu(config);
  FF_ASSIGN_OR_RETURN(const auto spec, internal::Resolve(std::move(config)));
  const Pipeline pipeline(spec);
  const internal::Schedule schedule(spec);
  Drawer drawer(pipeline, samples, on_bad_sample);
  FF_ASSIGN_OR_RETURN(internal::Position position, schedule.Locate({}));
  for (; position.batches_left() > 0 && !drawer.is_done(); position = schedule.After(position)) {
    const internal::StepPlan plan = schedule.PlanOf(position);
    std::vector<std::vector<Slot>> batches(plan.batches);
    for (const Slot& slot : plan.slots) batches[slot.batch].push_back(slot);
    for (const std::vector<Slot>& slots : batches) FF_RETURN_IF_ERROR(drawer.DrawBatch(slots));
  }
  return drawer.Finish();
}

}  // namespace framefeed::command
