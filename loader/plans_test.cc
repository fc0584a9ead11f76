#include <map>
#include <set>

#include "absl/strings/match.h"
#include "framefeed/core/config/registry.h"
#include "framefeed/core/data/lists.h"
#include "framefeed/core/options.pb.h"
#include "framefeed/core/text.h"
#include "framefeed/loader/loader.h"
#include "framefeed/pipeline/collator.h"
#include "framefeed/pipeline/pipeline.h"
#include "framefeed/pipeline/schedule.h"
#include "framefeed/tests/support/checks.h"
#include "framefeed/tests/support/ffmpeg_command.h"

namespace framefeed::test {
namespace {

using Batches = std::vector<Batch>;

constexpr int kListedRows = 18;
constexpr int64_t kTokenLimit = 16;

// The rows that may be bad cost the most, so that a budget has room for any replacement. A Mix
// repeats the list.
int64_t TokensOf(int64_t index) {
  const int64_t row = index % kListedRows;
  return row % 6 == 4 || row == kListedRows - 1 ? 5 : row % 5;
}

// Several rows name each file, so that samples share passes. Some frames of one file are lost, and
// one file is missing.
const std::string& ListOfRows() {
  static const std::string list = [] {
    const std::string wide =
        MakeClip("wide.mp4", 36, "-c:v libx264 -g 12 -sc_threshold 0", "64x40");
    MakeClip("tall.mkv", 30, "-c:v libx264 -g 10", "40x56");
    MakeClip("short.mp4", 5, "-c:v libx264", "48x48");
    Remux(wide, "damaged.mp4", "", R"(-bsf:v noise=amount=eq(n\,24))");
    std::string text = "path,label,weight,tokens\n";
    const char* const names[] = {"wide.mp4",  "tall.mkv",    "wide.mp4",
                                 "short.mp4", "damaged.mp4", "tall.mkv"};
    for (int row = 0; row < kListedRows - 1; ++row)
      absl::StrAppend(&text, names[row % 6], ",", row % 5 / 3, ",", row % 4, ",", TokensOf(row),
                      "\n");
    return WriteScratch("rows.csv",
                        absl::StrCat(text, "missing.mp4,0,1,", TokensOf(kListedRows - 1), "\n"));
  }();
  return list;
}

// The same files, each once.
const std::string& ListOfVideos() {
  static const std::string list = [] {
    ListOfRows();
    return WriteScratch("videos.csv",
                        "path\nwide.mp4\nshort.mp4\ndamaged.mp4\nmissing.mp4\ntall.mkv\n");
  }();
  return list;
}

// Adds `draw`, so that each batch's draws are compared too.
class NoteDraw final : public BatchTransform {
 public:
  explicit NoteDraw(const FreeFormOptions&) {}
  absl::Status Apply(Batch& batch, Random random) const override {
    batch.tensors["draw"] = Tensor::Of(std::vector{random.Integer(0, INT64_MAX)}, {1});
    return absl::OkStatus();
  }
};

FRAMEFEED_REGISTER(BatchTransform, "NoteDraw", NoteDraw, FreeFormOptions);

enum class Kind { kClips, kWindows };

LoaderConfig DrawConfig(Random& random, Kind kind = Kind::kClips) {
  const auto pick = [&](std::vector<std::string> choices) {
    return choices[random.Integer(0, std::ssize(choices) - 1)];
  };
  const bool are_windows = kind == Kind::kWindows;
  const std::string clips =
      are_windows
          ? absl::StrCat("{name: VideoWindows, num_frames: 3, stride: 2, step: 3, tail: ",
                         pick({"overlap", "pad"}), ", list: ", JsonString(ListOfVideos()), "}")
          : "{name: VideoClips, sampler: {name: Strided, num_frames: 3, stride: 2}, list: " +
                JsonString(ListOfRows()) + "}";
  const std::string mix =
      absl::StrCat("{name: Mix, parts: [{weight: 1, dataset: ", clips,
                   "}, {weight: 3, transforms: RandomHorizontalFlip, dataset: ", clips, "}]}");
  const std::string buckets =
      "order: {name: Buckets, buckets: [{size: [16, 24], num_frames: 4, batch_size: 6}, "
      "{size: [24, 16], num_frames: 4}, {size: 16, num_frames: 1, batch_size: 12}]}";
  const std::string budget =
      absl::StrCat("order: {name: Budget, column: tokens, limit: ", kTokenLimit,
                   ", count_padding: ", pick({"true", "false"}), "}");
  const std::string order =
      are_windows ? pick({"shuffle: false", "order: {name: Sequential, runs: 2}", "shuffle: true"})
                  : pick({"shuffle: false", "shuffle: true",
                          "order: {name: Weighted, balance_classes: true}",
                          "order: {name: Weighted, column: weight, samples_per_epoch: 23}", buckets,
                          budget});
  const std::string fit = order == buckets ? "FitBucket" : "{name: RandomResizedCrop, size: 20}";
  const std::string several =
      "{name: Views, views: [{key: video}, {key: small, count: 3, transforms: [{name: "
      "RandomResizedCrop, size: 8}, {name: RandomApply, transforms: {name: RandomCrop, size: 8, "
      "padding: 2, padding_mode: reflect}}]}]}";
  const std::string views =
      pick({"Identity", "VideoToTensor", several,
            "[{name: RandAugment, policy: rand-n3}, {name: RandomResizedCrop, size: 9}]",
            "{name: RandomChoice, transforms: [Identity, RandomHorizontalFlip]}"});
  const std::string repeats =
      absl::StrCat("{count: ", random.Integer(1, 3), ", same_frames: ", pick({"true", "false"}),
                   ", spread: ", pick({"true", "false"}), "}");
  LoaderConfig config = Must(ParseLoaderConfig(
      absl::StrCat("{dataset: ", are_windows ? clips : pick({clips, clips, mix}), ", ", order,
                   ", transforms: [", fit, ", ", views, "], repeats: ", repeats,
                   ", batch_size: 6, max_error_fraction: 1, on_error: replace, batch_transforms: "
                   "NoteDraw, matrices: true, pad: ",
                   pick({"true", "false"}), ", seed: ", random.Integer(0, 999), "}")));
  config.set_world_size(static_cast<int>(random.Integer(1, 3)));
  return config;
}

Loader LoaderOf(LoaderConfig config, int threads) {
  config.set_threads(threads);
  Loader loader = Must(Loader::Create(config));
  loader.SetBadSampleHandler([](const BadSample&) {});
  return loader;
}

Batches Take(Loader& loader, int64_t most = INT64_MAX) {
  Batches batches;
  for (const auto epoch = loader.StartEpoch(); std::ssize(batches) < most;) {
    std::optional<Batch> batch = Must(epoch->Next());
    if (!batch) break;
    batches.push_back(*std::move(batch));
  }
  return batches;
}

void ExpectSame(std::span<const Batch> batches, std::span<const Batch> expected) {
  ASSERT_EQ(batches.size(), expected.size());
  for (size_t i = 0; i < batches.size(); ++i) {
    for (const auto& [key, tensor] : expected[i].tensors)
      EXPECT_TRUE(BytesOf(batches[i].tensors.at(key)) == BytesOf(tensor))
          << key << " of batch " << i;
  }
}

// With each of its pictures rendered by itself.
absl::StatusOr<std::map<std::string, Tensor>> MadeAlone(const internal::Pipeline& pipeline,
                                                        const Request& request) {
  FF_ASSIGN_OR_RETURN(const Sample sample, pipeline.MakeSample(request));
  std::map<std::string, Tensor> tensors;
  for (const auto& [key, value] : sample.fields) {
    if (const Tensor* tensor = TensorIn(value)) tensors[key] = *tensor;
    if (const auto* picture = std::get_if<Picture>(&value)) {
      FF_ASSIGN_OR_RETURN(tensors[key], picture->Render());
    }
  }
  return tensors;
}

void ExpectEachSampleAsIfAlone(const LoaderConfig& config, const Batches& batches) {
  const auto spec = Must(internal::Resolve(config));
  const internal::Pipeline pipeline(spec);
  const internal::Schedule schedule(spec);
  for (auto at = Must(schedule.Locate({})); at.batches_left() > 0; at = schedule.After(at)) {
    const internal::StepPlan plan = schedule.PlanOf(at);
    const int64_t step = at.step();
    for (const auto& slot : plan.slots) {
      const Batch& batch = batches.at(step * plan.batches + slot.batch);
      Request request = slot.request;
      request.in_order.reset();
      const bool is_sound = MadeAlone(pipeline, request).ok();
      request.index = batch.tensors.at("index").values<int64_t>()[slot.row];
      EXPECT_EQ(request.index == slot.request.index, is_sound);
      for (const auto& [key, tensor] : Must(MadeAlone(pipeline, request)))
        EXPECT_TRUE(BytesOf(batch.tensors.at(key).Row(slot.row)) == BytesOf(tensor))
            << key << " of step " << step;
    }
  }
}

void ExpectWithinTheLimit(const Batches& batches) {
  for (const Batch& batch : batches) {
    int64_t tokens = 0;
    for (const int64_t index : batch.tensors.at("index").values<int64_t>())
      tokens += TokensOf(index);
    EXPECT_LE(tokens, kTokenLimit);
  }
}

void ExpectSoundPlans(Kind kind, int64_t seeds) {
  for (int64_t seed = 0; seed < SettingOr("FRAMEFEED_SEEDS", seeds); ++seed) {
    Random random(seed);
    LoaderConfig config = DrawConfig(random, kind);
    SCOPED_TRACE(absl::StrCat("seed ", seed));
    std::set<std::vector<Shape>> shapes_of_ranks;
    for (int rank = 0; rank < config.world_size(); ++rank) {
      config.set_rank(rank);
      Loader loader = LoaderOf(config, 3);
      const Batches first = Take(loader);
      const Batches second = Take(loader);
      ASSERT_EQ(first.size(), loader.size());
      ExpectEachSampleAsIfAlone(config, first);
      std::vector<Shape> shapes;
      for (const Batch& batch : first) shapes.push_back(batch.tensors.at("video").shape());
      if (absl::EndsWith(config.order().type_url(), "BudgetOptions")) {
        ExpectWithinTheLimit(first);
        ASSERT_EQ(second.size(), loader.size());
        // Ranks then agree in their number of batches, but not in that of rows.
        for (Shape& shape : shapes) shape[0] = 0;
      }
      shapes_of_ranks.insert(shapes);

      // The state comes from another rank.
      const int64_t stop = random.Integer(0, loader.size() - 1);
      LoaderConfig other = config;
      other.set_rank(static_cast<int>(random.Integer(0, config.world_size() - 1)));
      Loader interrupted = LoaderOf(other, 2);
      interrupted.SetEpoch(1);
      Take(interrupted, stop);
      Loader resumed = LoaderOf(config, 1);
      Must(resumed.RestoreState(interrupted.SaveState()));
      ExpectSame(Take(resumed), std::span(second).subspan(stop));
    }
    EXPECT_EQ(shapes_of_ranks.size(), 1);
  }
}

TEST(PlansTest, EverySampleIsAsIfMadeAloneWhateverTheOrderRepeatsViewsRanksAndResume) {
  ExpectSoundPlans(Kind::kClips, 24);
}

TEST(PlansTest, SoIsEveryWindowThoughNeighboursShareTheirFrames) {
  ExpectSoundPlans(Kind::kWindows, 10);
}

// The listed rows in turn as text alone, as one clip, and as lists of two and of three clips.
class Ragged final : public Dataset {
 public:
  explicit Ragged(const FreeFormOptions&)
      : clips_(Must(Registry<Dataset>::Parse(
            "{name: VideoClips, sampler: {name: Strided, num_frames: 3, stride: 2}, list: " +
            JsonString(ListOfRows()) + "}"))) {}

