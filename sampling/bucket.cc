#include "framefeed/sampling/bucket.h"

namespace framefeed {

std::optional<Bucket> Bucket::Of(const Sample& sample) {
  const auto number = [&](const char* key) {
    const auto entry = sample.meta.find(key);
    const int64_t* const value =
        entry == sample.meta.end() ? nullptr : std::get_if<int64_t>(&entry->second);
    return value ? static_cast<int>(*value) : 0;
  };
  const Bucket bucket = {{number("bucket_height"), number("bucket_width")},
                         number("bucket_frames")};
  return bucket.size.height > 0 && bucket.size.width > 0 ? std::optional(bucket) : std::nullopt;
}

void Bucket::NoteIn(Sample& sample) const {
  sample.meta["bucket_height"] = int64_t{size.height};
  sample.meta["bucket_width"] = int64_t{size.width};
  if (num_frames > 0) sample.meta["bucket_frames"] = int64_t{num_frames};
}

}  // namespace framefeed
