#include "framefeed/io/xml_text.h"

#include "absl/strings/str_cat.h"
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
  return absl::StrReplaceAll(elements[0], {{"&amp;", "&"},
                                           {"&lt;", "<"},
                                           {"&gt;", ">"},
                                           {"&quot;", "\""},
                                           {"&apos;", "'"},
                                           {"&#34;", "\""},
                                           {"&#39;", "'"},
                                           {"&#x9;", "\t"}});
}

}  // namespace framefeed::internal
