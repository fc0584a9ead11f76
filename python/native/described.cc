#include <algorithm>
#include <numeric>
#include <optional>
#include <utility>
#include <vector>

#include "absl/strings/str_join.h"
#include "framefeed/datasets/inspection.h"
#include "framefeed/datasets/open_frames.h"
#include "framefeed/decode/image_reader.h"
#include "framefeed/python/native/bindings.h"
#include "framefeed/python/native/drafts.h"
#include "framefeed/python/native/sources.h"
#include "framefeed/transforms/annotations.h"
#include "framefeed/transforms/picture_edits.h"
#include "nanobind/stl/optional.h"
#include "nanobind/stl/string.h"
#include "nanobind/stl/vector.h"

namespace framefeed::python {

namespace {

using Stage = Described::Stage;
using Opened = absl::StatusOr<Value>;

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

absl::StatusOr<std::shared_ptr<const FrameSource>> OpenVideo(const Origin& origin) {
  static const auto* const opening = [] {
    auto* const options = new internal::OpenedFrames::Options;
    options->reading.threads = 1;  // The loader's threads already fill the cores.
    options->reading.tone_map = true;
    options->reading.index_cache = internal::UsualCacheForSamples();
    options->photos = true;
    return options;
  }();
  if (origin.bytes) return VideoReader::Open(origin.bytes, {.threads = 1, .tone_map = true});
  FF_ASSIGN_OR_RETURN(const auto opened, internal::OpenedFrames::Of(origin.path, *opening));
  return opened.frames;
}

// `key` is empty for the only picture.
absl::StatusOr<std::string> PictureKeyAmong(const Fields& fields, const std::string& key) {
  std::vector<std::string> keys;
  for (const auto& [name, value] : fields) {
    if (std::holds_alternative<Picture>(value)) keys.push_back(name);
  }
  if (std::ranges::count(keys, key) > 0) return key;
  if (key.empty() && keys.size() == 1) return keys[0];
  return InvalidArgument("its `picture` must be the key of a Clip or an Image, and the sample has ",
                         keys.empty() ? "none" : absl::StrJoin(keys, ", "));
}

Described DescribeClip(nb::handle source, std::optional<std::vector<int64_t>> frames,
                       std::optional<std::vector<double>> times, std::optional<double> tolerance,
                       bool as_image) {
  return {Stage::kPictures,
          [as_image, origin = Origin(source),
           choice = FrameChoice{std::move(frames), std::move(times), tolerance}](
              const Fields&) -> Opened {
            FF_ASSIGN_OR_RETURN(const auto video, OpenVideo(origin));
            FF_ASSIGN_OR_RETURN(const std::vector<int64_t> chosen, choice.Among(*video));
            FF_ASSIGN_OR_RETURN(const Picture clip, video->Defer(chosen));
            const internal::View& view = clip.internal_views()[0];
            return as_image ? Picture::Images(view.source, view.frames) : clip;
          }};
}

Described DescribeImage(nb::handle source) {
  return {Stage::kPictures, [origin = Origin(source)](const Fields&) -> Opened {
            FF_ASSIGN_OR_RETURN(auto pixels,
                                origin.bytes ? OpenImage(origin.bytes) : OpenImage(origin.path));
            return Picture::Images(std::move(pixels));
          }};
}

Described DescribePixels(nb::handle array, bool is_clip) {
  return {Stage::kPictures, [=, pixels = Copied(array)](const Fields&) -> Opened {
            return PictureOf(pixels, Layout::kTHWC, is_clip);
          }};
}

Described DescribeBoxes(nb::handle array, const std::string& picture,
                        const std::optional<std::vector<std::string>>& rows) {
  return {Stage::kBoxes, [=, corners = Copied(array)](const Fields& fields) -> Opened {
            FF_ASSIGN_OR_RETURN(const std::string key, PictureKeyAmong(fields, picture));
            FF_ASSIGN_OR_RETURN(Boxes boxes, BoxesOf(corners, {key}));
            boxes.per_box_keys = rows ? *rows : UsualRowsOf(boxes, fields);
            for (const std::string& row : boxes.per_box_keys) {
              if (!fields.contains(row))
                return InvalidArgument("its `rows` has '", row, "', but the sample has not");
            }
            return boxes;
          }};
}

Described DescribeMasks(nb::handle array, const std::string& picture, uint8_t fill) {
  return {Stage::kMasksAndPoints, [=, labels = Copied(array)](const Fields& fields) -> Opened {
            FF_ASSIGN_OR_RETURN(const std::string key, PictureKeyAmong(fields, picture));
            const Picture& own = std::get<Picture>(fields.at(key));
            const bool several = labels.shape().size() > 2;
            FF_ASSIGN_OR_RETURN(Picture pixels, PictureOf(labels, Layout::kTHW, several));
            if (pixels.size() != own.size())
              return InvalidArgument(
                  internal::SizesDiffer(pixels.size(), "its picture is", own.size()));
            return Masks{key, std::move(pixels), Filter::kNearestPillow,
                         /*stacked=*/!several || own.is_clip(), fill};
          }};
}

Described DescribeKeypoints(nb::handle array, const std::string& picture,
                            const std::vector<int>& mirrored) {
  return {Stage::kMasksAndPoints, [=, points = Copied(array)](const Fields& fields) -> Opened {
            FF_ASSIGN_OR_RETURN(const std::string key, PictureKeyAmong(fields, picture));
            const Keypoints keypoints = {points, key, mirrored};
            FF_RETURN_IF_ERROR(internal::CheckKeypoints(keypoints));
            return keypoints;
          }};
}

}  // namespace

void BindDescribed(nb::module_& module) {
  const nb::class_<Described> described(module, "Described");
  module.def("describe_clip", DescribeClip, nb::arg(), nb::arg().none(), nb::arg().none(),
             nb::arg().none(), nb::arg());
  module.def("describe_image", DescribeImage);
  module.def("describe_pixels", DescribePixels);
  module.def("describe_boxes", DescribeBoxes, nb::arg(), nb::arg(), nb::arg().none());
  module.def("describe_masks", DescribeMasks);
  module.def("describe_keypoints", DescribeKeypoints);
}

}  // namespace framefeed::python
