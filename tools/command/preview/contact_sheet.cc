#include "framefeed/tools/command/preview/contact_sheet.h"

#include <algorithm>
#include <cmath>
#include <map>
#include <optional>

#include "absl/strings/numbers.h"
#include "absl/strings/str_join.h"
#include "absl/strings/strip.h"
#include "framefeed/tools/command/preview/object_marks.h"
#include "framefeed/tools/command/preview/shown_frames.h"
#include "framefeed/transforms/base/annotation_axes.h"
#include "framefeed/transforms/base/annotations.h"
#include "opencv2/core.hpp"
#include "opencv2/imgproc.hpp"

namespace framefeed::command {

namespace {

constexpr int kGap = 6;
constexpr int kCaptionHeight = 22;
constexpr int kSheetWidth = 1400;
constexpr int kFont = cv::FONT_HERSHEY_SIMPLEX;
constexpr double kFontScale = 0.42;
constexpr int kVoid = 255;

cv::Scalar Background() { return {32, 32, 36}; }

cv::Mat MatOf(const Tensor& pixels) {
  return cv::Mat(static_cast<int>(pixels.shape()[0]), static_cast<int>(pixels.shape()[1]),
                 pixels.shape().size() == 3 ? CV_8UC3 : CV_8UC1, pixels.data());
}

absl::StatusOr<Tensor> Blank(int64_t height, int64_t width) {
  FF_RETURN_IF_ERROR(CheckFrameSize(height, width));
  FF_ASSIGN_OR_RETURN(Tensor pixels, Tensor::Allocate(DType::kUint8, {height, width, 3}));
  MatOf(pixels).setTo(Background());
  return pixels;
}

// Steps of the golden angle keep neighbours' hues apart.
cv::Scalar ColorOf(int64_t number) {
  cv::Scalar color;
  for (int c = 0; c < 3; ++c)
    color[c] = 160 + 95 * std::cos(2.4 * static_cast<double>(number) - 2.094 * c);
  return color;
}

template <typename T>
const T* FieldOf(const Sample& sample, std::string_view key) {
  const auto found = sample.fields.find(key);
  return found == sample.fields.end() ? nullptr : std::get_if<T>(&found->second);
}

// Labels as uint8, from that or from int32. The latter share its ids, as there are few colours.
absl::StatusOr<Tensor> IdsOf(const Masks& masks) {
  FF_ASSIGN_OR_RETURN(Tensor labels, masks.pixels.Render());
  if (labels.dtype() == DType::kUint8) return labels;
  FF_ASSIGN_OR_RETURN(Tensor ids, Tensor::Allocate(DType::kUint8, labels.shape()));
  uint8_t* id = ids.values<uint8_t>().data();
  for (const int32_t label : labels.values<int32_t>()) {
    const bool is_void = label < 0 || static_cast<float>(label) == masks.fill;
    *id++ = static_cast<uint8_t>(label == 0 ? 0 : is_void ? kVoid : 1 + (label - 1) % (kVoid - 1));
  }
  return ids;
}

// A mask of 0 and 1 takes the colour of `instance`, and one of several ids those of its ids.
void Tint(cv::Mat frame, const Tensor& labels, int64_t instance) {
  cv::Mat ids;
  cv::resize(MatOf(labels), ids, frame.size(), 0, 0, cv::INTER_NEAREST_EXACT);
  for (int y = 0; y < frame.rows; ++y) {
    for (int x = 0; x < frame.cols; ++x) {
      const int id = ids.at<uint8_t>(y, x);
      if (id == 0) continue;
      const cv::Scalar color = id == kVoid ? cv::Scalar::all(255) : ColorOf(instance + (id - 1));
      auto& pixel = frame.at<cv::Vec3b>(y, x);
      for (int c = 0; c < 3; ++c) pixel[c] = cv::saturate_cast<uint8_t>((pixel[c] + color[c]) / 2);
    }
  }
}

// Crowds and proposals are no objects, and stay in the background.
void DrawBox(cv::Mat frame, double zoom, const BoxFormat::Box& corners, const ObjectMark& mark,
             bool is_object) {
  const auto [x1, y1, x2, y2] = corners;
  const cv::Point corner(cvRound(x1 * zoom), cvRound(y1 * zoom));
  const cv::Scalar color = is_object ? ColorOf(mark.color) : cv::Scalar::all(200);
  cv::rectangle(frame, corner, {cvRound(x2 * zoom) - 1, cvRound(y2 * zoom) - 1}, color,
                is_object ? 2 : 1);
  if (mark.tag.empty()) return;
  const cv::Size size = cv::getTextSize(mark.tag, kFont, kFontScale, 1, nullptr) + cv::Size(4, 6);
  const cv::Rect tag({corner.x, std::max(corner.y - size.height, 0)}, size);
  cv::rectangle(frame, tag, color, cv::FILLED);
  cv::putText(frame, mark.tag, {tag.x + 2, tag.br().y - 4}, kFont, kFontScale, {0, 0, 0}, 1,
              cv::LINE_AA);
}

// The transform Views stacks `count` views under KEY, and gives each its own annotations, such as
// KEY_2_boxes. This is that number, or nothing for any other field.
std::optional<int> ViewNumberIn(std::string_view name, const std::string& key) {
  int number = 0;
  if (!absl::ConsumePrefix(&name, key + "_") || name.find('_') == std::string_view::npos ||
      !absl::SimpleAtoi(name.substr(0, name.find('_')), &number) || number < 0)
    return std::nullopt;
  return number;
}

std::string CaptionOf(const Sample& sample, std::string_view path,
                      std::span<const std::string> classes) {
  std::vector<std::string> labels;
  const auto* const label = FieldOf<int64_t>(sample, "label");
  if (const auto* present = FieldOf<Tensor>(sample, "labels");
      present && present->dtype() == DType::kFloat32) {
    for (int64_t i = 0; i < present->size(); ++i) {
      if (present->values<float>()[i] > 0) labels.push_back(NameOfLabel(i, classes));
    }
  } else if (label != nullptr && *label >= 0) {
    labels.push_back(NameOfLabel(*label, classes));
  }
  return absl::StrCat(absl::StrJoin(labels, ", "), labels.empty() ? "" : " | ",
                      path.substr(path.rfind('/') + 1));
}

// Draws the annotations of the picture `key` on its shown frames.
class Annotations {
 public:
  // `times` are the positions of those frames in the clip.
  static absl::StatusOr<Annotations> Of(const Sample& sample, const std::string& key,
                                        std::span<const int64_t> times,
                                        std::span<const std::string> classes) {
    Annotations annotations(sample, key, times, classes);
    for (const std::string& name : internal::KeysThatFollow(key, sample.fields)) {
      annotations.keys_.push_back(name);
      const int64_t number = ViewNumberIn(name, key).value_or(0);
      annotations.stacked_ = std::max(annotations.stacked_, number + 1);
      const auto* const masks = FieldOf<Masks>(sample, name);
      if (!masks || masks->kind != Masks::Kind::kLabels) continue;
      const DType dtype = masks->pixels.dtype();
      if (dtype != DType::kUint8 && dtype != DType::kInt32) continue;
      FF_ASSIGN_OR_RETURN(const Value shown,
                          masks->axes.frames
                              ? internal::SelectAlong(internal::Axis::kTime, times, *masks)
                              : absl::StatusOr<Value>(*masks));
      FF_ASSIGN_OR_RETURN(const Tensor pixels, IdsOf(std::get<Masks>(shown)));
      const PictureForm form = std::get<Masks>(shown).pixels.form();
      const Shape shape = {form.views, form.frames_per_view, form.size.height, form.size.width};
      annotations.masks_[name] = {AnnotationOf(shown)->axes, internal::WithShape(pixels, shape)};
    }
    return annotations;
  }

