#include "framefeed/loader/step_maker.h"

#include <algorithm>
#include <atomic>
#include <deque>
#include <map>
#include <utility>

#include "framefeed/core/machine_faults.h"
#include "framefeed/core/threads/ordered_workers.h"
#include "framefeed/loader/batch_builder.h"
#include "framefeed/loader/padding.h"
#include "framefeed/loader/sharing.h"
#include "framefeed/render/shared_frames.h"

namespace framefeed::internal {

namespace {

constexpr int kReplacementsTried = 32;
// A planned sample may keep its file open until it is rendered.
constexpr int kMostVisitsHeld = 32;

// Visits that could share a decode form a cluster, and so does a whole step that is padded. Once
// all of a cluster's samples are planned, those that do share frames are rendered together.
class StepMaker : public std::enable_shared_from_this<StepMaker> {
 public:
  using Done = std::function<void(std::vector<Product>)>;

  StepMaker(std::shared_ptr<const Schedule> schedule, int64_t step, Done done, bool defers_jpegs)
      : schedule_(std::move(schedule)),
        setup_(schedule_->setup()),
        step_(step),
        done_(std::move(done)),
        gpu_{setup_.gpu, defers_jpegs},
        products_(schedule_->BatchesOf(step)),
        canvases_(products_.size()) {
    for (const Schedule::Slot& slot : schedule_->SlotsOf(step)) {
      if (slot.visit == std::ssize(visits_)) visits_.emplace_back();
      visits_.back().items.push_back(&items_.emplace_back(slot, NameOf(slot.request.index)));
      products_[slot.batch].outcomes.emplace_back();
    }
    for (const Product& product : products_) {
      builders_.emplace_back(
          std::ssize(product.outcomes), setup_.pool,
          BatchBuilder::Options{setup_.config.pad(), setup_.gpu, setup_.float_type});
    }
    unfinished_ = std::ssize(items_);
    FormClusters();
  }

  void Start(std::shared_ptr<Lookout> lookout = nullptr) {
    if (items_.empty()) return Finish();
    Spawn(std::ssize(visits_), [this, lookout = std::move(lookout)](int64_t number) {
      Visit& visit = visits_[number];
      if (lookout) lookout->Begin(step_, visit.items[0]->slot.visit);
      Plan(visit);
    });
  }

 private:
  struct Item {
    Item(const Schedule::Slot& slot, std::string name) : slot(slot), name(std::move(name)) {}

    Schedule::Slot slot;
    std::string name;
    std::optional<absl::StatusOr<Sample>> sample;  // Only between planning and rendering.
  };
  using Items = std::vector<Item*>;

  struct Visit {
    Items items;
    size_t cluster = 0;
    bool waits = true;  // False once it has been rendered ahead of its cluster.
  };

  struct Cluster {
    std::vector<const Visit*> visits;
    std::atomic<int64_t> planned = 0;
  };

  std::string NameOf(int64_t index) const { return setup_.dataset->NameOf(index); }
  Outcome& OutcomeOf(const Item& item) {
    return products_[item.slot.batch].outcomes[item.slot.row];
  }

  void Spawn(int64_t count, std::function<void(int64_t)> part) {
    OrderedWorkers::SpawnEach(count,
                              [self = shared_from_this(), part = std::move(part)](int64_t number) {
                                const WorkScope decoding(Work::kDecoding, self->schedule_->meter());
                                part(number);
                              });
  }

  void FormClusters() {
    const bool pads = setup_.config.pad();
    const bool by_name = !pads && setup_.dataset->table().names_its_files();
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
    // One cluster is planned after another, so that few wait half done.
    std::ranges::stable_sort(visits_, {}, &Visit::cluster);
    clusters_ = std::vector<Cluster>(sizes.size());
    for (const Visit& visit : visits_) clusters_[visit.cluster].visits.push_back(&visit);
  }

  void Plan(Visit& visit) {
    const auto frames = visit.items.size() > 1 ? std::make_shared<FrameCache>() : nullptr;
    for (Item* item : visit.items) {
      Request request = item->slot.request;
      request.frame_cache = frames;
      item->sample = setup_.dataset->Load(request);
    }
    Cluster& cluster = clusters_[visit.cluster];
    // Pixels that a transform has forced are large, and gain nothing by waiting.
    if (cluster.visits.size() > 1 && !setup_.config.pad() &&
        (AnyHoldsFrames(visit.items) || !NeedsDecoding(visit.items))) {
      visit.waits = false;
      Render(visit.items);
    }
    if (++cluster.planned == std::ssize(cluster.visits)) RenderCluster(cluster);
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
      if (setup_.config.pad() && item->sample->ok())
        Cover(**item->sample, canvases_[item->slot.batch]);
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
      if (is_bad && setup_.config.on_error() == LoaderConfig::REPLACE) Replace(*items[i]);
    }
    if ((unfinished_ -= std::ssize(items)) == 0) Finish();
  }

