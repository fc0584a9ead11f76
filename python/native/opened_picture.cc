#include "framefeed/python/native/opened_picture.h"

#include <utility>

#include "framefeed/core/data/add_field.h"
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

void WarnOfOwnField(const std::string& key, const std::string& clip_key) {
  internal::Warn({.kind = internal::Warning::Kind::kAmbiguous,
                  .message = absl::StrCat("a sample has its own '", key, "', so the clip '",
                                          clip_key, "' adds none"),
                  .remedy = "give that field another key, or leave it out"});
}

}  // namespace

absl::Status AddFieldsOfClip(const std::string& key, const OpenedPicture& opened, bool from_dataset,
                             Fields& fields) {
  if (opened.audio) {
    FF_RETURN_IF_ERROR(internal::AddField(fields, internal::KeyBesideClip(key, "audio"),
                                          *opened.audio, "a Clip with `audio`"));
  }
  const bool knows_its_video = opened.is_file || (opened.facts && opened.facts->fps);
  const Picture& clip = opened.picture;
  if (clip.frames_per_view() == 0 || !(from_dataset || knows_its_video)) return absl::OkStatus();
  std::erase_if(fields, [&](const auto& field) {
    const Rows* const old = internal::ClipFactIn(field.second);
    return old != nullptr && old->picture_key == key;
  });
  FF_ASSIGN_OR_RETURN(Fields added,
                      internal::FieldsOfClip(key, opened.facts ? *opened.facts : FactsOfArray(clip),
                                             /*owns_indices=*/false));
  for (auto& [name, value] : added) {
    if (!fields.try_emplace(name, std::move(value)).second && knows_its_video)
      WarnOfOwnField(name, key);
  }
  return absl::OkStatus();
}

}  // namespace framefeed::python
