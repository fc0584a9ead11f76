#include "framefeed/datasets/vos/vos_inspection.h"

#include <cstdlib>
#include <set>

#include "framefeed/datasets/inspection.h"
#include "framefeed/datasets/video_clips/video_inspection.h"
#include "framefeed/io/location.h"

namespace framefeed::internal {

namespace {

using Kind = Finding::Kind;

absl::Status InspectMask(const std::string& path, SoftEdges soft_edges, const Resources& resources,
                         std::optional<Size> frame, Findings& findings) {
  const absl::StatusOr<MaskFile> mask = MaskFile::Read(path, soft_edges, resources);
  if (!mask.ok()) return NoteBadMask(path, mask.status(), findings);
  const Size size = mask->size();
  if (frame && size != frame) {
    const bool slight =
        std::abs(size.height - frame->height) <= 1 && std::abs(size.width - frame->width) <= 1;
    findings.push_back({Kind::kSizeMismatch, path, SizesDiffer(size, "its frame is", *frame),
                        "resize the mask to its frame's size with the nearest filter", slight});
  }
  return absl::OkStatus();
}

absl::Status InspectFileAndMasks(const VosVideo& video, SoftEdges soft_edges, Findings& findings) {
  FF_RETURN_IF_ERROR(InspectVideo(video.path(), video.reading(), findings));
  const auto reader = video.OpenReader();
  const std::optional<Size> size =
      reader.ok() ? std::optional((*reader)->frame_size()) : std::nullopt;
  for (const std::string& name : video.mask_names()) {
    FF_RETURN_IF_ERROR(InspectMask(JoinPath(video.mask_folder(), name), soft_edges,
                                   video.resources(), size, findings));
  }
  return absl::OkStatus();
}

}  // namespace

absl::Status InspectVosFrame(const VosVideo& video, int64_t frame, SoftEdges soft_edges,
                             Findings& findings) {
  if (video.is_file())
    return frame == 0 ? InspectFileAndMasks(video, soft_edges, findings) : absl::OkStatus();
  FF_RETURN_IF_ERROR(
      InspectImage(video.PathOf(frame),
                   {.alpha = ImageOptions::Alpha::kDrop, .resources = video.resources()}, findings)
          .status());
  const absl::StatusOr<Picture> picture = video.PictureOf(frame);
  const std::optional<Size> size = picture.ok() ? std::optional(picture->size()) : std::nullopt;
  std::set<std::string> stems;
  for (int64_t other = 0; frame == 0 && other < video.size(); ++other)
    stems.insert(StemOf(video.FileNameOf(other)));
  for (const std::string& name : video.mask_names()) {
    const std::string stem = StemOf(name);
    if (stem == StemOf(video.FileNameOf(frame))) {
      FF_RETURN_IF_ERROR(InspectMask(JoinPath(video.mask_folder(), name), soft_edges,
                                     video.resources(), size, findings));
    } else if (frame == 0 && !stems.contains(stem)) {
      findings.push_back({Kind::kBadAnnotation, JoinPath(video.mask_folder(), name),
                          "no frame has this mask's name", "name the mask after its frame", true});
    }
  }
  return absl::OkStatus();
}

}  // namespace framefeed::internal
