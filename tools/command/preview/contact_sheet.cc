#include "framefeed/tools/command/preview/contact_sheet.h"

#include <algorithm>
#include <cmath>

#include "absl/strings/str_join.h"
#include "framefeed/tools/command/preview/shown_frames.h"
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

std::string NameOfLabel(int64_t label, std::span<const std::string> classes) {
  return label >= 0 && label < std::ssize(classes) ? classes[label] : absl::StrCat(label);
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
      const cv::Scalar color = id == kVoid ? cv::Scalar::all(255) : ColorOf(instance + id - 1);
      auto& pixel = frame.at<cv::Vec3b>(y, x);
      for (int c = 0; c < 3; ++c) pixel[c] = cv::saturate_cast<uint8_t>((pixel[c] + color[c]) / 2);
    }
  }
}

// The int64 classes of the boxes' objects, if their group has any.
const Tensor* ClassesOf(const Boxes& boxes, const Sample& sample) {
  for (const auto& [key, value] : sample.fields) {
    const auto* const rows = std::get_if<Rows>(&value);
    if (rows == nullptr || !rows->holds_classes || rows->group != boxes.group ||
        rows->picture_key != boxes.picture_key)
      continue;
    const Tensor* const labels = TensorIn(value);
    if (labels && labels->dtype() == DType::kInt64 && labels->size() == std::ssize(boxes.corners))
      return labels;
  }
  return nullptr;
}

// The entries of an annotation that one frame of one view shows: the first, and how many.
std::pair<int64_t, int64_t> EntriesAt(const Axes& axes, int64_t entries, int view, int64_t time) {
  const int64_t views = axes.views.value_or(1);
  const int64_t frames = axes.frames.value_or(1);
  const int64_t objects = entries / (views * frames);
  return {(view % views * frames + time % frames) * objects, objects};
}

void DrawBoxes(cv::Mat frame, double zoom, const Sample& sample, const std::string& key,
               const Boxes& boxes, std::span<const std::string> classes) {
  const Tensor* const labels = ClassesOf(boxes, sample);
  for (int64_t i = -1; const BoxFormat::Box& box : boxes.corners) {
    ++i;
    if (box == BoxFormat::Box{}) continue;
    const auto [x1, y1, x2, y2] = boxes.format.ToCorners(box);
    const cv::Point corner(cvRound(x1 * zoom), cvRound(y1 * zoom));
    // Crowds and proposals stay in the background.
    const bool object = key == "boxes" || labels != nullptr;
    const cv::Scalar color = object ? ColorOf(i) : cv::Scalar::all(200);
    cv::rectangle(frame, corner, {cvRound(x2 * zoom) - 1, cvRound(y2 * zoom) - 1}, color,
                  object ? 2 : 1);
    if (labels != nullptr) {
      const std::string name = NameOfLabel(labels->values<int64_t>()[i], classes);
      const cv::Size size = cv::getTextSize(name, kFont, kFontScale, 1, nullptr) + cv::Size(4, 6);
      const cv::Rect tag({corner.x, std::max(corner.y - size.height, 0)}, size);
      cv::rectangle(frame, tag, color, cv::FILLED);
      cv::putText(frame, name, {tag.x + 2, tag.br().y - 4}, kFont, kFontScale, {0, 0, 0}, 1,
                  cv::LINE_AA);
    }
  }
}