  absl::StatusOr<std::vector<RenderJob>> Put(Item& item) {
    FF_RETURN_IF_ERROR(item.sample->status());
    if (setup_.config.pad())
      FF_RETURN_IF_ERROR(PadSample(canvases_[item.slot.batch], **item.sample));
    return builders_[item.slot.batch].Put(item.slot.row, item.name, **item.sample);
  }

  // True if the sample is bad, and on_error lets the run go on without it.
  bool Conclude(Item& item, int64_t index, const absl::Status& status) {
    item.sample.reset();
    if (status.ok()) return false;
    builders_[item.slot.batch].Remove(item.slot.row);
    const absl::Status named = WithContext(status, item.name);
    if (setup_.config.on_error() == LoaderConfig::FAIL || !CostsOnlyItsSample(named)) {
      OutcomeOf(item).fatal = named;
      return false;
    }
    OutcomeOf(item).bad.push_back({index, item.name, named});
    return true;
  }

  void Replace(Item& item) {
    Request request = item.slot.request;
    Random draws = item.slot.replacements;
    for (int tried = 0; tried < kReplacementsTried; ++tried) {
      ++request.attempt;
      request.index = schedule_->DrawReplacement(step_, draws);
      item.name = NameOf(request.index);
      item.sample = setup_.dataset->Load(request);
      const auto jobs = Put(item);
      if (!Conclude(item, request.index, jobs.ok() ? internal::Render(*jobs, gpu_) : jobs.status()))
        return;
    }
    Outcome& outcome = OutcomeOf(item);
    outcome.fatal = WithContext(outcome.bad[0].cause,
                                absl::StrCat(kReplacementsTried, " replacements were bad too"));
  }

  void Finish() {
    for (Item& first : items_) {
      if (first.slot.row != 0) continue;
      Product& product = products_[first.slot.batch];
      product.batch = FinishBatch(first);
      if (gpu_.gpu != nullptr && gpu_.defers_jpegs && absl::IsDataLoss(product.batch.status())) {
        // nvJPEG does not say which file it rejects. The CPU does, so that on_error applies.
        return std::make_shared<StepMaker>(schedule_, step_, done_, /*defers_jpegs=*/false)
            ->Start();
      }
    }
    builders_.clear();
    done_(std::move(products_));
  }

  absl::StatusOr<Batch> FinishBatch(Item& first) {
    const LoaderConfig& config = setup_.config;
    const std::vector<Outcome>& outcomes = products_[first.slot.batch].outcomes;
    const bool all_bad =
        std::ranges::none_of(outcomes, [](const Outcome& outcome) { return outcome.bad.empty(); });
    // A rank that lost a whole batch would leave the others waiting for its gradients.
    if (all_bad && config.on_error() == LoaderConfig::SKIP && config.world_size() > 1 &&
        !config.evaluation())
      Replace(first);
    if (!std::ranges::all_of(outcomes, &absl::Status::ok, &Outcome::fatal)) return Batch();
    FF_ASSIGN_OR_RETURN(Batch batch, builders_[first.slot.batch].Finish());
    batch.context = first.slot.request.context;
    FF_RETURN_IF_ERROR(setup_.TransformBatch(batch, Schedule::DrawsOfBatch(first.slot)));
    return batch;
  }

  std::shared_ptr<const Schedule> schedule_;
  const EpochSetup& setup_;
  int64_t step_;
  Done done_;
  GpuChoice gpu_;
  // These three are by batch.
  std::vector<Product> products_;
  std::vector<Canvases> canvases_;
  std::deque<BatchBuilder> builders_;

  std::deque<Item> items_;
  std::vector<Visit> visits_;
  std::vector<Cluster> clusters_;
  std::atomic<int64_t> unfinished_ = 0;
};

}  // namespace

void MakeStep(std::shared_ptr<const Schedule> schedule, int64_t step,
              std::function<void(std::vector<Product>)> done, std::shared_ptr<Lookout> lookout) {
  std::make_shared<StepMaker>(std::move(schedule), step, std::move(done), /*defers_jpegs=*/true)
      ->Start(std::move(lookout));
}

}  // namespace framefeed::internal
