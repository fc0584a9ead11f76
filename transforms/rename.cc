#include <map>
#include <string>
#include <type_traits>

#include "framefeed/core/config/registry.h"
#include "framefeed/core/data/lists.h"
#include "framefeed/transforms/base/annotations.h"
#include "framefeed/transforms/base/missing_key.h"
#include "framefeed/transforms/rename.pb.h"
#include "framefeed/transforms/transform.h"

namespace framefeed {
namespace {

class Rename final : public Transform {
 public:
  template <typename Options>
  static Registry<Transform>::Result Create(const Options& options) {
    if (options.input_key_size() != options.output_key_size()) {
      return InvalidArgument("there are ", options.input_key_size(), " input keys for ",
                             options.output_key_size(), " output keys");
    }
    auto rename = std::make_shared<Rename>();
    for (int i = 0; i < options.input_key_size(); ++i)
      rename->pairs_.emplace_back(options.input_key(i), options.output_key(i));
    if constexpr (std::is_same_v<Options, RenameMetaOptions>) {
      rename->from_meta_ = true;
      rename->force_ = options.force();
      rename->copies_ = options.move();
    }
    return rename;
  }

  absl::Status Apply(Sample& sample, Random) const override {
    if (from_meta_ && sample.meta.empty()) return absl::OkStatus();
    Fields& from = from_meta_ ? sample.meta : sample.fields;
    Fields& to = copies_ ? sample.fields : from;
    Fields renamed;
    std::map<std::string, std::string> names(pairs_.begin(), pairs_.end());
    for (const auto& [old_name, new_name] : pairs_) {
      if (!from.contains(old_name))
        return internal::MissingKey(from_meta_ ? "the sample's meta" : "the sample", old_name);
      internal::CopyField(from, old_name, renamed, new_name);
      for (int64_t number = 0; const std::string& item : internal::ItemKeysOf(old_name, from))
        names.emplace(item, internal::ItemKey(new_name, number++));
    }
    for (const auto& [old_name, new_name] : pairs_) {
      if (!copies_) internal::EraseField(old_name, from);
    }
    for (auto& [name, value] : renamed) {
      if (!force_ && to.contains(name)) continue;
      // A list comes before its items, so this removes only those of an older one.
      internal::EraseField(name, to);
      to[name] = std::move(value);
      if (&to == &sample.fields) sample.generated_keys.erase(name);
    }
    if (!from_meta_) internal::FollowNames(names, sample.fields);
    return absl::OkStatus();
  }

 private:
  std::vector<std::pair<std::string, std::string>> pairs_;
  bool from_meta_ = false;
  bool force_ = false;
  bool copies_ = false;
};

FRAMEFEED_REGISTER(Transform, "Rename", Rename, RenameOptions);
FRAMEFEED_REGISTER(Transform, "RenameMeta", Rename, RenameMetaOptions);

}  // namespace
}  // namespace framefeed
