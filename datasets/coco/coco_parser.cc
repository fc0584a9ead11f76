#include "framefeed/datasets/coco/coco_parser.h"

#include <algorithm>
#include <optional>
#include <utility>

#include "framefeed/core/status.h"
#include "framefeed/datasets/coco/record_parser.h"
#include "framefeed/datasets/coco/segmentation_reader.h"
#include "framefeed/io/location.h"

namespace framefeed::internal {

namespace {

// The last folder and the file's name.
std::string NameInUrl(std::string_view url) {
  const std::string_view path = WithoutQuery(url);
  const size_t slash_before_folder = path.substr(0, path.rfind('/')).rfind('/');
  return PercentDecoded(path.substr(slash_before_folder + 1));
}

class CocoParser final : public RecordParser {
 public:
  CocoParser(std::string name, CocoNeeds needs, size_t text_bytes)
      : RecordParser({"COCO", "images", "image_id"}, std::move(name), needs != CocoNeeds::kImages),
        needs_(needs) {
    // Pages that are never touched cost nothing, where growing would copy the largest array.
    file().numbers.reserve(text_bytes / 4);
  }

 private:
  void ReadImage(json::Value& record) override {
    std::string name;
    std::string url;
    const CocoFile::Image image =
        ReadImageWith(record, [&](std::string_view key, json::Value& value) {
          if (key == "file_name") name = json::Text(value);
          if (key == "coco_url" && name.empty()) Tolerated([&] { url = json::Text(value); });
        });
    if (name.empty() && !url.empty()) {
      name = NameInUrl(url);
      file().named_by_url = true;
    }
    if (name.empty()) json::Refuse("it has no file_name");
    std::ranges::replace(name, '\\', '/');
    AddImage(image, name);
  }

  void ReadAnnotation(json::Value& record) override {
    size_t box_numbers = 0;
    const auto read_member = [&](std::string_view key, json::Value& value,
                                 CocoFile::Annotation& annotation) {
      if (key == "segmentation") {
        if (needs_ == CocoNeeds::kMasks) return ReadMask(value, annotation);
        Tolerated([&] { ReadMask(value, annotation); });
      } else if (key == "bbox") {
        json::ForEachItem(value, [&](json::Value& item) {
          annotation.box[box_numbers++ % 4] = ReadCoordinate(item);
        });
      } else if (key == "attributes") {
        annotation.from_cvat = AreCvats(value);
      } else if (key == "keypoints") {
        annotation.bad_keypoints = !Tolerated([&] { annotation.keypoints = ReadKeypoints(value); });
      }
    };
    const CocoFile::Annotation annotation = ReadAnnotationWith(record, read_member);
    if (box_numbers != 4)
      json::Refuse("its bbox has ", box_numbers, " numbers instead of x, y, width and height");
    file().annotations.push_back(annotation);
  }

  // CVAT gives every shape this attribute.
  static bool AreCvats(json::Value& attributes) {
    bool found = false;
    Tolerated([&] {
      json::ForEachMember(attributes, [&](std::string_view key, json::Value&) {
        found = found || key == "occluded";
      });
    });
    return found;
  }

  void ReadMask(json::Value& value, CocoFile::Annotation& annotation) {
    std::vector<int32_t>& numbers = file().numbers;
    const size_t begin = numbers.size();
    const std::optional<Size> run_size = ReadSegmentation(value, numbers);
    annotation.run_lengths = run_size.has_value();
    annotation.run_size = run_size.value_or(Size());
    annotation.segmentation = {static_cast<uint32_t>(begin),
                               static_cast<uint32_t>(numbers.size() - begin)};
  }

  CocoFile::Slice ReadKeypoints(json::Value& list) {
    std::vector<float>& numbers = file().keypoint_numbers;
    const size_t begin = numbers.size();
    json::ForEachItem(list, [&](json::Value& item) {
      numbers.push_back(static_cast<float>(ReadCoordinate(item)));
    });
    return {static_cast<uint32_t>(begin), static_cast<uint32_t>(numbers.size() - begin)};
  }

  CocoNeeds needs_;
};

absl::StatusOr<CocoFile> Parse(const ByteSource& source, CocoNeeds needs) {
  FF_ASSIGN_OR_RETURN(const JsonText json, ReadJsonText(source));
  CocoParser parser(source.name(), needs, json.text.size());
  FF_RETURN_IF_ERROR(parser.Read({json.text}));
  return parser.Finish();
}

}  // namespace

absl::StatusOr<CocoFile> ParseCocoFile(const ByteSource& source, CocoNeeds needs) {
  return WithContext(Parse(source, needs), source.name());
}

}  // namespace framefeed::internal
