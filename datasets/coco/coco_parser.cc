#include "framefeed/datasets/coco/coco_parser.h"

#include <algorithm>
#include <optional>
#include <unordered_map>
#include <utility>

#include "absl/strings/strip.h"
#include "framefeed/core/limits.h"
#include "framefeed/core/status.h"
#include "framefeed/core/text.h"
#include "framefeed/core/threads/interrupt.h"
#include "framefeed/core/warnings.h"
#include "framefeed/datasets/coco/json_values.h"
#include "framefeed/datasets/json_file.h"
#include "framefeed/io/location.h"

namespace framefeed::internal {

namespace {

static_assert(JsonText::kSpareBytes >= simdjson::SIMDJSON_PADDING);

// An id may be used before the record that has it, so each gets a number when it is first seen.
class Ids {
 public:
  // The place of a record that `framefeed check` has reported and left out.
  static constexpr int32_t kRefused = -2;

  int32_t NumberOf(const std::string& id) {
    const auto [found, added] = numbers_.try_emplace(id, places_.size());
    if (added) {
      places_.push_back(-1);
      texts_.push_back(found->first);
    }
    return found->second;
  }

  void MarkRefused(const std::string& id) {
    if (int32_t& place = PlaceOf(NumberOf(id)); place < 0) place = kRefused;
  }

  // Where the record with that id is kept, or -1.
  int32_t& PlaceOf(int32_t number) { return places_[number]; }

  std::string_view TextOf(int32_t number) const { return texts_[number]; }

 private:
  std::unordered_map<std::string, int32_t> numbers_;
  std::vector<int32_t> places_;
  std::vector<std::string_view> texts_;
};

// The last folder and the file's name.
std::string NameInUrl(std::string_view url) {
  const std::string_view path = WithoutQuery(url);
  const size_t slash_before_folder = path.substr(0, path.rfind('/')).rfind('/');
  return PercentDecoded(path.substr(slash_before_folder + 1));
}

class Parser {
 public:
  Parser(std::string name, CocoNeeds needs) : needs_(needs), file_{.name = std::move(name)} {}

  absl::StatusOr<CocoFile> Run(std::string_view text) && {
    // Pages that are never touched cost nothing, where growing would copy the largest array.
    file_.numbers.reserve(text.size() / 4);
    simdjson::ondemand::parser parser;
    simdjson::ondemand::document document;
    if (const auto error =
            parser.iterate(text.data(), text.size(), text.size() + JsonText::kSpareBytes)
                .get(document)) {
      if (error == simdjson::UTF8_ERROR) return NotUtf8();
      return InvalidArgument("it is not valid JSON: ", simdjson::error_message(error));
    }
    try {
      ReadDocument(document);
      Link();
    } catch (const absl::Status& status) {
      return status;
    } catch (const std::invalid_argument& error) {
      return InvalidArgument(Place(), error.what());
    } catch (const simdjson::simdjson_error& error) {
      const char* at = text.data() + text.size();
      std::ignore = document.current_location().get(at);
      return InvalidArgument("line ", 1 + std::count(text.data(), at, '\n'), ": ", Place(),
                             "it is not valid JSON, or is cut short: ", error.what());
    }
    return std::move(file_);
  }

 private:
  std::string Place() const {
    if (list_.empty()) return "";
    if (record_ < 0) return absl::StrCat(list_, ": ");
    return absl::StrCat(RecordName(list_, record_, id_), key_.empty() ? "" : ", ", key_, ": ");
  }

