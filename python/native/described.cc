#include <numeric>
#include <optional>
#include <utility>
#include <vector>

#include "framefeed/datasets/open_frames.h"
#include "framefeed/decode/image_reader.h"
#include "framefeed/python/native/bindings.h"
#include "framefeed/python/native/sources.h"
#include "framefeed/python/native/unopened_sample.h"
#include "framefeed/transforms/picture_edits.h"
#include "nanobind/stl/optional.h"
#include "nanobind/stl/string.h"
#include "nanobind/stl/vector.h"

namespace framefeed::python {

namespace {

using Opened = absl::StatusOr<Picture>;
using Names = std::optional<std::vector<std::string>>;

// A path, which is opened later, or a Source.
struct Origin {
  explicit Origin(nb::handle object) {
    if (nb::isinstance<Source>(object)) {
      bytes = nb::cast<const Source&>(object).bytes;
    } else {
      path = FromText(object);
    }
  }

  std::string path;
  std::shared_ptr<const ByteSource> bytes;
};

struct FrameChoice {
  absl::StatusOr<std::vector<int64_t>> Among(const FrameSource& video) const {
    if (frames) return *frames;
    std::vector<int64_t> chosen(times ? 0 : video.size());
    std::iota(chosen.begin(), chosen.end(), 0);
    for (const double seconds : times.value_or(std::vector<double>())) {
      FF_ASSIGN_OR_RETURN(chosen.emplace_back(), tolerance ? video.IndexNearest(seconds, tolerance)
                                                           : video.IndexAt(seconds));
    }
    return chosen;
  }

  std::optional<std::vector<int64_t>> frames;
  std::optional<std::vector<double>> times;
  std::optional<double> tolerance;
};

absl::StatusOr<std::shared_ptr<const FrameSource>> OpenVideo(const Origin& origin,
                                                             const Opening& opening) {
  if (origin.bytes)
    return VideoReader::Open(
        origin.bytes, {.threads = 1, .tone_map = true, .resources = opening.reading.resources});
  FF_ASSIGN_OR_RETURN(const auto opened, internal::OpenedFrames::Of(origin.path, opening));
  return opened.frames;
}

Described DescribeClip(nb::handle source, std::optional<std::vector<int64_t>> frames,
                       std::optional<std::vector<double>> times, std::optional<double> tolerance,
                       bool as_image) {
  return {[as_image, origin = Origin(source),
           choice = FrameChoice{std::move(frames), std::move(times), tolerance}](
              const Opening& opening) -> Opened {
    FF_ASSIGN_OR_RETURN(const auto video, OpenVideo(origin, opening));
    FF_ASSIGN_OR_RETURN(const std::vector<int64_t> chosen, choice.Among(*video));
    FF_ASSIGN_OR_RETURN(const Picture clip, video->Defer(chosen));
    const internal::View& view = clip.internal_views()[0];
    return as_image ? Picture::Images(view.source, view.frames) : clip;
  }};
}

Described DescribeImage(nb::handle source) {
  return {[origin = Origin(source)](const Opening& opening) -> Opened {
    const ImageOptions options = {.resources = opening.reading.resources};
    FF_ASSIGN_OR_RETURN(auto pixels, origin.bytes ? OpenImage(origin.bytes, options)
                                                  : OpenImage(origin.path, options));
    return Picture::Images(std::move(pixels));
  }};
}

Described DescribePixels(nb::handle array, bool is_clip) {
  return {[=, pixels = Copied(array)](const Opening&) -> Opened {
    return PictureOf(pixels, Layout::kTHWC, is_clip);
  }};
}

// As Pillow's convert("RGB") gives it: unturned by EXIF, and with its alpha channel left out.
Described DescribeStoredImage(nb::handle path, bool allow_truncated) {
  return {[allow_truncated, name = FromText(path)](const Opening& opening) -> Opened {
    FF_ASSIGN_OR_RETURN(auto pixels, OpenImage(name, {.alpha = ImageOptions::Alpha::kDrop,
                                                      .exif_orientation = false,
                                                      .allow_truncated = allow_truncated,
                                                      .resources = opening.reading.resources}));
    return Picture::Images(std::move(pixels));
  }};
}

Described DescribePicture(const Picture& picture) {
  return {[picture](const Opening&) -> Opened { return picture; }};
}

AnnotationSpec SpecOf(AnnotationSpec::Kind kind, nb::handle array, std::string picture, Names axes,
                      Names rows) {
  const Tensor tensor = Copied(array);
  return {kind, {tensor, tensor.shape()}, std::move(picture), std::move(axes), std::move(rows)};
}

AnnotationSpec DescribeBoxes(nb::handle array, std::string picture, Names axes, Names rows) {
  return SpecOf(AnnotationSpec::Kind::kBoxes, array, std::move(picture), std::move(axes),
                std::move(rows));
}

AnnotationSpec DescribeMasks(nb::handle array, std::string picture, Names axes, Names rows,
                             uint8_t fill, bool holds_classes) {
  AnnotationSpec spec = SpecOf(AnnotationSpec::Kind::kMasks, array, std::move(picture),
                               std::move(axes), std::move(rows));
  spec.fill = fill;
  spec.holds_classes = holds_classes;
  return spec;
}

AnnotationSpec DescribeKeypoints(nb::handle array, std::string picture, Names axes, Names rows,
                                 std::vector<int> mirrored) {
  AnnotationSpec spec = SpecOf(AnnotationSpec::Kind::kKeypoints, array, std::move(picture),
                               std::move(axes), std::move(rows));
  spec.mirrored = std::move(mirrored);
  return spec;
}

AnnotationSpec DescribeRows(nb::handle values, std::string picture,
                            const std::vector<std::string>& axes) {
  std::optional<RowValues> content = axes.empty() ? std::nullopt : RowValuesOf(values, axes.size());
  if (!content)
    Check(InvalidArgument("Rows need `axes`, and an array or lists with a level for each of them"));
  return {AnnotationSpec::Kind::kRows, *std::move(content), std::move(picture), axes};
}

}  // namespace

void BindDescribed(nb::module_& module) {
  const nb::class_<Described> described(module, "Described");
  module.def("describe_clip", DescribeClip, nb::arg(), nb::arg().none(), nb::arg().none(),
             nb::arg().none(), nb::arg());
  module.def("describe_image", DescribeImage);
  module.def("describe_pixels", DescribePixels);
  module.def("describe_stored_image", DescribeStoredImage);
  module.def("describe_picture", DescribePicture);
  const nb::class_<AnnotationSpec> spec(module, "AnnotationSpec");
  const auto optional = nb::arg().none();
  module.def("describe_boxes", DescribeBoxes, nb::arg(), nb::arg(), optional, optional);
  module.def("describe_masks", DescribeMasks, nb::arg(), nb::arg(), optional, optional, nb::arg(),
             nb::arg());
  module.def("describe_keypoints", DescribeKeypoints, nb::arg(), nb::arg(), optional, optional,
             nb::arg());
  module.def("describe_rows", DescribeRows);
}

}  // namespace framefeed::python
