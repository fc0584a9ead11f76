#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <unordered_map>
#include <utility>
#include <vector>

#include "framefeed/datasets/coco/coco_file.h"
#include "framefeed/datasets/coco/json_values.h"
#include "framefeed/datasets/json_file.h"

namespace framefeed::internal {

// What COCO's format shares with those that are made after it: lists of images, annotations and
// categories, whose records refer to each other by ids. A format reads its own images, which may be
// whole videos, and its own annotations, and throws what json::Refuse does for a bad one. Errors
// name the record and the cause. Under `framefeed check`, each bad record is reported and left out.
class RecordParser {
 public:
  struct Format {
    std::string_view name;      // Such as "COCO".
    std::string_view images;    // The key of their list.
    std::string_view image_id;  // The key by which an annotation refers to one.
  };

  virtual ~RecordParser() = default;

  // Takes each piece of the file in turn.
  absl::Status Read(const JsonPiece& piece);
  // Turns ids into places, and gathers each image's annotations.
  absl::StatusOr<CocoFile> Finish();

 protected:
  RecordParser(Format format, std::string file_name, bool needs_annotations)
      : format_(format),
        needs_annotations_(needs_annotations),
        file_{.name = std::move(file_name)} {}

  // Calls AddImage.
  virtual void ReadImage(json::Value& record) = 0;
  // Calls ReadAnnotationWith, and adds the result to the file's annotations.
  virtual void ReadAnnotation(json::Value& record) = 0;

  CocoFile& file() { return file_; }

  // Reads an image's id and size, and calls `visit` with each key and its value.
  template <typename Visit>
  CocoFile::Image ReadImageWith(json::Value& record, Visit visit) {
    CocoFile::Image image = {.record = static_cast<int32_t>(file_.image_records++)};
    ReadRecord(record, [&](std::string_view key, json::Value& value) {
      if (key == "height") image.size.height = json::Count(value);
      if (key == "width") image.size.width = json::Count(value);
      visit(key, value);
    });
    if (id_.empty()) json::Refuse("it has no id");
    if (image.size.height == 0 || image.size.width == 0) image.size = {};
    image.states_size = image.size != Size();
    return image;
  }

  // Adds the image that was just read. False if an earlier record has the same id and file.
  bool AddImage(const CocoFile::Image& image, const std::string& file_name);

  // Reads an annotation's ids and flags, and calls `visit` with each other key, its value and the
  // annotation.
  template <typename Visit>
  CocoFile::Annotation ReadAnnotationWith(json::Value& record, Visit visit) {
    CocoFile::Annotation annotation = {
        .record = static_cast<uint32_t>(record_), .image = -1, .category = -1};
    ReadRecord(record, [&](std::string_view key, json::Value& value) {
      if (key == format_.image_id) {
        annotation.image = image_ids_.NumberOf(json::Text(value));
      } else if (key == "category_id") {
        annotation.category = category_ids_.NumberOf(json::Text(value));
      } else if (key == "iscrowd") {
        annotation.crowd = json::Flag(value);
      } else if (key == "ignore") {
        annotation.ignored = json::Flag(value);
      } else {
        visit(key, value, annotation);
      }
    });
    if (annotation.image < 0) json::Refuse("it has no ", format_.image_id);
    if (annotation.category < 0) json::Refuse("it has no category_id");
    return annotation;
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

 private:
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

  std::string Place() const;
  void ReadDocument(simdjson::ondemand::document& document, bool continues_list);
  void ReadCategory(json::Value& record);
  // It returns only under `framefeed check`, which goes on without the record.
  void RefuseRecord(std::string fault) const;
  void Link();

  Format format_;
  bool needs_annotations_;
  CocoFile file_;
  simdjson::ondemand::parser parser_;
  Ids image_ids_;
  Ids category_ids_;
  std::vector<std::string> lists_read_;
  // Where the parser is, for errors.
  std::string_view list_;
  int64_t record_ = -1;
  std::string id_;
  std::string_view key_;
};

}  // namespace framefeed::internal