  void ReadDocument(simdjson::ondemand::document& document) {
    if (document.type() != json::Type::object)
      json::Refuse("it is not a COCO file, which has the keys images, annotations and categories");
    json::Value root = document.get_value();
    json::ForEachMember(root, [&](std::string_view key, json::Value& list) {
      const auto read = key == "images"        ? &Parser::ReadImage
                        : key == "annotations" ? &Parser::ReadAnnotation
                        : key == "categories"  ? &Parser::ReadCategory
                                               : nullptr;
      file_.has_annotations = file_.has_annotations || key == "annotations";
      if (read == nullptr || (key == "annotations" && needs_ == CocoNeeds::kImages)) return;
      list_ = key;
      record_ = -1;
      if (std::ranges::count(lists_read_, key) > 0) json::Refuse("it is given twice");
      lists_read_.push_back(key);
      json::ForEachItem(list, [&](json::Value& record) {
        if (absl::Status status = CheckInterrupt(); !status.ok()) throw status;
        ++record_;
        id_.clear();
        try {
          (this->*read)(record);
        } catch (const std::invalid_argument& error) {
          RefuseRecord(Place() + error.what());
          key_ = {};
          if (key != "annotations") (key == "images" ? image_ids_ : category_ids_).MarkRefused(id_);
        }
        if (key == "annotations") file_.annotation_ids.Add(id_);
      });
      list_ = {};
    });
    if (!document.at_end()) json::Refuse("text follows the end of the JSON");
    if (std::ranges::count(lists_read_, "images") == 0)
      json::Refuse("it is not a COCO file: it has no images");
  }

  // It returns only under `framefeed check`, which goes on without the record.
  void RefuseRecord(std::string fault) const {
    absl::Status status = Refuse({Warning::Kind::kBadAnnotation, file_.name, std::move(fault),
                                  "correct or remove this record"});
    if (!status.ok()) throw status;
  }

  // A bad value is thrown only at the record's end, so that its id is known wherever it stands.
  template <typename Visit>
  void ReadRecord(json::Value& record, Visit visit) {
    std::optional<std::pair<std::string_view, std::string>> fault;
    json::ForEachMember(record, [&](std::string_view key, json::Value& value) {
      key_ = key;
      try {
        if (key == "id") id_ = json::Text(value);
        visit(key, value);
      } catch (const std::invalid_argument& error) {
        if (!fault) fault.emplace(key, error.what());
      }
      key_ = {};
    });
    if (!fault) return;
    key_ = fault->first;
    json::Refuse(fault->second);
  }

  void ReadCategory(json::Value& record) {
    CocoFile::Category category;
    ReadRecord(record, [&](std::string_view key, json::Value& value) {
      if (key == "name") category.name = json::Text(value);
      if (key == "keypoints") {
        Tolerated([&] {
          json::ForEachItem(value, [&](json::Value& name) {
            category.keypoint_names.push_back(json::Text(name));
          });
        });
      }
      if (key != "skeleton") return;
      const bool sound = Tolerated([&] {
        json::ForEachItem(value, [&](json::Value& limb) {
          json::ForEachItem(
              limb, [&](json::Value& end) { category.skeleton.push_back(json::Count(end)); });
        });
      });
      if (!sound) category.skeleton.clear();
    });
    if (id_.empty()) json::Refuse("it has no id");
    category.id = id_;
    if (category.name.empty()) category.name = id_;
    int32_t& place = category_ids_.PlaceOf(category_ids_.NumberOf(id_));
    if (place >= 0 && file_.categories[place].name != category.name)
      json::Refuse("'", file_.categories[place].name, "' has the same id");
    if (place >= 0) return;
    place = static_cast<int32_t>(file_.categories.size());
    file_.categories.push_back(std::move(category));
  }

  void ReadImage(json::Value& record) {
    CocoFile::Image image = {.record = static_cast<int32_t>(file_.image_records++)};
    std::string name;
    std::string url;
    ReadRecord(record, [&](std::string_view key, json::Value& value) {
      if (key == "file_name") name = json::Text(value);
      if (key == "coco_url" && name.empty()) Tolerated([&] { url = json::Text(value); });
      if (key == "height") image.size.height = json::Count(value);
      if (key == "width") image.size.width = json::Count(value);
    });
    if (id_.empty()) json::Refuse("it has no id");
    if (name.empty() && !url.empty()) {
      name = NameInUrl(url);
      file_.named_by_url = true;
    }
    if (name.empty()) json::Refuse("it has no file_name");
    std::ranges::replace(name, '\\', '/');
    if (image.size.height == 0 || image.size.width == 0) image.size = {};
    image.states_size = image.size != Size();
    int32_t& place = image_ids_.PlaceOf(image_ids_.NumberOf(id_));
    if (place >= 0 && file_.file_names[place] != name)
      json::Refuse("'", file_.file_names[place], "' has the same id");
    if (place >= 0) return;
    place = static_cast<int32_t>(file_.images.size());
    file_.images.push_back(image);
    file_.image_ids.Add(id_);
    file_.file_names.Add(name);
  }

