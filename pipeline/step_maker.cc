// Pipeline::MakeStep.

#include <algorithm>
#include <atomic>
#include <deque>
#include <map>
#include <utility>

#include "framefeed/core/bad_sample.h"
#include "framefeed/core/machine_faults.h"
#include "framefeed/pipeline/batch_builder.h"
#include "framefeed/pipeline/padding.h"
#include "framefeed/pipeline/pipeline.h"
#include "framefeed/pipeline/real_rows.h"
#include "framefeed/pipeline/sharing.h"
#include "framefeed/render/shared_frames.h"

namespace framefeed::internal {

namespace {

constexpr int kReplacementsTried = 32;
// A loaded sample may keep its file open until it is rendered.
constexpr int kMostVisitsHeld = 32;

// Makes one step. Visits that could share a decode form a cluster, and so does a whole step that is
// padded. Once all of a cluster's samples are loaded, those that do share frames are rendered
// together. An item belongs to one task at a time, and the atomic counters hand it on, so nothing
// here needs a lock.
class StepMaker : public std::enable_shared_from_this<StepMaker> {
 public:
  StepMaker(const Pipeline& pipeline, StepPlan plan, std::shared_ptr<TaskGroup> tasks,
            bool is_second_try)
      : tasks_(std::move(tasks)),
        pipeline_(pipeline),
        spec_(pipeline.spec()),
        plan_(std::move(plan)),
        is_second_try_(is_second_try),
        gpu_{.gpu = spec_.gpu, .defers_jpegs = !is_second_try, .for_batch = true},
        results_(plan_.batches),
        canvases_(plan_.batches) {
    for (const StepPlan::Slot& slot : plan_.slots) {
      if (slot.visit == std::ssize(visits_)) visits_.emplace_back();
      visits_.back().items.push_back(
          &items_.emplace_back(slot, pipeline.NameOf(slot.request.index)));
      results_[slot.batch].slots.emplace_back();
    }
    for (const BatchResult& result : results_) {
      builders_.emplace_back(std::max<int64_t>(std::ssize(result.slots), plan_.full_rows),
                             pipeline.pool(),
                             BatchBuilder::Options{spec_.pad, spec_.gpu, spec_.float_type,
                                                   /*stacks=*/!spec_.collator});
    }
    unfinished_ = std::ssize(items_);
    FormClusters();
  }

  void Start() {
    if (items_.empty()) return Finish();
    Spawn(std::ssize(visits_), [this](int64_t number) { Load(visits_[number]); });
  }

 private:
  struct Item {
    Item(const StepPlan::Slot& slot, std::string name) : slot(slot), name(std::move(name)) {}

    const StepPlan::Slot& slot;
    std::string name;
    std::optional<absl::StatusOr<Sample>> sample;  // Only between loading and rendering.
  };
  using Items = std::vector<Item*>;

  struct Visit {
    Items items;
    size_t cluster = 0;
    bool waits = true;  // False once it has been rendered ahead of its cluster.
  };

  struct Cluster {
    std::vector<const Visit*> visits;
    std::atomic<int64_t> loaded = 0;
  };

  SlotResult& ResultOf(const Item& item) { return results_[item.slot.batch].slots[item.slot.row]; }

  void Spawn(int64_t count, std::function<void(int64_t)> part) {
    tasks_->Spawn(count, [self = shared_from_this(), part = std::move(part)](int64_t number) {
      part(number);
    });
  }

  void FormClusters() {
    const bool pads = spec_.pad;
    const bool by_name = !pads && spec_.table().names_its_files();
    std::map<std::string_view, size_t> latest;
    std::vector<int> sizes;
    for (Visit& visit : visits_) {
      const auto [entry, is_new] =
          latest.try_emplace(by_name ? visit.items[0]->name : std::string_view());
      if (is_new || (!pads && sizes[entry->second] == kMostVisitsHeld)) {
        entry->second = sizes.size();
        sizes.push_back(0);
      }
      visit.cluster = entry->second;
      ++sizes[visit.cluster];
    }
    // One cluster is loaded after another, so that few wait half done.
    std::ranges::stable_sort(visits_, {}, &Visit::cluster);
    clusters_ = std::vector<Cluster>(sizes.size());
    for (const Visit& visit : visits_) clusters_[visit.cluster].visits.push_back(&visit);
  }

