#include "framefeed/io/s3/s3_listing.h"

#include <set>
#include <utility>

#include "absl/strings/str_replace.h"
#include "framefeed/io/location.h"
#include "pugixml.hpp"

namespace framefeed::internal {
namespace {

void AddNames(const pugi::xml_node& page, const std::string& prefix,
              std::vector<std::string>& names) {
  // XML cannot hold every character that a key can, but not every server encodes them.
  const bool is_encoded = std::string_view(page.child_value("EncodingType")) == "url";
  for (const auto& [element, field] :
       {std::pair("Contents", "Key"), std::pair("CommonPrefixes", "Prefix")}) {
    for (const pugi::xml_node entry : page.children(element)) {
      std::string key = entry.child_value(field);
      if (is_encoded) key = PercentDecoded(absl::StrReplaceAll(key, {{"+", " "}}));
      if (key.size() > prefix.size() && key.starts_with(prefix))
        names.push_back(key.substr(prefix.size()));
    }
  }
}

}  // namespace

absl::StatusOr<std::vector<std::string>> ListS3Folder(const S3Bucket& bucket,
                                                      const std::string& folder, bool recursive) {
  const std::string prefix = folder.empty() || folder.ends_with('/') ? folder : folder + "/";
  std::vector<std::string> names;
  std::set<std::string> tokens;
  for (std::string token;;) {
    const HttpRequest request = bucket.RequestFor(
        absl::StrCat("/?", token.empty() ? "" : "continuation-token=" + PercentEncoded(token) + "&",
                     recursive ? "" : "delimiter=%2F&",
                     "encoding-type=url&list-type=2&prefix=", PercentEncoded(prefix)));
    FF_ASSIGN_OR_RETURN(const HttpResponse response, bucket.Get(request));
    pugi::xml_document document;
    // A key may be nothing but spaces.
    const bool is_xml = document.load_buffer(response.body.data(), response.body.size(),
                                             pugi::parse_default | pugi::parse_ws_pcdata_single);
    const pugi::xml_node page = document.child("ListBucketResult");
    if (!is_xml || !page) return Unavailable("the server's answer is no S3 listing");
    AddNames(page, prefix, names);
    if (!page.child("IsTruncated").text().as_bool()) return names;
    token = page.child_value("NextContinuationToken");
    if (token.empty() || !tokens.insert(token).second)
      return Unavailable("the server's listing does not move on to its next page");
  }
}

}  // namespace framefeed::internal
