#include "framefeed/python/native/opened_picture.h"

#include <utility>

#include "framefeed/core/data/add_field.h"
#include "framefeed/core/data/lists.h"
#include "framefeed/core/status.h"
#include "framefeed/core/warnings.h"

namespace framefeed::python {
namespace {

// An array is a video of its own, without a rate.
internal::ClipFacts FactsOfArray(const Picture& clip) {
  internal::ClipFacts facts = {.clips = clip.views()};
  for (int64_t i = 0; i < clip.views() * clip.frames_per_view(); ++i)
    facts.frames.push_back(i % clip.frames_per_view());
  return facts;
}

void WarnOfOwnField(const std::string& key, const std::string& name, const Fields& fields) {
  const std::optional<internal::ListItem> item = internal::ListItemAt(key, fields);
  const std::string& clip = item ? item->list : key;
  internal::Warn(
      {.kind = internal::Warning::Kind::kAmbiguous,
       .message = absl::StrCat("a sample has its own '", internal::KeyBesideClip(clip, name),
                               "', which stays in place of framefeed's for '", clip, "'"),
       .remedy = "give that field another key, or leave it out"});
}

// Adds a field beside the clip `key`, and fails if its key is taken. Beside an item of a list, it
// is the same item of a list of its own.
absl::Status AddBeside(const std::string& key, const std::string& name, Value value,
                       Fields& fields) {
  constexpr char kMaker[] = "a Clip";
  const std::optional<internal::ListItem> item = internal::ListItemAt(key, fields);
  if (!item)
    return internal::AddField(fields, internal::KeyBesideClip(key, name), std::move(value), kMaker);
  return internal::AddItem(fields, internal::KeyBesideClip(item->list, name), item->number,
                           std::ssize(internal::ItemKeysOf(item->list, fields)), std::move(value),
                           kMaker);
}

}  // namespace

absl::Status AddFieldsOfClip(const std::string& key, const OpenedPicture& opened, bool from_dataset,
                             Fields& fields) {
  if (!opened.brings_fields) return absl::OkStatus();
  if (opened.audio) FF_RETURN_IF_ERROR(AddBeside(key, "audio", *opened.audio, fields));
  const bool knows_its_video = opened.is_file || (opened.facts && opened.facts->fps);
  const Picture& clip = opened.picture;
  if (clip.frames_per_view() == 0 || !(from_dataset || knows_its_video)) return absl::OkStatus();
  internal::ForgetFacts(key, fields, /*only_optional=*/false);
  FF_ASSIGN_OR_RETURN(Fields added,
                      internal::FieldsOfClip(key, opened.facts ? *opened.facts : FactsOfArray(clip),
                                             /*owns_indices=*/false));
  for (auto& [name, value] : added) {
    const bool is_taken = !AddBeside(key, name, std::move(value), fields).ok();
    if (is_taken && knows_its_video) WarnOfOwnField(key, name, fields);
  }
  return absl::OkStatus();
}

}  // namespace framefeed::python
