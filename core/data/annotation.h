#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <utility>
#include <variant>
#include <vector>

#include "framefeed/core/data/box_format.h"
#include "framefeed/core/data/picture.h"
#include "framefeed/core/data/tensor.h"

namespace framefeed {

// The leading axes of an annotation. Those that it has come in the order of these members, and the
// annotation holds one entry, such as a box or a mask, for each combination of their positions. The
// number of objects is therefore whatever the other lengths leave.
struct Axes {
  bool operator==(const Axes&) const = default;

  std::optional<int64_t> views = {};
  std::optional<int64_t> frames = {};
  bool objects = false;
};

// What every annotation states where it is made, so that no later step has to guess it from
// lengths. The annotations of one picture and one group have the same objects in the same order,
// and an annotation with an axis of frames has as many as its picture.
struct Annotation {
  std::string picture_key;  // The field that it moves with.
  std::string group = {};   // Empty if no other annotation shares its objects.
  Axes axes = {};
  // Whether its numbers are the dataset's classes, which a mix of datasets renumbers.
  bool holds_classes = false;
};

// A box for each object or, with an axis of frames, a track. A track is four zeros in the frames
// that do not show it.
struct Boxes : Annotation {
  Boxes(std::string picture, std::vector<BoxFormat::Box> boxes, std::string group_name = {})
      : Annotation{std::move(picture), std::move(group_name), {.objects = true}},
        corners(std::move(boxes)) {}

  std::vector<BoxFormat::Box> corners;  // x1, y1, x2, y2, half-open.
  // In any but the default, `corners` holds that format's numbers, and the boxes cannot be moved.
  BoxFormat format = {};
  // Set while these are only some of the tracks' frames. No object is dropped then, since another
  // frame may show it.
  bool is_excerpt = false;
  // For each box, the share of its area that the picture's edges have not cut off so far. Boxes
  // beyond the end of this list are whole.
  std::vector<float> visibility = {};
};

// A value for each pixel of a picture: label maps, other dense maps or, with an axis of objects,
// instance masks. A batch lists those of objects, and stacks the others.
struct Masks : Annotation {
  // Flow has two channels, x and y in pixels, which turn and stretch with the picture.
  enum class Kind { kLabels, kDepth, kFlow, kValues };

  // A frame for each entry. The views are these pixels' own, and not in `axes`.
  Picture pixels;
  Filter filter = Filter::kNearest;
  float fill = 0;  // What padding gets, such as a value that the loss ignores.
  Kind kind = Kind::kLabels;
};

// Each entry is float32 (k, 2) of x and y, or (k, 3) with a visibility. A crop sets all three
// numbers of a point that it cuts off to 0.
struct Keypoints : Annotation {
  Tensor points;
  // For each of the k points, the one whose place it takes in a mirror image. Empty if none swap.
  // A point whose partner is unknown has -1, and cannot be mirrored.
  std::vector<int> mirrored = {};
};

// An object of the host language, passed through untouched.
struct Opaque {
  std::shared_ptr<void> object;
  // What transforms can read of it, if it is a path, a number or a list of either.
  std::vector<std::string> texts = {};
  std::vector<double> numbers = {};
};

// Entries that belong to objects or frames and have no geometry, such as labels or frame numbers.
struct Rows : Annotation {
  // The entries of a list in the host language, flattened over the axes.
  using Items = std::vector<std::variant<int64_t, double, Opaque>>;

  std::variant<Tensor, Items> values;
  // Set for an array that seems to hold geometry in a form that no transform knows. Moving its
  // picture is then an error, since the array would silently stay behind.
  bool pins_picture = false;

  // Which of the fields that framefeed adds to a clip these are, whatever key they have by now.
  enum class Fact { kNone, kFrameIndices, kFrameTimes, kIsRealFrame, kFps };
  Fact fact = Fact::kNone;
  // Whether the field is left out where it cannot be kept right or batched, instead of an error.
  bool is_optional = false;
  // For kFrameTimes and kIsRealFrame, the video's number of each entry's frame.
  std::vector<int64_t> frames = {};
};

}  // namespace framefeed