  void Load(Visit& visit) {
    if (!is_second_try_) tasks_->OnVisit(visit.items[0]->slot.visit);
    const auto frames = visit.items.size() > 1 ? std::make_shared<FrameCache>() : nullptr;
    for (Item* item : visit.items) {
      Request request = item->slot.request;
      request.frame_cache = frames;
      item->sample = pipeline_.MakeSample(request);
    }
    Cluster& cluster = clusters_[visit.cluster];
    // Pixels that a transform has forced are large, and gain nothing by waiting.
    if (cluster.visits.size() > 1 && !spec_.pad &&
        (AnyHoldsFrames(visit.items) || !NeedsDecoding(visit.items))) {
      visit.waits = false;
      Render(visit.items);
    }
    if (++cluster.loaded == std::ssize(cluster.visits)) RenderCluster(cluster);
  }

  static std::set<FrameGroup> NeedsOf(const Item& item) {
    return item.sample->ok() ? FrameGroupsOf(**item.sample) : std::set<FrameGroup>();
  }

  static bool AnyHoldsFrames(const Items& items) {
    return std::ranges::any_of(
        items, [](const Item* item) { return item->sample->ok() && HoldsFrames(**item->sample); });
  }

  static bool NeedsDecoding(const Items& items) {
    return std::ranges::any_of(items, [](const Item* item) { return !NeedsOf(*item).empty(); });
  }

  void RenderCluster(const Cluster& cluster) {
    Items items;
    for (const Visit* visit : cluster.visits) {
      if (visit->waits) items.insert(items.end(), visit->items.begin(), visit->items.end());
    }
    if (items.empty()) return;
    for (Item* item : items) {
      if (spec_.pad && item->sample->ok()) Cover(**item->sample, canvases_[item->slot.batch]);
    }
    // Repeats whose frames are kept have little left to decode.
    if (items.size() == 1 || (cluster.visits.size() == 1 && AnyHoldsFrames(items)))
      return Render(items);

    std::vector<std::set<FrameGroup>> needs;
    for (const Item* item : items) needs.push_back(NeedsOf(*item));
    std::vector<Items> sets;
    for (const std::vector<int64_t>& numbers : SetsThatShare(needs)) {
      Items& set = sets.emplace_back();
      for (const int64_t number : numbers) set.push_back(items[number]);
    }
    Spawn(std::ssize(sets), [this, sets](int64_t number) { Render(sets[number]); });
  }

  void Render(const Items& items) {
    std::vector<absl::StatusOr<std::vector<RenderJob>>> jobs;
    std::vector<RenderJob> all;
    for (Item* item : items) {
      const auto& own = jobs.emplace_back(Put(*item));
      if (own.ok()) all.insert(all.end(), own->begin(), own->end());
    }
    const absl::Status together = internal::Render(all, gpu_);
    for (size_t i = 0; i < items.size(); ++i) {
      absl::Status status = jobs[i].ok() ? together : jobs[i].status();
      // No sample may fail for the frames of another.
      if (jobs[i].ok() && items.size() > 1 && !together.ok() && CostsOnlyItsSample(together))
        status = internal::Render(*jobs[i], gpu_);
      const bool is_bad = Conclude(*items[i], items[i]->slot.request.index, status);
      if (is_bad && spec_.on_error == LoaderConfig::REPLACE)
        plan_.draw_within_budget ? ReplaceWithinBudget(*items[i]) : Replace(*items[i]);
    }
    if ((unfinished_ -= std::ssize(items)) == 0) Finish();
  }

  absl::StatusOr<std::vector<RenderJob>> Put(Item& item) {
    FF_RETURN_IF_ERROR(item.sample->status());
    if (spec_.pad) FF_RETURN_IF_ERROR(PadSample(canvases_[item.slot.batch], **item.sample));
    return builders_[item.slot.batch].Put(item.slot.row, item.name, **item.sample);
  }

  // True if the sample is bad, and on_error lets the run go on without it.
  bool Conclude(Item& item, int64_t index, const absl::Status& status) {
    item.sample.reset();
    if (status.ok()) return false;
    builders_[item.slot.batch].Remove(item.slot.row);
    // The fault may be that of another sample, which the dataset has joined to this one.
    const int64_t guilty = SampleBlamedBy(status).value_or(index);
    const std::string name = pipeline_.NameOf(guilty);
    const absl::Status named = WithContext(status, name);
    if (spec_.on_error == LoaderConfig::FAIL || !CostsOnlyItsSample(named)) {
      ResultOf(item).fatal = named;
      return false;
    }
    ResultOf(item).bad.push_back({guilty, name, named});
    return true;
  }

  // False if the replacement is bad too.
  bool TryInstead(Item& item, int64_t index, int attempt) {
    Request request = item.slot.request;
    request.index = index;
    request.attempt = attempt;
    item.name = pipeline_.NameOf(index);
    item.sample = pipeline_.MakeSample(request);
    const auto jobs = Put(item);
    const absl::Status status = jobs.ok() ? internal::Render(*jobs, gpu_) : jobs.status();
    ResultOf(item).is_replaced = !Conclude(item, index, status);
    return ResultOf(item).is_replaced;
  }

