#include "framefeed/decode/internal/video/decoder_pool.h"

#include <algorithm>

namespace framefeed::internal {

std::unique_ptr<OpenDecoder> DecoderPool::Take(const Key& key) const {
  const auto guarded = guarded_.Lock();
  const auto found =
      std::ranges::find_if(guarded->idle, [&](const auto& item) { return item.first == key; });
  if (found == guarded->idle.end()) return nullptr;
  std::unique_ptr<OpenDecoder> decoder = std::move(found->second);
  guarded->idle.erase(found);
  return decoder;
}

std::unique_ptr<OpenDecoder> DecoderPool::Offer(const Key& key,
                                                std::unique_ptr<OpenDecoder> decoder) const {
  const auto guarded = guarded_.Lock();
  const bool is_recent = std::erase(guarded->offered, key) > 0;
  guarded->offered.push_front(key);
  if (guarded->offered.size() > capacity_) guarded->offered.pop_back();
  if (!is_recent) return decoder;
  guarded->idle.emplace_front(key, std::move(decoder));
  if (guarded->idle.size() <= capacity_) return nullptr;
  std::unique_ptr<OpenDecoder> oldest = std::move(guarded->idle.back().second);
  guarded->idle.pop_back();
  return oldest;
}

}  // namespace framefeed::internal
