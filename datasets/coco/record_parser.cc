#include "framefeed/datasets/coco/record_parser.h"

#include <algorithm>

#include "framefeed/core/status.h"
#include "framefeed/core/text.h"
#include "framefeed/core/threads/interrupt.h"
#include "framefeed/core/warnings.h"

namespace framefeed::internal {

static_assert(JsonText::kSpareBytes >= simdjson::SIMDJSON_PADDING);

absl::Status RecordParser::Read(const JsonPiece& piece) {
  const std::string_view text = piece.text;
  simdjson::ondemand::document document;
  if (const auto error =
          parser_.iterate(text.data(), text.size(), text.size() + JsonText::kSpareBytes)
              .get(document)) {
    if (error == simdjson::UTF8_ERROR) return NotUtf8();
    return InvalidArgument("it is not valid JSON: ", simdjson::error_message(error));
  }
  try {
    ReadDocument(document, piece.continues_list);
  } catch (const absl::Status& status) {
    return status;
  } catch (const std::invalid_argument& error) {
    return InvalidArgument(Place(), error.what());
  } catch (const simdjson::simdjson_error& error) {
    const char* at = text.data() + text.size();
    std::ignore = document.current_location().get(at);
    return InvalidArgument("line ", piece.first_line + std::count(text.data(), at, '\n'), ": ",
                           Place(), "it is not valid JSON, or is cut short: ", error.what());
  }
  return absl::OkStatus();
}

absl::StatusOr<CocoFile> RecordParser::Finish() {
  if (std::ranges::count(lists_read_, format_.images) == 0)
    return InvalidArgument("it is not a ", format_.name, " file: it has no ", format_.images);
  try {
    Link();
  } catch (const absl::Status& status) {
    return status;
  }
  return std::move(file_);
}

bool RecordParser::AddImage(const CocoFile::Image& image, const std::string& file_name) {
  int32_t& place = image_ids_.PlaceOf(image_ids_.NumberOf(id_));
  if (place >= 0 && file_.file_names[place] != file_name)
    json::Refuse("'", file_.file_names[place], "' has the same id");
  if (place >= 0) return false;
  place = static_cast<int32_t>(file_.images.size());
  file_.images.push_back(image);
  file_.image_ids.Add(id_);
  file_.file_names.Add(file_name);
  return true;
}

std::string RecordParser::Place() const {
  if (list_.empty()) return "";
  if (record_ < 0) return absl::StrCat(list_, ": ");
  return absl::StrCat(RecordName(list_, record_, id_), key_.empty() ? "" : ", ", key_, ": ");
}

void RecordParser::ReadDocument(simdjson::ondemand::document& document, bool continues_list) {
  if (document.type() != json::Type::object) {
    json::Refuse("it is not a ", format_.name, " file, which has the keys ", format_.images,
                 ", annotations and categories");
  }
  json::Value root = document.get_value();
  json::ForEachMember(root, [&](std::string_view key, json::Value& list) {
    const bool is_continued = std::exchange(continues_list, false);
    const bool are_annotations = key == "annotations";
    const auto read = key == format_.images ? &RecordParser::ReadImage
                      : are_annotations     ? &RecordParser::ReadAnnotation
                      : key == "categories" ? &RecordParser::ReadCategory
                                            : nullptr;
    file_.has_annotations = file_.has_annotations || are_annotations;
    if (read == nullptr || (are_annotations && !needs_annotations_)) return;
    list_ = key;
    if (!is_continued) {
      record_ = -1;
      if (std::ranges::count(lists_read_, key) > 0) json::Refuse("it is given twice");
      lists_read_.emplace_back(key);
    }
    json::ForEachItem(list, [&](json::Value& record) {
      if (absl::Status status = CheckInterrupt(); !status.ok()) throw status;
      ++record_;
      id_.clear();
      try {
        (this->*read)(record);
      } catch (const std::invalid_argument& error) {
        RefuseRecord(Place() + error.what());
        key_ = {};
        if (!are_annotations) (key == format_.images ? image_ids_ : category_ids_).MarkRefused(id_);
      }
      if (are_annotations) file_.annotation_ids.Add(id_);
    });
    list_ = {};
  });
  if (!document.at_end()) json::Refuse("text follows the end of the JSON");
}

void RecordParser::RefuseRecord(std::string fault) const {
  absl::Status status = Refuse({Warning::Kind::kBadAnnotation, file_.name, std::move(fault),
                                "correct or remove this record"});
  if (!status.ok()) throw status;
}

void RecordParser::ReadCategory(json::Value& record) {
  CocoFile::Category category;
  ReadRecord(record, [&](std::string_view key, json::Value& value) {
    if (key == "name") category.name = json::Text(value);
    if (key == "keypoints") {
      Tolerated([&] {
        json::ForEachItem(
            value, [&](json::Value& name) { category.keypoint_names.push_back(json::Text(name)); });
      });
    }
    if (key != "skeleton") return;
    const bool sound = Tolerated([&] {
      json::ForEachItem(value, [&](json::Value& limb) {
        json::ForEachItem(limb,
                          [&](json::Value& end) { category.skeleton.push_back(json::Count(end)); });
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

void RecordParser::Link() {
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
    resolve(annotation.image, image_ids_, format_.image_id, format_.images);
    resolve(annotation.category, category_ids_, "category_id", "categories");
  }
  std::erase_if(file_.annotations, [](const CocoFile::Annotation& annotation) {
    return annotation.image < 0 || annotation.category < 0;
  });
  for (const CocoFile::Annotation& annotation : file_.annotations)
    ++file_.images[annotation.image].annotations_end;
  uint32_t start = 0;
  for (CocoFile::Image& image : file_.images) start += std::exchange(image.annotations_end, start);
  std::vector<CocoFile::Annotation> gathered(file_.annotations.size());
  for (const CocoFile::Annotation& annotation : file_.annotations) {
    gathered[file_.images[annotation.image].annotations_end++] = annotation;
  }
  file_.annotations = std::move(gathered);
}

}  // namespace framefeed::internal
