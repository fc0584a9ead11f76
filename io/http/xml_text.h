#pragma once

#include <string>
#include <string_view>
#include <vector>

// Enough of XML for S3's answers, whose elements have no attributes and do not nest in their like.

namespace framefeed::internal {

// What lies between each <name> and its </name>.
std::vector<std::string_view> XmlElements(std::string_view xml, std::string_view name);

// The first such element's text, with its references resolved. Empty if there is none.
std::string XmlText(std::string_view xml, std::string_view name);

}  // namespace framefeed::internal