  // Few samples may be cheap enough, and those may be bad too. The batch then goes without the row.
  void ReplaceWithinBudget(Item& item) {
    Random draws = item.slot.replacements;
    const std::vector<BadSample>& bad = ResultOf(item).bad;
    for (int attempt = 1; attempt <= kReplacementsTried; ++attempt) {
      const std::optional<int64_t> index =
          plan_.draw_within_budget(item.slot.visit, attempt, draws);
      if (!index) return;
      const bool is_known_bad = std::ranges::find(bad, *index, &BadSample::index) != bad.end();
      if (!is_known_bad && TryInstead(item, *index, attempt)) return;
    }
  }

  void Replace(Item& item) {
    Random draws = item.slot.replacements;
    for (int attempt = 1; attempt <= kReplacementsTried; ++attempt) {
      if (TryInstead(item, plan_.draw_replacement(draws), attempt)) return;
    }
    SlotResult& result = ResultOf(item);
    result.fatal = WithContext(result.bad[0].cause,
                               absl::StrCat(kReplacementsTried, " replacements were bad too"));
  }

  void Finish() {
    for (Item& first : items_) {
      if (first.slot.row != 0) continue;
      BatchResult& result = results_[first.slot.batch];
      result.batch = FinishBatch(first);
      if (spec_.gpu != nullptr && !is_second_try_ && absl::IsDataLoss(result.batch.status())) {
        // nvJPEG does not say which file it rejects. The CPU does, so that on_error applies.
        return std::make_shared<StepMaker>(pipeline_, plan_, tasks_, /*is_second_try=*/true)
            ->Start();
      }
    }
    builders_.clear();
    tasks_->OnDone(std::move(results_));
  }

  absl::StatusOr<Batch> FinishBatch(Item& first) {
    BatchResult& result = results_[first.slot.batch];
    std::vector<SlotResult>& slots = result.slots;
    const bool replaces = spec_.on_error == LoaderConfig::REPLACE;
    const bool is_empty = std::ranges::all_of(slots, [](const SlotResult& slot) {
      return !slot.bad.empty() && !slot.is_replaced && slot.fatal.ok();
    });
    if (is_empty && (replaces || plan_.refills_empty_batches)) Replace(first);
    result.real_rows = CountRealRows(plan_, slots, replaces);
    if (spec_.evaluation) ForgetBadFillers(plan_, slots);
    if (!std::ranges::all_of(slots, &absl::Status::ok, &SlotResult::fatal)) return Batch();
    if (spec_.collator) return Collate(first, result.real_rows);
    FF_ASSIGN_OR_RETURN(Batch batch, builders_[first.slot.batch].Finish(plan_.full_rows));
    if (plan_.full_rows > 0) FF_RETURN_IF_ERROR(MarkRealRows(result.real_rows, batch));
    const bool all_real = result.real_rows == batch.size();
    FF_RETURN_IF_ERROR(pipeline_.TransformBatch(batch, first.slot));
    // A batch transform may change the number of rows.
    result.real_rows = all_real ? batch.size() : std::min(result.real_rows, batch.size());
    return batch;
  }

  absl::StatusOr<Batch> Collate(const Item& first, int64_t real_rows) {
    FF_ASSIGN_OR_RETURN(std::vector<Sample> samples,
                        builders_[first.slot.batch].FinishSamples(plan_.full_rows));
    if (plan_.full_rows > 0) FF_RETURN_IF_ERROR(MarkRealRows(real_rows, samples));
    return pipeline_.Collate(std::move(samples), first.slot);
  }

  std::shared_ptr<TaskGroup> tasks_;  // It keeps the pipeline alive, and so comes first.
  const Pipeline& pipeline_;
  const Spec& spec_;
  const StepPlan plan_;
  bool is_second_try_;
  GpuChoice gpu_;
  // These three are by batch.
  StepResult results_;
  std::vector<Canvases> canvases_;
  std::deque<BatchBuilder> builders_;

  std::deque<Item> items_;
  std::vector<Visit> visits_;
  std::vector<Cluster> clusters_;
  std::atomic<int64_t> unfinished_ = 0;
};

}  // namespace

void Pipeline::MakeStep(StepPlan plan, std::shared_ptr<TaskGroup> tasks) const {
  std::make_shared<StepMaker>(*this, std::move(plan), std::move(tasks), /*is_second_try=*/false)
      ->Start();
}

}  // namespace framefeed::internal
