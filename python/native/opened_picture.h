#pragma once

#include <cstdint>
#include <optional>
#include <string>

#include "absl/status/status.h"
#include "framefeed/core/data/clip_facts.h"
#include "framefeed/core/random.h"
#include "framefeed/python/native/sampled_frames.h"

// What a Clip or an Image becomes, and the fields that a clip brings with it. Nothing here needs
// the GIL.
namespace framefeed::python {

// What a Clip's sampler may depend on.
struct ClipDraw {
  Random random = Random(0);
  Context context = {};
  // If it is set, each sampler lowers it to the most frames that its clip can have.
  std::optional<int64_t>* longest_clip = nullptr;
};

struct OpenedPicture {
  Picture picture;
  std::optional<internal::ClipFacts> facts = {};  // Only a Clip has them.
  bool is_file = false;                           // Whether the facts are a video's or a folder's.
  std::optional<Tensor> audio = {};
  // Set if a sampler or a stretch has chosen the frames.
  std::optional<SampledFrames> sampled = {};
  bool brings_fields = true;
};

// Adds the fields of the clip `key`. Those that the user has given under the same keys stay.
//
// A step may put an array in place of a clip whose frames it still shows. So only a file, or an
// array with a rate, brings fields of its own unless the sample comes `from_dataset`.
absl::Status AddFieldsOfClip(const std::string& key, const OpenedPicture& opened, bool from_dataset,
                             Fields& fields);

}  // namespace framefeed::python
