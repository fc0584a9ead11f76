#include "framefeed/tools/command/preview/draw_config.h"

#include <algorithm>
#include <utility>
#include <vector>

#include "framefeed/loader/batch_builder.h"
#include "framefeed/loader/padding.h"
#include "framefeed/loader/schedule.h"
#include "framefeed/tools/command/preview/contact_sheet.h"
#include "framefeed/tools/command/preview/shown_frames.h"

namespace framefeed::command {

namespace {

using internal::Schedule;

struct Named {
  std::string name;
  Sample sample;
};

// Gives the samples' pictures the pixels that the batch transforms leave them.
absl::Status ShowBatchTransforms(const internal::EpochSetup& setup, Random random,
                                 std::vector<Named>& samples) {
  internal::Canvases canvases;
  for (Named& named : samples) internal::Cover(named.sample, canvases);
  internal::BatchBuilder builder(std::ssize(samples), setup.pool, {});
  for (int64_t row = 0; auto& [name, sample] : samples) {
    if (setup.config.pad()) FF_RETURN_IF_ERROR(internal::PadSample(canvases, sample));
    FF_ASSIGN_OR_RETURN(const auto jobs, WithContext(builder.Put(row++, name, sample), name));
    FF_RETURN_IF_ERROR(WithContext(internal::Render(jobs, {}), name));
  }
  FF_ASSIGN_OR_RETURN(Batch batch, builder.Finish());
  FF_RETURN_IF_ERROR(setup.TransformBatch(batch, random));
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
  Drawer(const internal::EpochSetup& setup, int wanted,
         const std::function<void(const absl::Status&)>& on_bad_sample)
      : setup_(setup),
        classes_(setup.dataset->table().classes()),
        wanted_(wanted),
        on_bad_sample_(on_bad_sample) {}

  bool is_done() const { return drawn_ >= wanted_; }

  absl::Status DrawBatch(const std::vector<Schedule::Slot>& slots) {
    const bool needs_all = !setup_.batch_transforms.empty();
    std::vector<Named> held;
    for (const Schedule::Slot& slot : slots) {
      if (is_done()) break;
      const std::string name = setup_.dataset->NameOf(slot.request.index);
      const absl::StatusOr<Sample> sample = setup_.dataset->Load(slot.request);
      // Drawing decodes, so it also shows whether the sample is sound.
      const auto tiles = sample.ok() ? TilesOf({name, *sample}) : sample.status();
      if (tiles.ok()) {
        needs_all ? held.push_back({name, *sample}) : Add(*tiles);
      } else if (setup_.config.on_error() == LoaderConfig::FAIL ||
                 !internal::CostsOnlyItsSample(tiles.status())) {
        return tiles.status();
      } else {
        on_bad_sample_(tiles.status());
      }
    }
    if (held.empty()) return absl::OkStatus();
    FF_RETURN_IF_ERROR(ShowBatchTransforms(setup_, Schedule::DrawsOfBatch(slots[0]), held));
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

  const internal::EpochSetup& setup_;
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
  FF_ASSIGN_OR_RETURN(const auto setup, internal::EpochSetup::Create(std::move(config)));
  FF_ASSIGN_OR_RETURN(const auto schedule, Schedule::From(setup, {}));
  Drawer drawer(*setup, samples, on_bad_sample);
  for (int64_t step = 0; step < schedule->steps() && !drawer.is_done(); ++step) {
    std::vector<std::vector<Schedule::Slot>> batches(schedule->BatchesOf(step));
    for (const Schedule::Slot& slot : schedule->SlotsOf(step)) batches[slot.batch].push_back(slot);
    for (const std::vector<Schedule::Slot>& slots : batches)
      FF_RETURN_IF_ERROR(drawer.DrawBatch(slots));
  }
  return drawer.Finish();
}

}  // namespace framefeed::command
