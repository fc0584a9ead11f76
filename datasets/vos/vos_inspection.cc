#include "framefeed/datasets/vos/vos_inspection.h"

#include <algorithm>
#include <bitset>
#include <cstdlib>
#include <set>

#include "framefeed/core/limits.h"
#include "framefeed/datasets/inspection.h"
#include "framefeed/decode/codecs/png_rows.h"
#include "framefeed/decode/label_png.h"
#include "framefeed/io/location.h"

namespace framefeed::internal {

namespace {

using Kind = Finding::Kind;

// The levels along a soft edge form only thin lines, where an object fills some square of four
// pixels.
size_t CountThinIds(std::span<const uint8_t> labels, Size size) {
  std::bitset<256> present;
  std::bitset<256> thick;
  for (const uint8_t id : labels) present[id] = true;
  for (int64_t y = 1; y < size.height; ++y) {
    for (int64_t at = y * size.width + 1; at < (y + 1) * size.width; ++at) {
      const uint8_t id = labels[at];
      if (id == labels[at - 1] && id == labels[at - size.width] &&
          id == labels[at - size.width - 1])
        thick[id] = true;
    }
  }
  return (present & ~thick).count();
}

absl::StatusOr<bool> AlphaVaries(const std::string& path, Size size) {
  FF_ASSIGN_OR_RETURN(std::string file, ReadFile(path, limits::kImageBytes));
  std::bitset<256> levels;
  const auto note = [&](const PngRow& row) {
    for (int64_t i = 1; i <= row.count && row.channels == 4; ++i)
      levels[row.samples[4 * i - 1]] = true;
  };
  FF_RETURN_IF_ERROR(ReadPngRows(file, size, PngSamples::kColor, note).status());
  return levels.count() > 1;
}

absl::Status InspectIds(const std::string& path, std::span<const uint8_t> labels, Size size,
                        Findings& findings) {
  const auto note = [&](std::string message) {
    findings.push_back(
        {Kind::kDoubtful, path, std::move(message),
         "save it as a palette or grey PNG with one value for each object, and without smoothing",
         /*warning=*/true});
  };
  if (std::ranges::count(labels, labels[0]) == std::ssize(labels)) {
    FF_ASSIGN_OR_RETURN(const bool in_alpha, AlphaVaries(path, size));
    if (in_alpha) note("it is drawn only in alpha, which is ignored");
    return absl::OkStatus();
  }
  // A palette cannot be smoothed by accident.
  FF_ASSIGN_OR_RETURN(const LabelPngHeader header, ReadLabelPngHeader(path));
  if (const size_t thin = CountThinIds(labels, size); thin > 1 && header.palette.empty())
    note(absl::StrCat("it seems to have soft edges: ", thin,
                      " of its values form only thin lines, and each counts as an object"));
  return absl::OkStatus();
}

absl::Status InspectMask(const std::string& path, std::optional<Size> frame, Findings& findings) {
  const absl::StatusOr<Tensor> labels = ReadLabelPng(path);
  FF_RETURN_IF_ERROR(NoteUnreadable(path, labels.status(), findings));
  if (!labels.ok()) {
    findings.back().kind = Kind::kBadAnnotation;
    findings.back().remedy = "save the mask again as a palette or grey PNG";
    return absl::OkStatus();
  }
  const Size size = {static_cast<int>(labels->shape()[0]), static_cast<int>(labels->shape()[1])};
  if (frame && size != frame) {
    const bool slight =
        std::abs(size.height - frame->height) <= 1 && std::abs(size.width - frame->width) <= 1;
    findings.push_back({Kind::kSizeMismatch, path, SizesDiffer(size, "its frame is", *frame),
                        "resize the mask to its frame's size with the nearest filter", slight});
  }
  return NoteUnreadable(path, InspectIds(path, labels->values<uint8_t>(), size, findings),
                        findings);
}

}  // namespace

absl::Status InspectVosFrame(const VosVideo& video, int64_t frame, Findings& findings) {
  FF_ASSIGN_OR_RETURN(const std::optional<Size> size,
                      InspectImage(video.PathOf(frame), VosVideo::kAsStored, findings));
  std::set<std::string> stems;
  for (int64_t other = 0; frame == 0 && other < video.size(); ++other)
    stems.insert(StemOf(video.FileNameOf(other)));
  for (const std::string& name : video.mask_names()) {
    const std::string stem = StemOf(name);
    if (stem == StemOf(video.FileNameOf(frame))) {
      FF_RETURN_IF_ERROR(InspectMask(JoinPath(video.mask_folder(), name), size, findings));
    } else if (frame == 0 && !stems.contains(stem)) {
      findings.push_back({Kind::kBadAnnotation, JoinPath(video.mask_folder(), name),
                          "no frame has this mask's name", "name the mask after its frame", true});
    }
  }
  return absl::OkStatus();
}

}  // namespace framefeed::internal
