#include "framefeed/io/http/error_document.h"

#include <algorithm>

#include "absl/strings/ascii.h"
#include "pugixml.hpp"

namespace framefeed::internal {

ErrorDocument ErrorDocument::Of(std::string_view body) {
  // A long body has been cut short, and pugixml keeps what it has parsed before a fault.
  pugi::xml_document document;
  document.load_buffer(body.data(), body.size());
  const pugi::xml_node error = document.child("Error");
  return {PlainWord(error.child_value("Code")), PlainWord(error.child_value("Region"))};
}

std::string PlainWord(std::string_view text) {
  const bool plain =
      std::ranges::all_of(text, [](char c) { return absl::ascii_isalnum(c) || c == '-'; });
  return std::string(plain && text.size() < 40 ? text : "");
}

}  // namespace framefeed::internal