  const Table& table() const override { return clips_->table(); }

  absl::StatusOr<Sample> Load(const Request& request) const override {
    const int64_t count = request.index % 4;
    if (count == 1) return clips_->Load(request);
    Sample sample = {{{"text", absl::StrCat("row ", request.index)}}};
    for (int64_t number = 0; number < count; ++number) {
      Request own = request;
      own.frames_random = request.frames_random.Derive(number);
      FF_ASSIGN_OR_RETURN(const Sample clip, clips_->Load(own));
      FF_RETURN_IF_ERROR(internal::AddItem(sample.fields, "clips", number, count,
                                           clip.fields.at("video"), "Ragged"));
    }
    return sample;
  }

 private:
  std::shared_ptr<const Dataset> clips_;
};

FRAMEFEED_REGISTER(Dataset, "Ragged", Ragged, FreeFormOptions);

// By key, the bytes of a sample's tensors, with the items of its lists.
using Contents = std::map<std::string, std::string>;

struct KeptBatch {
  bool operator==(const KeptBatch&) const = default;

  std::vector<int64_t> indices;
  std::vector<Contents> samples;
  uint64_t draw = 0;
};

void AddContents(const std::string& key, const Value& value, Contents& contents) {
  if (const Tensor* tensor = TensorIn(value))
    contents[key].assign(reinterpret_cast<const char*>(tensor->data()), tensor->bytes());
  // A collator gets a clip's rate as a plain number.
  if (const auto* number = std::get_if<double>(&value))
    contents[key].assign(reinterpret_cast<const char*>(number), sizeof(double));
  const std::vector<Value>* const items = internal::ItemsOf(value);
  for (int64_t number = 0; items != nullptr && number < std::ssize(*items); ++number)
    AddContents(internal::ItemKey(key, number), (*items)[number], contents);
}

class Keep final : public internal::Collator {
 public:
  explicit Keep(const FreeFormOptions&) {}
  absl::StatusOr<Collated> Collate(std::span<const Sample> samples, Random random) const override {
    const auto kept = std::make_shared<KeptBatch>();
    kept->draw = random.Bits();
    for (const Sample& sample : samples) {
      kept->indices.push_back(std::get<int64_t>(sample.fields.at("index")));
      Contents& contents = kept->samples.emplace_back();
      for (const auto& [key, value] : sample.fields) AddContents(key, value, contents);
    }
    return Collated{{kept}};
  }
};

FRAMEFEED_REGISTER(internal::Collator, "Keep", Keep, FreeFormOptions);

std::vector<KeptBatch> KeptIn(const Batches& batches) {
  std::vector<KeptBatch> kept;
  for (const Batch& batch : batches) {
    if (batch.collated)
      kept.push_back(*static_cast<KeptBatch*>(batch.collated->result.object.get()));
  }
  return kept;
}

// Returns how many items of lists it has compared.
int64_t ExpectEachRaggedSampleAsIfAlone(const LoaderConfig& config,
                                        const std::vector<KeptBatch>& batches) {
  const auto spec = Must(internal::Resolve(config));
  const internal::Pipeline pipeline(spec);
  const internal::Schedule schedule(spec);
  int64_t items = 0;
  for (auto at = Must(schedule.Locate({})); at.batches_left() > 0; at = schedule.After(at)) {
    const internal::StepPlan plan = schedule.PlanOf(at);
    for (const auto& slot : plan.slots) {
      const KeptBatch& batch = batches.at(at.step() * plan.batches + slot.batch);
      Request request = slot.request;
      request.in_order.reset();
      const bool is_sound = MadeAlone(pipeline, request).ok();
      request.index = batch.indices.at(slot.row);
      EXPECT_EQ(request.index == slot.request.index, is_sound);
      Contents expected;
      for (const auto& [key, tensor] : Must(MadeAlone(pipeline, request))) {
        AddContents(key, tensor, expected);
        items += key.ends_with(']') ? 1 : 0;
      }
      EXPECT_TRUE(batch.samples.at(slot.row) == expected) << "step " << at.step();
    }
  }
  return items;
}

TEST(PlansTest, RaggedSamplesReachTheCollatorAsIfMadeAlone) {
  const LoaderConfig ragged = Must(ParseLoaderConfig("{dataset: Ragged, collate: Keep}"));
  for (int64_t seed = 0; seed < SettingOr("FRAMEFEED_SEEDS", 24); ++seed) {
    Random random(seed);
    LoaderConfig config = DrawConfig(random);
    SCOPED_TRACE(absl::StrCat("seed ", seed));
    *config.mutable_dataset() = ragged.dataset();
    *config.mutable_collate() = ragged.collate();
    config.clear_batch_transforms();
    config.clear_pad();
    std::set<size_t> batches_of_ranks;
    int64_t items = 0;
    for (int rank = 0; rank < config.world_size(); ++rank) {
      config.set_rank(rank);
      Loader loader = LoaderOf(config, 3);
      const std::vector<KeptBatch> first = KeptIn(Take(loader));
      std::vector<KeptBatch> second = KeptIn(Take(loader));
      ASSERT_EQ(first.size(), loader.size());
      batches_of_ranks.insert(first.size());
      items += ExpectEachRaggedSampleAsIfAlone(config, first);

      const int64_t stop = random.Integer(0, loader.size() - 1);
      Loader interrupted = LoaderOf(config, 2);
      interrupted.SetEpoch(1);
      Take(interrupted, stop);
      Loader resumed = LoaderOf(config, 1);
      Must(resumed.RestoreState(interrupted.SaveState()));
      second.erase(second.begin(), second.begin() + stop);
      EXPECT_TRUE(KeptIn(Take(resumed)) == second);
    }
    EXPECT_EQ(batches_of_ranks.size(), 1);
    EXPECT_GT(items, 0);
  }
}

}  // namespace
}  // namespace framefeed::test
