#include "framefeed/io/http/xml_text.h"

#include "absl/strings/match.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_format.h"
#include "absl/strings/str_replace.h"

namespace framefeed::internal {

std::vector<std::string_view> XmlElements(std::string_view xml, std::string_view name) {
  const std::string open = absl::StrCat("<", name, ">");
  const std::string close = absl::StrCat("</", name, ">");
  std::vector<std::string_view> elements;
  for (size_t start = xml.find(open); start != xml.npos; start = xml.find(open)) {
    xml.remove_prefix(start + open.size());
    elements.push_back(xml.substr(0, xml.find(close)));
    xml.remove_prefix(elements.back().size());
  }
  return elements;
}

std::string XmlText(std::string_view xml, std::string_view name) {
  const std::vector<std::string_view> elements = XmlElements(xml, name);
  if (elements.empty()) return "";
  static const auto* const references = [] {
    auto* const all = new std::vector<std::pair<std::string, std::string>>{
        {"&amp;", "&"}, {"&lt;", "<"}, {"&gt;", ">"}, {"&quot;", "\""}, {"&apos;", "'"}};
    // Servers write numbers only for ASCII's control characters and punctuation.
    for (int code = 1; code < 128; ++code) {
      for (const std::string& number :
           {absl::StrCat(code), absl::StrFormat("x%X", code), absl::StrFormat("x%x", code),
            absl::StrFormat("x%02X", code)})
        all->emplace_back(absl::StrCat("&#", number, ";"), std::string(1, static_cast<char>(code)));
    }
    return all;
  }();
  const std::string_view text = elements[0];
  return absl::StrContains(text, '&') ? absl::StrReplaceAll(text, *references) : std::string(text);
}

}  // namespace framefeed::internal