  // `place` counts the shown frames.
  void Draw(const cv::Mat& frame, int view, int place) const {
    const Moment moment = {view, times_[place]};
    for (const auto& [name, rendered] : masks_) {
      if (!IsOfView(name, view)) continue;
      const auto& [axes, masks] = rendered;
      const Tensor layers = masks.Row(view % masks.shape()[0]);
      const auto [first, count] = EntriesAt(axes, layers.shape()[0], {view, place});
      const auto marks = MarksOf(*FieldOf<Masks>(sample_, name), count, moment, sample_, classes_);
      for (int64_t i = 0; i < count; ++i) Tint(frame, layers.Row(first + i), marks[i].color);
    }
    for (const std::string& name : keys_) {
      if (const auto* boxes = FieldOf<Boxes>(sample_, name); boxes && IsOfView(name, view))
        DrawBoxes(frame, name, *boxes, moment);
    }
    for (const std::string& name : keys_) {
      const auto* const points = FieldOf<Keypoints>(sample_, name);
      if (points && IsOfView(name, view) && internal::CheckKeypoints(*points).ok())
        DrawKeypoints(frame, *points, moment);
    }
  }

 private:
  Annotations(const Sample& sample, const std::string& key, std::span<const int64_t> times,
              std::span<const std::string> classes)
      : sample_(sample),
        key_(key),
        picture_(*FieldOf<Picture>(sample, key)),
        times_(times),
        classes_(classes) {}

  bool IsOfView(const std::string& name, int view) const {
    const std::optional<int> number = ViewNumberIn(name, key_);
    return !number || picture_.views() % stacked_ != 0 ||
           *number == view * stacked_ / picture_.views();
  }

  double ZoomOf(const cv::Mat& frame) const {
    return static_cast<double>(frame.cols) / picture_.size().width;
  }

