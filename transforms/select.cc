#include "framefeed/core/config/registry.h"
#include "framefeed/core/data/lists.h"
#include "framefeed/transforms/base/missing_key.h"
#include "framefeed/transforms/select.pb.h"
#include "framefeed/transforms/transform.h"

namespace framefeed {
namespace {

class Select final : public Transform {
 public:
  explicit Select(const SelectOptions& options) : options_(options) {}

  absl::Status Apply(Sample& sample, Random) const override {
    Sample kept;
    for (const std::string& key : options_.keys()) {
      if (key == "meta") {
        if (options_.meta_keys().empty()) kept.meta = sample.meta;
        continue;
      }
      if (!sample.fields.contains(key)) return internal::MissingKey("the sample", key);
      internal::CopyField(sample.fields, key, kept.fields, key);
    }
    for (const std::string& key : options_.meta_keys()) {
      if (sample.meta.empty()) break;
      if (!sample.meta.contains(key)) return internal::MissingKey("the sample's meta", key);
      kept.meta[key] = sample.meta.at(key);
    }
    sample.fields = std::move(kept.fields);
    sample.meta = std::move(kept.meta);
    return absl::OkStatus();
  }

 private:
  SelectOptions options_;
};

FRAMEFEED_REGISTER(Transform, "Select", Select, SelectOptions);

}  // namespace
}  // namespace framefeed