void DrawKeypoints(cv::Mat frame, double zoom, const Keypoints& keypoints, int view, int64_t time) {
  const Tensor& points = keypoints.points;
  const int64_t numbers = points.shape().back();
  const int64_t per_object = points.shape().end()[-2];
  const std::span<const float> values = points.values<float>();
  const auto [first, count] = EntriesAt(keypoints.axes, points.size() / numbers, view, time);
  for (int64_t i = first; i < first + count; ++i) {
    const std::span<const float> point = values.subspan(i * numbers, numbers);
    if (numbers == 3 && point[2] <= 0) continue;
    const cv::Point centre(cvRound(point[0] * zoom), cvRound(point[1] * zoom));
    cv::circle(frame, centre, 3, ColorOf(i % per_object), cv::FILLED, cv::LINE_AA);
  }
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

// Draws the annotations of the picture `key` on one of its frames.
class Annotations {
 public:
  static absl::StatusOr<Annotations> Of(const Sample& sample, const std::string& key,
                                        std::span<const std::string> classes) {
    Annotations annotations(sample, *FieldOf<Picture>(sample, key), classes);
    for (const auto& [name, value] : sample.fields) {
      if (const auto* boxes = std::get_if<Boxes>(&value); boxes && boxes->picture_key == key)
        annotations.box_keys_.push_back(name);
      if (const auto* points = std::get_if<Keypoints>(&value);
          points && points->picture_key == key && internal::CheckKeypoints(*points).ok())
        annotations.keypoints_.push_back(*points);
      const auto* const masks = std::get_if<Masks>(&value);
      if (!masks || masks->picture_key != key || masks->kind != Masks::Kind::kLabels) continue;
      const DType dtype = masks->pixels.dtype();
      if (dtype != DType::kUint8 && dtype != DType::kInt32) continue;
      FF_ASSIGN_OR_RETURN(const Tensor pixels, IdsOf(*masks));
      const PictureForm form = masks->pixels.form();
      const Shape shape = {form.views, form.frames_per_view, form.size.height, form.size.width};
      annotations.masks_.emplace_back(masks->axes, Tensor(DType::kUint8, shape, pixels.owner()));
    }
    return annotations;
  }

  void Draw(cv::Mat frame, int view, int64_t time) const {
    for (const auto& [axes, masks] : masks_) {
      const Tensor layers = masks.Row(view % masks.shape()[0]);
      const auto [first, count] = EntriesAt(axes, layers.shape()[0], view, time);
      for (int64_t i = 0; i < count; ++i) Tint(frame, layers.Row(first + i), i);
    }
    const double zoom = static_cast<double>(frame.cols) / picture_.size().width;
    for (const std::string& key : box_keys_) {
      Boxes shown = *FieldOf<Boxes>(sample_, key);
      const auto [first, count] = EntriesAt(shown.axes, std::ssize(shown.corners), view, time);
      shown.corners.erase(shown.corners.begin(), shown.corners.begin() + first);
      shown.corners.resize(count);
      DrawBoxes(frame, zoom, sample_, key, shown, classes_);
    }
    for (const Keypoints& points : keypoints_) DrawKeypoints(frame, zoom, points, view, time);
  }

 private:
  Annotations(const Sample& sample, const Picture& picture, std::span<const std::string> classes)
      : sample_(sample), picture_(picture), classes_(classes) {}

  const Sample& sample_;
  const Picture& picture_;
  std::span<const std::string> classes_;
  std::vector<std::string> box_keys_;
  std::vector<std::pair<Axes, Tensor>> masks_;
  std::vector<Keypoints> keypoints_;
};

}  // namespace

absl::StatusOr<std::vector<Tensor>> DrawSample(const Sample& sample, std::string_view path,
                                               std::span<const std::string> classes) {
  std::vector<Tensor> tiles;
  for (const auto& [key, value] : sample.fields) {
    const auto* const picture = std::get_if<Picture>(&value);
    if (picture == nullptr || picture->frames_per_view() == 0) continue;
    FF_ASSIGN_OR_RETURN(const ShownFrames shown, ShownFrames::Of(*picture));
    FF_ASSIGN_OR_RETURN(const Annotations annotations, Annotations::Of(sample, key, classes));
    const int count = static_cast<int>(shown.times.size());
    const auto [height, width] = shown.size;
    for (int view = 0; view < picture->views(); ++view) {
      FF_ASSIGN_OR_RETURN(const Tensor tile,
                          Blank(height + kCaptionHeight, count * (width + 1) - 1));
      for (int i = 0; i < count; ++i) {
        cv::Mat frame = MatOf(tile)(cv::Rect(i * (width + 1), 0, width, height));
        MatOf(shown.pixels.Row(view).Row(i)).copyTo(frame);
        annotations.Draw(frame, view, shown.times[i]);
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
