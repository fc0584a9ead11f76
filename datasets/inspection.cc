#include "framefeed/datasets/inspection.h"

#include <utility>

#include "framefeed/core/warnings.h"
#include "framefeed/decode/image_reader.h"
#include "framefeed/io/frame_names.h"
#include "framefeed/io/location.h"

namespace framefeed::internal {

namespace {

using Kind = Finding::Kind;

}  // namespace

absl::Status NoteUnreadable(const std::string& path, const absl::Status& status,
                            Findings& findings) {
  if (status.ok() || !BlamesTheFile(status)) return status;
  findings.push_back({Kind::kUnreadable, path, CauseOf(status, path),
                      absl::IsNotFound(status)
                          ? "restore the file, or correct its path or the dataset's root"
                          : kCopyAgain});
  return absl::OkStatus();
}

absl::Status NoteBadMask(const std::string& path, const absl::Status& status, Findings& findings) {
  FF_RETURN_IF_ERROR(NoteUnreadable(path, status, findings));
  if (status.ok()) return status;
  const bool is_ambiguous = absl::IsInvalidArgument(status);
  findings.back().kind = is_ambiguous ? Kind::kAmbiguous : Kind::kBadAnnotation;
  findings.back().remedy = is_ambiguous ? "change the config or the mask as the message says"
                                        : "save the mask again as a palette or grey PNG";
  return absl::OkStatus();
}

absl::Status UnlessChecking(const absl::Status& fault, const std::string& path,
                            std::string remedy) {
  if (fault.ok() || !BlamesTheFile(fault)) return fault;
  const absl::Status refusal =
      Refuse({Warning::Kind::kBadAnnotation, path, CauseOf(fault, path), std::move(remedy)});
  return refusal.ok() ? refusal : fault;
}

std::string SizesDiffer(Size size, std::string_view other, Size others_size) {
  return absl::StrCat("it is ", size.width, "x", size.height, ", but ", other, " ",
                      others_size.width, "x", others_size.height);
}

absl::StatusOr<std::optional<Size>> InspectImage(const std::string& path, ImageOptions options,
                                                 Findings& findings) {
  const bool tolerated = std::exchange(options.allow_truncated, false);
  const auto pixels = OpenImage(path, options);
  ImageOptions strict = options;
  strict.refuse_doubtful = true;
  const absl::Status doubt = pixels.ok() ? ReadImage(path, strict).status() : pixels.status();
  if (doubt.ok()) return (*pixels)->frame_size();
  const absl::Status status =
      pixels.ok() ? Picture::Images(*pixels).Render().status() : pixels.status();
  if (status.ok() && BlamesTheFile(doubt)) {
    findings.push_back({Kind::kDoubtful, path, CauseOf(doubt, path),
                        "look at it, as part of the picture may be wrong, and copy it again if so",
                        /*warning=*/true});
  }
  FF_RETURN_IF_ERROR(NoteUnreadable(path, status, findings));
  if (!pixels.ok()) return std::nullopt;
  options.allow_truncated = true;
  if (!status.ok() && ReadImage(path, options).ok()) {
    findings.back().kind = Kind::kTruncated;
    findings.back().warning = tolerated;
  }
  return (*pixels)->frame_size();
}

absl::Status InspectFrameFolder(const std::string& folder, const Resources& resources,
                                Findings& findings) {
  const auto names = ListFrames(folder, IsImageName, resources);
  if (!names.ok()) return NoteUnreadable(folder, names.status(), findings);
  std::optional<Size> first;
  for (const std::string& name : *names) {
    const std::string path = JoinPath(folder, name);
    FF_ASSIGN_OR_RETURN(const std::optional<Size> size,
                        InspectImage(path, {.resources = resources}, findings));
    if (!first) first = size;
    if (size && size != first) {
      findings.push_back({Kind::kSizeMismatch, path,
                          SizesDiffer(*size, "the first frame is", *first),
                          "extract the folder's frames again, at one size"});
    }
  }
  return absl::OkStatus();
}

}  // namespace framefeed::internal
