#pragma once

#include <string>
#include <string_view>

namespace framefeed::internal {

// The XML with which S3 and its like explain a refusal, also of a plain HTTP URL that leads there.
// A field is empty unless the body has it as a PlainWord.
struct ErrorDocument {
  static ErrorDocument Of(std::string_view body);

  std::string code;
  std::string region;
};

// `text` if it is one short word of letters, digits and hyphens, and otherwise empty. A server's
// text may repeat the request's secrets, so nothing else of it may enter a message or a URL.
std::string PlainWord(std::string_view text);

}  // namespace framefeed::internal
