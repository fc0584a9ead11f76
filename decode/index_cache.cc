#include "framefeed/decode/index_cache.h"

#include <utility>

#include "framefeed/decode/internal/video/index_store.h"

namespace framefeed {

IndexCache::IndexCache(std::string folder, int64_t memory_bytes, int open_readers)
    : store_(
          std::make_shared<internal::IndexStore>(std::move(folder), memory_bytes, open_readers)) {}

IndexCache::~IndexCache() = default;

absl::Status IndexCache::write_status() const { return store_->write_status(); }

}  // namespace framefeed
