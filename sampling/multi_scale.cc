#include <algorithm>
#include <memory>
#include <numeric>
#include <utility>
#include <vector>

#include "framefeed/core/config/registry.h"
#include "framefeed/sampling/multi_scale.pb.h"
#include "framefeed/sampling/order.h"
#include "framefeed/sampling/orders/urn.h"

namespace framefeed {
namespace {

// Each size is a bucket that any sample may join.
class Scaled final : public Arranger {
 public:
  Scaled(std::vector<int> sides, internal::Urn urn, int batch_size, bool shuffles)
      : sides_(std::move(sides)),
        urn_(std::move(urn)),
        batch_size_(batch_size),
        shuffles_(shuffles) {
    std::ranges::sort(sides_);
  }

  Arrangement Arrange(Random random, int ranks) const override {
    Arrangement epoch = {.size = urn_.size(), .indices = urn_.Draw(random.Derive(0), shuffles_)};
    std::vector<int> bucket_of;
    for (const int side : sides_) {
      if (epoch.buckets.empty() || epoch.buckets.back().size.width != side)
        epoch.buckets.push_back({{side, side}});
      bucket_of.push_back(static_cast<int>(epoch.buckets.size()) - 1);
    }
    const int64_t per_step = int64_t{batch_size_} * ranks;
    for (int64_t left = epoch.size; left > 0; left -= per_step) {
      epoch.steps.push_back({std::min(left, per_step), batch_size_,
                             bucket_of[random.Integer(0, std::ssize(bucket_of) - 1)]});
    }
    return epoch;
  }

  std::optional<Bucket> BucketOf(int64_t) const override {
    const int side = sides_[sides_.size() / 2];
    return Bucket{{side, side}};
  }

 private:
  std::vector<int> sides_;  // Ascending.
  internal::Urn urn_;
  int batch_size_;
  bool shuffles_;
};

class MultiScale final : public Order {
 public:
  explicit MultiScale(const MultiScaleOptions& options)
      : sides_(options.sizes().begin(), options.sizes().end()) {}

  Bound Bind(const std::shared_ptr<const Table>& table,
             const OrderSettings& settings) const override {
    FF_ASSIGN_OR_RETURN(const int batch_size, settings.VisitsIn(settings.batch_size));
    std::vector<int64_t> all(table->size());
    std::iota(all.begin(), all.end(), 0);
    internal::Urn urn(std::move(all), settings.WeightsOf(*table), table->size());
    if (urn.size() == 0) return InvalidArgument("every sample has the weight 0");
    return std::make_shared<Scaled>(sides_, std::move(urn), batch_size, settings.shuffle);
  }

 private:
  std::vector<int> sides_;
};

FRAMEFEED_REGISTER(Order, "MultiScale", MultiScale, MultiScaleOptions);

}  // namespace
}  // namespace framefeed
