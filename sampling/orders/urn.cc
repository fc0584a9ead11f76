#include "framefeed/sampling/orders/urn.h"

#include <algorithm>
#include <cmath>
#include <numeric>
#include <utility>

namespace framefeed::internal {

Urn::Urn(std::vector<int64_t> members, std::span<const double> weights, int64_t draws)
    : members_(std::move(members)), size_(std::ssize(members_)) {
  if (weights.empty()) return;
  const auto weight_of = [&](int64_t index) { return weights[index]; };
  std::erase_if(members_, [&](int64_t index) { return weight_of(index) == 0; });
  std::ranges::stable_sort(members_, {}, weight_of);
  for (const int64_t index : members_) mass_ += weights_.emplace_back(weight_of(index));
  const double share = mass_ / std::accumulate(weights.begin(), weights.end(), 0.0);
  size_ =
      members_.empty() ? 0 : std::max<int64_t>(std::llround(share * static_cast<double>(draws)), 1);
}

std::vector<int64_t> Urn::Draw(Random random, bool shuffle) const {
  std::vector<int64_t> drawn = members_;
  if (!weights_.empty()) {
    // The members lie end to end, each as long as its weight. Evenly spaced marks pick from them.
    std::vector<int64_t> line = std::exchange(drawn, {});
    for (int64_t first = 0, end = 0; first < std::ssize(line); first = end) {
      while (end < std::ssize(line) && weights_[end] == weights_[first]) ++end;
      random.Shuffle(std::span(line).subspan(first, end - first));
    }
    const double spacing = mass_ / static_cast<double>(size_);
    const double offset = random.Real();
    size_t member = 0;
    double reach = weights_[0];
    for (int64_t mark = 0; mark < size_; ++mark) {
      const double position = (static_cast<double>(mark) + offset) * spacing;
      while (reach <= position && member + 1 < line.size()) reach += weights_[++member];
      drawn.push_back(line[member]);
    }
  }
  shuffle ? random.Shuffle(std::span(drawn)) : std::sort(drawn.begin(), drawn.end());
  return drawn;
}

}  // namespace framefeed::internal
