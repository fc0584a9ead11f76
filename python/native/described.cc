#include <algorithm>
#include <optional>
#include <tuple>
#include <utility>
#include <vector>

#include "framefeed/core/data/channel_axis.h"
#include "framefeed/datasets/open_frames.h"
#include "framefeed/decode/image_reader.h"
#include "framefeed/python/native/array_frames.h"
#include "framefeed/python/native/bindings.h"
#include "framefeed/python/native/clip_choice.h"
#include "framefeed/python/native/origin.h"
#include "framefeed/python/native/unopened_sample.h"
#include "framefeed/transforms/picture_edits.h"
#include "nanobind/stl/optional.h"
#include "nanobind/stl/string.h"
#include "nanobind/stl/tuple.h"
#include "nanobind/stl/vector.h"

namespace framefeed::python {

namespace {

using Opened = absl::StatusOr<Picture>;
using Names = std::optional<std::vector<std::string>>;

// A picture that no sampler chooses from.
template <typename Open>
Described PictureFrom(Open open) {
  return {[open = std::move(open)](const Opening& opening,
                                   const ClipDraw&) -> absl::StatusOr<OpenedPicture> {
    FF_ASSIGN_OR_RETURN(Picture picture, open(opening));
    return OpenedPicture{std::move(picture)};
  }};
}

absl::StatusOr<internal::OpenedFrames> OpenVideo(const Origin& origin, Opening opening,
                                                 std::optional<double> folder_fps) {
  if (!origin.bytes) {
    opening.folder_fps = folder_fps.value_or(opening.folder_fps);
    return internal::OpenedFrames::Of(origin.path, opening);
  }
  FF_ASSIGN_OR_RETURN(
      const std::shared_ptr<const VideoReader> video,
      VideoReader::Open(origin.bytes,
                        {.threads = 1, .tone_map = true, .resources = opening.reading.resources}));
  return internal::OpenedFrames{video, video};
}

void MakeClipChoice(ClipChoice* self, std::optional<std::vector<int64_t>> frames,
                    std::optional<std::vector<double>> times, std::optional<double> tolerance,
                    std::optional<double> start, std::optional<double> end,
                    std::optional<double> source_fps, nb::handle sampler, nb::handle audio) {
  ClipChoice choice = {std::move(frames),
                       std::move(times),
                       tolerance,
                       start,
                       end,
                       source_fps,
                       Check(ClipOptions::Parse(FromText(sampler), FromText(audio)))};
  Check(choice.Check());
  new (self) ClipChoice(std::move(choice));
}

Described DescribeClip(nb::handle source, const ClipChoice& choice, bool as_image) {
  return {[=, origin = Origin(source)](const Opening& opening,
                                       const ClipDraw& draw) -> absl::StatusOr<OpenedPicture> {
    FF_ASSIGN_OR_RETURN(const auto video, OpenVideo(origin, opening, choice.source_fps));
    FF_ASSIGN_OR_RETURN(OpenedPicture clip, choice.Take(video, draw));
    clip.is_file = true;
    if (!as_image) return clip;
    const internal::View& view = clip.picture.internal_views()[0];
    return OpenedPicture{Picture::Images(view.source, view.frames)};
  }};
}

Described DescribeImage(nb::handle source, ImageOptions::Mode mode) {
  return PictureFrom([mode, origin = Origin(source)](const Opening& opening) -> Opened {
    const ImageOptions options = {.resources = opening.reading.resources, .mode = mode};
    FF_ASSIGN_OR_RETURN(auto pixels, origin.bytes ? OpenImage(origin.bytes, options)
                                                  : OpenImage(origin.path, options));
    return Picture::Images(std::move(pixels));
  });
}

absl::StatusOr<Layout> LayoutOf(const Tensor& pixels, bool is_clip,
                                std::optional<bool> channels_first) {
  const Shape& shape = pixels.shape();
  if (channels_first && shape.size() > 2) return *channels_first ? Layout::kTCHW : Layout::kTHWC;
  const std::optional<Layout> layout =
      internal::LayoutOfImage({shape.end() - std::min<int64_t>(std::ssize(shape), 3), shape.end()});
  // With more axes, one before the sides may as well be of frames as of channels.
  if (layout == Layout::kTHWC || (layout && !is_clip && shape.size() <= 3)) return *layout;
  const std::string array = Describe(pixels.dtype(), shape);
  if (is_clip) return InvalidArgument(array, " is not a clip of (T, H, W, C)");
  if (shape.size() != 3) return InvalidArgument(array, " is not an image of two or three axes");
  return InvalidArgument(array, " does not tell which axis has the channels; set channels_first");
}

Opened PictureOfArray(const Tensor& pixels, bool is_clip, std::optional<bool> channels_first) {
  FF_ASSIGN_OR_RETURN(const Layout layout, LayoutOf(pixels, is_clip, channels_first));
  FF_ASSIGN_OR_RETURN(Picture picture, PictureOf(pixels, layout, is_clip));
  picture.SetLayout(Layout::kTHWC);
  return picture;
}

Described DescribePixels(nb::handle array, bool is_clip, std::optional<bool> channels_first) {
  return PictureFrom([=, pixels = Copied(array)](const Opening&) {
    return PictureOfArray(pixels, is_clip, channels_first);
  });
}

// With `length`, the array holds only the choice's `frames` of a video that is so long.
Described DescribeArrayClip(nb::handle array, const ClipChoice& choice,
                            std::optional<int64_t> length) {
  return {[=, pixels = Copied(array)](const Opening&,
                                      const ClipDraw& draw) -> absl::StatusOr<OpenedPicture> {
    FF_ASSIGN_OR_RETURN(const Picture all, PictureOfArray(pixels, /*is_clip=*/true, {}));
    if (pixels.shape().size() != 4 || all.frames_per_view() == 0)
      return InvalidArgument(Describe(pixels.dtype(), pixels.shape()),
                             " is not a clip of (T, H, W, C)");
    const auto frames =
        std::make_shared<ArrayFrames>(all, length.value_or(all.frames_per_view()),
                                      length.has_value(), choice.source_fps.value_or(1));
    return choice.Take({frames}, draw);
  }};
}

// As Pillow's convert("RGB") gives it: unturned by EXIF, and with its alpha channel left out.
Described DescribeStoredImage(nb::handle path, bool allow_truncated) {
  return PictureFrom([allow_truncated, name = FromText(path)](const Opening& opening) -> Opened {
    FF_ASSIGN_OR_RETURN(auto pixels, OpenImage(name, {.alpha = ImageOptions::Alpha::kDrop,
                                                      .exif_orientation = false,
                                                      .allow_truncated = allow_truncated,
                                                      .resources = opening.reading.resources}));
    return Picture::Images(std::move(pixels));
  });
}

Described WithoutFields(Described clip) {
  return {[open = std::move(clip.open)](const Opening& opening, const ClipDraw& draw) {
    absl::StatusOr<OpenedPicture> opened = open(opening, draw);
    if (opened.ok()) opened->brings_fields = false;
    return opened;
  }};
}

Described DescribePicture(const Picture& picture) {
  return PictureFrom([picture](const Opening&) -> Opened { return picture; });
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
                             float fill, bool holds_classes) {
  AnnotationSpec spec = SpecOf(AnnotationSpec::Kind::kMasks, array, std::move(picture),
                               std::move(axes), std::move(rows));
  spec.fill = fill;
  spec.holds_classes = holds_classes;
  return spec;
}

// The height, the width, and the counts as bytes or as a list.
using GivenRle = std::tuple<int, int, nb::object>;

AnnotationSpec DescribeRles(const std::vector<std::optional<GivenRle>>& given, Shape shape,
                            std::string picture, Names axes, Names rows, float fill,
                            bool holds_classes) {
  std::vector<std::optional<Rle>> rles;
  for (const std::optional<GivenRle>& entry : given) {
    std::optional<Rle>& rle = rles.emplace_back();
    if (!entry) continue;
    const auto& [height, width, counts] = *entry;
    if (nb::isinstance<nb::bytes>(counts)) {
      const auto text = nb::borrow<nb::bytes>(counts);
      rle = Rle{height, width, std::string(text.c_str(), text.size())};
    } else {
      rle = Rle{height, width, nb::cast<std::vector<int32_t>>(counts)};
    }
  }
  return {.kind = AnnotationSpec::Kind::kMasks,
          .content = {Tensor(), std::move(shape)},
          .picture = std::move(picture),
          .axes = std::move(axes),
          .rows = std::move(rows),
          .fill = fill,
          .holds_classes = holds_classes,
          .rles = std::move(rles)};
}

// `source` is an array, or else a file's path or a Source.
AnnotationSpec DescribeMap(nb::handle source, bool is_array, std::string picture, Names axes,
                           Masks::Kind kind, float fill, std::optional<bool> interpolates) {
  AnnotationSpec spec = {.kind = AnnotationSpec::Kind::kMap,
                         .picture = std::move(picture),
                         .axes = std::move(axes),
                         .fill = fill,
                         .map_kind = kind,
                         .interpolates = interpolates};
  if (is_array) {
    spec.content.values = Copied(source);
    return spec;
  }
  spec.open = [origin = Origin(source)](const Resources& resources) -> Opened {
    const ImageOptions options = {.resources = resources, .mode = ImageOptions::Mode::kUnchanged};
    FF_ASSIGN_OR_RETURN(auto pixels, origin.bytes ? OpenImage(origin.bytes, options)
                                                  : OpenImage(origin.path, options));
    Picture map = Picture::Images(std::move(pixels));
    if (map.channels() == 1) map.SetLayout(Layout::kTHW);
    return map;
  };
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
  const auto optional = nb::arg().none();
  nb::class_<ClipChoice>(module, "ClipChoice")
      .def("__init__", MakeClipChoice, optional, optional, optional, optional, optional, optional,
           nb::arg(), nb::arg());
  module.def("describe_clip", DescribeClip);
  module.def("describe_array_clip", DescribeArrayClip, nb::arg(), nb::arg(), optional);
  module.def("without_fields", WithoutFields);
  module.def("describe_image", DescribeImage);
  module.def("describe_pixels", DescribePixels, nb::arg(), nb::arg(), nb::arg().none());
  module.def("describe_stored_image", DescribeStoredImage);
  module.def("describe_picture", DescribePicture);
  const nb::class_<AnnotationSpec> spec(module, "AnnotationSpec");
  module.def("describe_boxes", DescribeBoxes, nb::arg(), nb::arg(), optional, optional);
  module.def("describe_masks", DescribeMasks, nb::arg(), nb::arg(), optional, optional, nb::arg(),
             nb::arg());
  module.def("describe_rles", DescribeRles, nb::arg(), nb::arg(), nb::arg(), optional, optional,
             nb::arg(), nb::arg());
  nb::enum_<Masks::Kind>(module, "MapKind")
      .value("depth", Masks::Kind::kDepth)
      .value("flow", Masks::Kind::kFlow)
      .value("values", Masks::Kind::kValues);
  module.def("describe_map", DescribeMap, nb::arg(), nb::arg(), nb::arg(), optional, nb::arg(),
             nb::arg(), optional);
  module.def("describe_keypoints", DescribeKeypoints, nb::arg(), nb::arg(), optional, optional,
             nb::arg());
  module.def("describe_rows", DescribeRows);
}

}  // namespace framefeed::python
