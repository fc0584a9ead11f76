#include <algorithm>
#include <cmath>
#include <memory>
#include <utility>
#include <vector>

#include "framefeed/core/config/registry.h"
#include "framefeed/core/warnings.h"
#include "framefeed/sampling/buckets.pb.h"
#include "framefeed/sampling/order.h"
#include "framefeed/sampling/orders/urn.h"
#include "framefeed/table/shapes.h"

namespace framefeed {

namespace {

// Sides are rounded to multiples of some number, so ratios this close are meant as one.
constexpr double kSameRatio = 0.03;
constexpr int32_t kNoBucket = -1;

double RatioGap(Size a, Size b) {
  return std::abs(std::log(static_cast<double>(a.width) * b.height / a.height / b.width));
}

double AreaGap(Size a, Size b) {
  return std::abs(std::log(static_cast<double>(a.width) * a.height / b.width / b.height));
}

int32_t NearestBucket(const std::vector<Bucket>& buckets, const SampleShape& shape) {
  std::vector<const Bucket*> possible;
  for (const Bucket& bucket : buckets) {
    if (bucket.num_frames <= shape.frames) possible.push_back(&bucket);
  }
  if (possible.empty()) return kNoBucket;
  // Cropping a video to another ratio loses less than taking a single frame of it.
  const auto is_still = [](const Bucket* bucket) { return bucket->num_frames == 1; };
  if (shape.frames > 1 && !std::ranges::all_of(possible, is_still))
    std::erase_if(possible, is_still);
  const auto ratio_gap = [&](const Bucket* bucket) { return RatioGap(bucket->size, shape.size); };
  const Size nearest = std::ranges::min(possible, {}, ratio_gap)->size;
  std::erase_if(possible,
                [&](const Bucket* bucket) { return RatioGap(bucket->size, nearest) > kSameRatio; });
  const auto rank = [&](const Bucket* bucket) {
    return std::pair(-bucket->num_frames, AreaGap(bucket->size, shape.size));
  };
  return static_cast<int32_t>(std::ranges::min(possible, {}, rank) - buckets.data());
}

struct Bucketed final : Arranger {
  Arrangement Arrange(Random random, int ranks) const override {
    std::vector<std::vector<int64_t>> drawn;
    std::vector<int> turns;  // The bucket of each step.
    for (int bucket = 0; bucket < std::ssize(buckets); ++bucket) {
      drawn.push_back(urns[bucket].Draw(random.Derive(bucket), shuffles));
      const int64_t per_step = int64_t{batch_sizes[bucket]} * ranks;
      turns.insert(turns.end(), (urns[bucket].size() + per_step - 1) / per_step, bucket);
    }
    if (shuffles) random.Shuffle(std::span(turns));

    Arrangement epoch = {.buckets = buckets};
    std::vector<std::span<const int64_t>> left(drawn.begin(), drawn.end());
    for (const int bucket : turns) {
      const int64_t visits =
          std::min(int64_t{batch_sizes[bucket]} * ranks, std::ssize(left[bucket]));
      std::ranges::copy(left[bucket].first(visits), std::back_inserter(epoch.indices));
      left[bucket] = left[bucket].subspan(visits);
      epoch.steps.push_back({visits, batch_sizes[bucket], bucket});
    }
    epoch.size = std::ssize(epoch.indices);
    return epoch;
  }

  std::optional<Bucket> BucketOf(int64_t index) const override {
    if (bucket_of[index] != kNoBucket) return buckets[bucket_of[index]];
    // No epoch visits it, but it can still be asked for.
    return std::ranges::min(buckets, {}, &Bucket::num_frames);
  }

  // These three are by bucket.
  std::vector<Bucket> buckets;
  std::vector<int> batch_sizes;
  std::vector<internal::Urn> urns;
  std::vector<int32_t> bucket_of;
  bool shuffles = true;
};

// Each sample's bucket. A file that cannot be read joins the fullest, where on_error deals with it.
std::vector<int32_t> Sort(const std::vector<SampleShape>& shapes,
                          const std::vector<Bucket>& buckets) {
  std::vector<int32_t> bucket_of(shapes.size(), kNoBucket);
  std::vector<int64_t> counts(buckets.size());
  for (size_t i = 0; i < shapes.size(); ++i) {
    if (shapes[i].size != Size()) bucket_of[i] = NearestBucket(buckets, shapes[i]);
    if (bucket_of[i] != kNoBucket) ++counts[bucket_of[i]];
  }
  const auto fullest = static_cast<int32_t>(std::ranges::max_element(counts) - counts.begin());
  for (size_t i = 0; i < shapes.size(); ++i) {
    if (shapes[i].size == Size()) bucket_of[i] = fullest;
  }
  return bucket_of;
}

absl::Status ReportTooShort(const Table& table, const std::vector<int32_t>& bucket_of,
                            bool evaluation) {
  const int64_t count = std::ranges::count(bucket_of, kNoBucket);
  if (count == table.size())
    return InvalidArgument("every file is too short for every bucket, at the sampler's stride");
  if (count == 0) return absl::OkStatus();
  const int64_t first = std::ranges::find(bucket_of, kNoBucket) - bucket_of.begin();
  internal::Warning left_out = {
      internal::Warning::Kind::kLeftOut, table.NameOf(first),
      absl::StrCat("it is too short for every bucket",
                   evaluation ? ", but evaluation visits each sample; files like it: "
                              : "; files left out for that: ",
                   count),
      "add one with fewer frames to `buckets`, or lower the sampler's stride"};
  if (evaluation) return internal::Refuse(std::move(left_out));
  internal::Warn(std::move(left_out));
  return absl::OkStatus();
}

class Buckets final : public Order {
 public:
  explicit Buckets(const BucketsOptions& options) : options_(options) {}

  Bound Bind(const std::shared_ptr<const Table>& table,
             const OrderSettings& settings) const override {
    auto bound = std::make_shared<Bucketed>();
    bound->shuffles = settings.shuffle;
    for (const BucketsOptions::Bucket& bucket : options_.buckets()) {
      bound->buckets.push_back({{bucket.size(0), *bucket.size().rbegin()}, bucket.num_frames()});
      FF_ASSIGN_OR_RETURN(
          bound->batch_sizes.emplace_back(),
          settings.VisitsIn(bucket.has_batch_size() ? bucket.batch_size() : settings.batch_size));
    }
    FF_ASSIGN_OR_RETURN(const std::vector<SampleShape> shapes,
                        internal::ShapesOf(table, settings.threads));
    bound->bucket_of = Sort(shapes, bound->buckets);
    FF_RETURN_IF_ERROR(ReportTooShort(*table, bound->bucket_of, settings.evaluation));

    std::vector<std::vector<int64_t>> members(bound->buckets.size());
    for (int64_t index = 0; index < table->size(); ++index) {
      if (bound->bucket_of[index] != kNoBucket) members[bound->bucket_of[index]].push_back(index);
    }
    const std::vector<double> weights = settings.WeightsOf(*table);
    for (std::vector<int64_t>& indices : members)
      bound->urns.emplace_back(std::move(indices), weights, table->size());
    if (std::ranges::max(bound->urns, {}, &internal::Urn::size).size() == 0)
      return InvalidArgument("every file that fits a bucket has the weight 0");
    return bound;
  }

 private:
  BucketsOptions options_;
};

FRAMEFEED_REGISTER(Order, "Buckets", Buckets, BucketsOptions);

}  // namespace

}  // namespace framefeed
