#pragma once

#include <optional>
#include <string>

#include "framefeed/datasets/finding.h"
#include "framefeed/decode/image_decoder.h"

// What datasets share for Dataset::Inspect. These fail only where no file is to blame.

namespace framefeed::internal {

inline constexpr char kCopyAgain[] =
    "copy or download it again, or leave it out; on_error: replace trains past it";

// Turns an error about a file into a finding.
absl::Status NoteUnreadable(const std::string& path, const absl::Status& status,
                            Findings& findings);

// The same for the error of reading a mask's labels.
absl::Status NoteBadMask(const std::string& path, const absl::Status& status, Findings& findings);

// Passes on an error of opening a dataset, unless `framefeed check` takes it as a finding about
// `path`. The caller must then go on without the record or file that has the fault.
absl::Status UnlessChecking(const absl::Status& fault, const std::string& path, std::string remedy);

// Decodes all of an image. Gives its size unless it cannot be opened.
absl::StatusOr<std::optional<Size>> InspectImage(const std::string& path, ImageOptions options,
                                                 Findings& findings);

// Decodes every frame.
absl::Status InspectFrameFolder(const std::string& folder, const Resources& resources,
                                Findings& findings);

// Such as "it is 640x480, but its frame is 320x240".
std::string SizesDiffer(Size size, std::string_view other, Size others_size);

}  // namespace framefeed::internal
