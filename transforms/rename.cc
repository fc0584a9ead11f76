#include <algorithm>
#include <map>
#include <string>
#include <type_traits>

#include "framefeed/core/config/registry.h"
#include "framefeed/core/data/clip_facts.h"
#include "framefeed/core/data/lists.h"
#include "framefeed/transforms/base/annotations.h"
#include "framefeed/transforms/base/missing_key.h"
#include "framefeed/transforms/rename.pb.h"
#include "framefeed/transforms/transform.h"

namespace framefeed {
namespace {

using Pairs = std::vector<std::pair<std::string, std::string>>;

// Whether the field is one that framefeed has added to a clip, or a list of those.
bool IsAddedField(const std::string& key, const Fields& fields) {
  const auto is_added = [&](const std::string& own) {
    return fields.contains(own) && internal::IsOptionalFact(fields.at(own));
  };
  return is_added(key) || std::ranges::any_of(internal::ItemKeysOf(key, fields), is_added);
}

// The fields that are named after a clip, such as `top_frame_times`, take its new name. Those of
// `video` are not named after it, and stay unless another clip becomes `video`.
Pairs WithFieldsOfClips(const Pairs& pairs, const Fields& fields) {
  const auto has = [](const Pairs& among, const std::string& key, auto side) {
    return std::ranges::count(among, key, side) > 0;
  };
  constexpr auto kOld = &Pairs::value_type::first;
  constexpr auto kNew = &Pairs::value_type::second;
  Pairs moves;
  for (const auto& [old_name, new_name] : pairs) {
    if (old_name == "video" && !has(pairs, "video", kNew)) continue;
    for (const char* name : internal::kClipFieldNames) {
      std::string from = internal::KeyBesideClip(old_name, name);
      std::string to = internal::KeyBesideClip(new_name, name);
      if (IsAddedField(from, fields) && !has(pairs, from, kOld) && !has(pairs, to, kNew))
        moves.emplace_back(std::move(from), std::move(to));
    }
  }
  Pairs all = pairs;
  for (const auto& [from, to] : moves) {
    if (!fields.contains(to) || has(moves, to, kOld)) all.emplace_back(from, to);
  }
  return all;
}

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
    const Pairs pairs = from_meta_ ? pairs_ : WithFieldsOfClips(pairs_, sample.fields);
    Fields renamed;
    std::map<std::string, std::string> names(pairs.begin(), pairs.end());
    for (const auto& [old_name, new_name] : pairs) {
      if (!from.contains(old_name))
        return internal::MissingKey(from_meta_ ? "the sample's meta" : "the sample", old_name);
      internal::CopyField(from, old_name, renamed, new_name);
      for (int64_t number = 0; const std::string& item : internal::ItemKeysOf(old_name, from))
        names.emplace(item, internal::ItemKey(new_name, number++));
    }
    for (const auto& [old_name, new_name] : pairs) {
      if (!copies_) internal::EraseField(old_name, from);
    }
    for (auto& [name, value] : renamed) {
      if (!force_ && to.contains(name) && !IsAddedField(name, to)) continue;
      // A list comes before its items, so this removes only those of an older one.
      internal::EraseField(name, to);
      to[name] = std::move(value);
      if (&to == &sample.fields) sample.generated_keys.erase(name);
    }
    if (!from_meta_) internal::FollowNames(names, sample.fields);
    return absl::OkStatus();
  }

 private:
  Pairs pairs_;
  bool from_meta_ = false;
  bool force_ = false;
  bool copies_ = false;
};

FRAMEFEED_REGISTER(Transform, "Rename", Rename, RenameOptions);
FRAMEFEED_REGISTER(Transform, "RenameMeta", Rename, RenameMetaOptions);

}  // namespace
}  // namespace framefeed
