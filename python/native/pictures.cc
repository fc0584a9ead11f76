#include "framefeed/core/data/short_side.h"
#include "framefeed/datasets/mask_file.h"
#include "framefeed/decode/image_reader.h"
#include "framefeed/decode/label_png.h"
#include "framefeed/python/native/bindings.h"
#include "framefeed/python/native/sources.h"
#include "framefeed/python/native/values.h"
#include "framefeed/render/render.h"
#include "framefeed/sampling/orders/scale_choice.h"
#include "framefeed/transforms/picture_edits.h"
#include "nanobind/stl/array.h"
#include "nanobind/stl/pair.h"
#include "nanobind/stl/string.h"
#include "nanobind/stl/vector.h"

namespace framefeed::python {

namespace {

using Pair = std::pair<int, int>;

Pair PairOf(Size size) { return {size.height, size.width}; }

// Python's handle on deferred pixels, so that the compatible classes fold their steps too.
void BindPicture(nb::module_& module) {
  nb::enum_<Layout>(module, "Layout")
      .value("THWC", Layout::kTHWC)
      .value("TCHW", Layout::kTCHW)
      .value("CTHW", Layout::kCTHW)
      .value("THW", Layout::kTHW);
  nb::enum_<Filter>(module, "Filter")
      .value("LINEAR", Filter::kLinear)
      .value("ANTIALIAS_LINEAR", Filter::kAntialiasLinear)
      .value("ANTIALIAS_CUBIC", Filter::kAntialiasCubic)
      .value("NEAREST", Filter::kNearest)
      .value("NEAREST_OPENCV", Filter::kNearestOpenCv);
  nb::class_<Picture>(module, "Picture")
      .def("__init__",
           [](Picture* self, nb::handle array, Layout layout, bool is_clip) {
             new (self) Picture(Check(PictureOf(Copied(array), layout, is_clip)));
           })
      .def("size", [](const Picture& picture) { return PairOf(picture.size()); })
      .def("set_layout", &Picture::SetLayout)
      .def("flip", &Picture::Flip)
      .def("standardize",
           [](Picture& picture, const std::array<double, 3>& mean,
              const std::array<double, 3>& deviation) { picture.Standardize(mean, deviation); })
      .def("resize",
           [](Picture& picture, Pair size, Filter filter) {
             Unlocked([&] { return ResizePicture(picture, {size.first, size.second}, filter); });
           })
      .def("crop",
           [](Picture& picture, Pair corner, Pair size) {
             const Size whole = picture.size();
             const auto fits = [](int start, int length, int side) {
               return start >= 0 && length > 0 && length <= side - start;
             };
             if (!fits(corner.first, size.first, whole.height) ||
                 !fits(corner.second, size.second, whole.width))
               Check(InvalidArgument("the crop does not lie within the picture"));
             picture.Crop({.top = corner.first,
                           .left = corner.second,
                           .height = size.first,
                           .width = size.second});
           })
      .def("pad",
           [](Picture& picture, Pair size) {
             if (size.first < picture.size().height || size.second < picture.size().width)
               Check(InvalidArgument("the padded shape is smaller than the picture"));
             Unlocked([&] { return PadPicture(picture, {size.first, size.second}, 0, 0, {}); });
           })
      .def("render_on",
           [](const Picture& picture, const std::string& name) {
             return ToArray(Unlocked([&, device = Check(Device::Parse(name))] {
               return internal::Render(picture, device, DType::kFloat32, PoolFor(picture));
             }));
           })
      .def("render", [](const Picture& picture) {
        return ToArray(Unlocked([&] { return picture.Render(PoolFor(picture)); }));
      });
}

}  // namespace

void BindPictures(nb::module_& module) {
  BindPicture(module);
  nb::enum_<ImageOptions::Mode>(module, "ImageMode")
      .value("RGB", ImageOptions::Mode::kRgb)
      .value("AUTO", ImageOptions::Mode::kAuto)
      .value("UNCHANGED", ImageOptions::Mode::kUnchanged);
  module.def(
      "open_image", [](const Source& source, bool bgr, bool drop_alpha, bool exif_orientation,
                       bool allow_truncated, ImageOptions::Mode mode) {
        const ImageOptions options = {
            .bgr = bgr,
            .alpha = drop_alpha ? ImageOptions::Alpha::kDrop : ImageOptions::Alpha::kOverWhite,
            .exif_orientation = exif_orientation,
            .allow_truncated = allow_truncated,
            .mode = mode};
        return Picture::Images(Unlocked([&] { return OpenImage(source.bytes, options); }));
      });
  module.def("read_labels", [](nb::handle path, int soft_edges) {
    const auto rule = static_cast<internal::SoftEdges>(soft_edges);
    return ToArray(Unlocked([&, name = FromText(path)] {
                     return internal::MaskFile::Read(name, rule, {});
                   }).labels);
  });
  module.def("read_palette", [](nb::handle path) {
    return Unlocked([name = FromText(path)] { return ReadLabelPngHeader(name); }).palette;
  });
  module.def("write_png",
             [](nb::handle path, nb::handle array, const std::vector<uint8_t>& palette) {
               Unlocked([&, name = FromText(path), pixels = Copied(array)] {
                 return WritePng(name, pixels, palette);
               });
             });
  module.def("with_short_side", [](Pair size, int side) {
    Check(CheckFrameSize(size.first, size.second));
    return PairOf(Check(internal::WithShortSide({size.first, size.second}, side)));
  });
  module.def("scale_factor", [](Pair size, Pair edges) {
    return internal::Scale::Of(edges.first, edges.second).FactorFor({size.first, size.second});
  });
  module.def("scaled", [](Pair size, double factor) {
    return PairOf(Check(internal::Scaled({size.first, size.second}, factor)));
  });
  module.def("choose_scale", [](const std::vector<Pair>& pairs, bool as_range, uint64_t seed) {
    std::vector<internal::Scale> scales;
    for (const auto& [a, b] : pairs) scales.push_back(internal::Scale::Of(a, b));
    const internal::Scale scale = Check(internal::ChooseScale(scales, as_range, Random(seed)));
    return Pair(scale.long_edge, scale.short_edge);
  });
}

}  // namespace framefeed::python