  void DrawBoxes(const cv::Mat& frame, const std::string& name, const Boxes& boxes,
                 Moment moment) const {
    const auto [first, count] = EntriesAt(boxes.axes, std::ssize(boxes.corners), moment);
    const std::vector<ObjectMark> marks = MarksOf(boxes, count, moment, sample_, classes_);
    for (int64_t i = 0; i < count; ++i) {
      const BoxFormat::Box& box = boxes.corners[first + i];
      if (box == BoxFormat::Box{}) continue;
      const bool is_object = name == "boxes" || boxes.axes.frames || !marks[i].tag.empty();
      DrawBox(frame, ZoomOf(frame), boxes.format.ToCorners(box), marks[i], is_object);
    }
  }

  // The points of a track have its colour, and any others that of their own number.
  void DrawKeypoints(const cv::Mat& frame, const Keypoints& keypoints, Moment moment) const {
    const Tensor& points = keypoints.points;
    const int64_t numbers = points.shape().back();
    const int64_t per_object = points.shape().end()[-2];
    const auto [first, count] = EntriesAt(keypoints.axes, points.size() / numbers, moment);
    if (count == 0) return;
    const auto marks = MarksOf(keypoints, count / per_object, moment, sample_, classes_);
    const bool are_tracks = keypoints.axes.frames && keypoints.axes.objects;
    const double zoom = ZoomOf(frame);
    for (int64_t i = 0; i < count; ++i) {
      const auto point = points.values<float>().subspan((first + i) * numbers, numbers);
      if ((numbers == 3 && point[2] <= 0) || std::isnan(point[0] + point[1])) continue;
      const cv::Point centre(cvRound(point[0] * zoom), cvRound(point[1] * zoom));
      // A dark rim sets a point off from its track's mask.
      if (are_tracks) cv::circle(frame, centre, 4, {0, 0, 0}, cv::FILLED, cv::LINE_AA);
      const int64_t color = are_tracks ? marks[i / per_object].color : i % per_object;
      cv::circle(frame, centre, 3, ColorOf(color), cv::FILLED, cv::LINE_AA);
    }
  }

  const Sample& sample_;
  const std::string& key_;
  const Picture& picture_;
  std::span<const int64_t> times_;
  std::span<const std::string> classes_;
  std::vector<std::string> keys_;
  // How many views with annotations of their own the picture stacks.
  int64_t stacked_ = 1;
  // By key, the axes and the uint8 (views, entries, H, W) of the shown frames alone.
  std::map<std::string, std::pair<Axes, Tensor>> masks_;
};

}  // namespace

absl::StatusOr<std::vector<Tensor>> DrawSample(const Sample& sample, std::string_view path,
                                               std::span<const std::string> classes) {
  std::vector<Tensor> tiles;
  for (const auto& [key, value] : sample.fields) {
    const auto* const picture = std::get_if<Picture>(&value);
    if (picture == nullptr || picture->frames_per_view() == 0) continue;
    FF_ASSIGN_OR_RETURN(const ShownFrames shown, ShownFrames::Of(*picture));
    FF_ASSIGN_OR_RETURN(const Annotations annotations,
                        Annotations::Of(sample, key, shown.times, classes));
    const int count = static_cast<int>(shown.times.size());
    const auto [height, width] = shown.size;
    for (int view = 0; view < picture->views(); ++view) {
      FF_ASSIGN_OR_RETURN(const Tensor tile,
                          Blank(height + kCaptionHeight, count * (width + 1) - 1));
      for (int i = 0; i < count; ++i) {
        cv::Mat frame = MatOf(tile)(cv::Rect(i * (width + 1), 0, width, height));
        MatOf(shown.pixels.Row(view).Row(i)).copyTo(frame);
        annotations.Draw(frame, view, i);
      }
      const std::string caption = absl::StrCat(CaptionOf(sample, path, classes), " | ", key, " ",
                                               Describe(picture->dtype(), picture->shape()));
      cv::Mat whole = MatOf(tile);
      cv::putText(whole, caption, {0, height + 15}, kFont, kFontScale, cv::Scalar::all(230), 1,
                  cv::LINE_AA);
      tiles.push_back(tile);
    }
  }
  return tiles;
}

absl::StatusOr<Tensor> ArrangeTiles(std::span<const Tensor> tiles) {
  std::vector<cv::Rect> places;
  cv::Point next(kGap, kGap);
  cv::Point end;
  for (const Tensor& tile : tiles) {
    const cv::Size size = MatOf(tile).size();
    if (next.x > kGap && next.x + size.width > kSheetWidth) next = {kGap, end.y};
    places.emplace_back(next, size);
    next.x += size.width + kGap;
    end = {std::max(end.x, next.x), std::max(end.y, next.y + size.height + kGap)};
  }
  FF_ASSIGN_OR_RETURN(Tensor sheet,
                      WithContext(Blank(end.y, end.x), "the sheet needs fewer samples"));
  for (size_t i = 0; i < tiles.size(); ++i) MatOf(tiles[i]).copyTo(MatOf(sheet)(places[i]));
  return sheet;
}

}  // namespace framefeed::command
