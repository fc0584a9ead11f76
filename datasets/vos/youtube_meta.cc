#include "framefeed/datasets/vos/youtube_meta.h"

#include "framefeed/core/status.h"
#include "framefeed/core/text.h"
#include "framefeed/datasets/json_file.h"
#include "simdjson.h"

namespace framefeed::internal {

namespace {

using Stems = std::map<std::string, std::set<std::string>>;

absl::StatusOr<Stems> Parse(const ByteSource& source) {
  FF_ASSIGN_OR_RETURN(const JsonText json, ReadJsonText(source));
  simdjson::dom::parser parser;
  simdjson::dom::element root;
  if (const auto error =
          parser.parse(json.text.data(), json.text.size(), /*realloc_if_needed=*/false).get(root)) {
    if (error == simdjson::UTF8_ERROR) return NotUtf8();
    return InvalidArgument("it is not valid JSON: ", simdjson::error_message(error));
  }
  simdjson::dom::object videos;
  if (root["videos"].get(videos))
    return InvalidArgument("it has no `videos` with a key for each video");
  Stems stems;
  for (const auto [name, video] : videos) {
    std::set<std::string>& saved = stems[std::string(name)];
    simdjson::dom::object objects;
    if (video["objects"].get(objects))
      return InvalidArgument("videos.", name, " has no `objects` with a key for each object");
    for (const auto [id, object] : objects) {
      const std::string place = absl::StrCat("videos.", name, ".objects.", id);
      simdjson::dom::array frames;
      if (object["frames"].get(frames)) return InvalidArgument(place, " has no list of `frames`");
      for (const simdjson::dom::element frame : frames) {
        std::string_view stem;
        if (frame.get(stem))
          return InvalidArgument(place,
                                 ": a frame must be a file's name as text, such as \"00005\"");
        saved.emplace(stem);
      }
    }
  }
  return stems;
}

}  // namespace

absl::StatusOr<Stems> ParseYouTubeMeta(const ByteSource& source) {
  return WithContext(Parse(source), source.name());
}

}  // namespace framefeed::internal