  void ReadAnnotation(json::Value& record) {
    CocoFile::Annotation annotation = {
        .record = static_cast<uint32_t>(record_), .image = -1, .category = -1};
    size_t box_numbers = 0;
    ReadRecord(record, [&](std::string_view key, json::Value& value) {
      if (key == "segmentation") {
        const auto read = [&] {
          annotation.segmentation = Appended([&] { ReadSegmentation(value, annotation); });
        };
        if (needs_ == CocoNeeds::kMasks) return read();
        if (!Tolerated(read)) annotation.run_lengths = false;
      } else if (key == "bbox") {
        json::ForEachItem(value, [&](json::Value& item) {
          annotation.box[box_numbers++ % 4] = Coordinate(item);
        });
      } else if (key == "image_id") {
        annotation.image = image_ids_.NumberOf(json::Text(value));
      } else if (key == "category_id") {
        annotation.category = category_ids_.NumberOf(json::Text(value));
      } else if (key == "iscrowd") {
        annotation.crowd = json::Flag(value);
      } else if (key == "ignore") {
        annotation.ignored = json::Flag(value);
      } else if (key == "attributes") {
        annotation.from_cvat = AreCvats(value);
      } else if (key == "keypoints") {
        annotation.bad_keypoints = !Tolerated([&] { annotation.keypoints = ReadKeypoints(value); });
      }
    });
    if (annotation.image < 0) json::Refuse("it has no image_id");
    if (annotation.category < 0) json::Refuse("it has no category_id");
    if (box_numbers != 4)
      json::Refuse("its bbox has ", box_numbers, " numbers instead of x, y, width and height");
    file_.annotations.push_back(annotation);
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

  // For a value that no sample needs. False if it is of the wrong kind.
  template <typename Read>
  static bool Tolerated(Read read) {
    try {
      read();
      return true;
    } catch (const std::invalid_argument&) {
      return false;
    }
  }

  template <typename Read>
  CocoFile::Slice Appended(Read read) {
    const size_t begin = file_.numbers.size();
    read();
    return {static_cast<uint32_t>(begin), static_cast<uint32_t>(file_.numbers.size() - begin)};
  }

  static double Coordinate(json::Value& value) {
    const double number = json::Number(value);
    if (std::abs(number) > limits::kPolygonExtent)
      json::Refuse(number, " is beyond the limit of ", limits::kPolygonExtent, " pixels");
    return number;
  }

  void ReadCoordinates(json::Value& list) {
    json::ForEachItem(list, [&](json::Value& item) {
      file_.numbers.push_back(kernels::ToFineGrid(Coordinate(item)));
    });
  }

  CocoFile::Slice ReadKeypoints(json::Value& list) {
    std::vector<float>& numbers = file_.keypoint_numbers;
    const size_t begin = numbers.size();
    json::ForEachItem(
        list, [&](json::Value& item) { numbers.push_back(static_cast<float>(Coordinate(item))); });
    return {static_cast<uint32_t>(begin), static_cast<uint32_t>(numbers.size() - begin)};
  }

  void ReadSegmentation(json::Value& value, CocoFile::Annotation& annotation) {
    annotation.run_lengths = false;
    if (value.type() == json::Type::object) return ReadRunLengths(value, annotation);
    // Some tools leave out the list around a single polygon.
    std::optional<bool> nested;
    const size_t begin = file_.numbers.size();
    size_t count_at = 0;
    json::ForEachItem(value, [&](json::Value& item) {
      if (nested.value_or(true)) {
        count_at = file_.numbers.size();
        file_.numbers.push_back(0);
      }
      if (!nested) nested = item.type() == json::Type::array;
      *nested ? ReadCoordinates(item)
              : file_.numbers.push_back(kernels::ToFineGrid(Coordinate(item)));
      file_.numbers[count_at] = static_cast<int32_t>(file_.numbers.size() - count_at - 1);
    });
    JoinCorners(begin);
  }

  // Some tools write a polygon as a list of its corners, which has been read from `begin` on as
  // polygons of one corner each.
  void JoinCorners(size_t begin) {
    std::vector<int32_t>& numbers = file_.numbers;
    for (size_t at = begin; at < numbers.size(); at += 3) {
      if (numbers[at] != 2) return;
    }
    if (begin == numbers.size()) return;
    size_t end = begin + 1;
    for (size_t at = begin; at < numbers.size(); at += 3) {
      numbers[end++] = numbers[at + 1];
      numbers[end++] = numbers[at + 2];
    }
    numbers.resize(end);
    numbers[begin] = static_cast<int32_t>(end - begin - 1);
  }

  void ReadRunLengths(json::Value& object, CocoFile::Annotation& annotation) {
    std::vector<int32_t> sides;
    json::ForEachMember(object, [&](std::string_view key, json::Value& value) {
      if (key == "size")
        json::ForEachItem(value, [&](json::Value& side) { sides.push_back(json::Count(side)); });
      if (key != "counts") return;
      annotation.run_lengths = true;
      if (value.type() != json::Type::string) {
        return json::ForEachItem(
            value, [&](json::Value& count) { file_.numbers.push_back(json::Count(count)); });
      }
      const absl::Status status =
          kernels::DecodeRleString(value.get_string().value(), file_.numbers);
      if (!status.ok()) json::Refuse(status.message());
    });
    if (!annotation.run_lengths && sides.empty()) return;
    if (!annotation.run_lengths || sides.size() != 2)
      json::Refuse("an RLE needs counts, and size as [height, width]");
    annotation.run_size = {sides[0], sides[1]};
  }

  // Turns the ids' numbers into places, and gathers each image's annotations.
  void Link() {
    for (CocoFile::Annotation& annotation : file_.annotations) {
      const auto resolve = [&](int32_t& number, Ids& ids, std::string_view key,
                               std::string_view list) {
        if (ids.PlaceOf(number) == -1) {
          RefuseRecord(absl::StrCat(
              RecordName("annotations", annotation.record, file_.annotation_ids[annotation.record]),
              ": its ", key, " ", ids.TextOf(number), " is not among the ", list));
        }
        number = ids.PlaceOf(number);
      };
      resolve(annotation.image, image_ids_, "image_id", "images");
      resolve(annotation.category, category_ids_, "category_id", "categories");
    }
    std::erase_if(file_.annotations, [](const CocoFile::Annotation& annotation) {
      return annotation.image < 0 || annotation.category < 0;
    });
    for (const CocoFile::Annotation& annotation : file_.annotations)
      ++file_.images[annotation.image].annotations_end;
    uint32_t start = 0;
    for (CocoFile::Image& image : file_.images)
      start += std::exchange(image.annotations_end, start);
    std::vector<CocoFile::Annotation> gathered(file_.annotations.size());
    for (const CocoFile::Annotation& annotation : file_.annotations) {
      gathered[file_.images[annotation.image].annotations_end++] = annotation;
    }
    file_.annotations = std::move(gathered);
  }

  CocoNeeds needs_;
  CocoFile file_;
  Ids image_ids_;
  Ids category_ids_;
  std::vector<std::string_view> lists_read_;
  // Where the parser is, for errors.
  std::string_view list_;
  int64_t record_ = -1;
  std::string id_;
  std::string_view key_;
};

}  // namespace

absl::StatusOr<CocoFile> ParseCocoFile(const ByteSource& source, CocoNeeds needs) {
  FF_ASSIGN_OR_RETURN(const JsonText json, WithContext(ReadJsonText(source), source.name()));
  return WithContext(Parser(source.name(), needs).Run(json.text), source.name());
}

}  // namespace framefeed::internal
