#include "framefeed/datasets/vos/vos_inspection.h"

#include <algorithm>
#include <cstdlib>
#include <set>

#include "framefeed/datasets/inspection.h"
#include "framefeed/decode/label_png.h"
#include "framefeed/io/location.h"

namespace framefeed::internal {

namespace {

using Kind = Finding::Kind;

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
  return absl::OkStatus();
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
