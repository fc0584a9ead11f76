#include <set>
#include <utility>

#include "absl/strings/match.h"
#include "absl/strings/str_replace.h"
#include "absl/strings/str_split.h"
#include "absl/strings/strip.h"
#include "framefeed/io/environment.h"
#include "framefeed/io/file_system.h"
#include "framefeed/io/http/http_object.h"
#include "framefeed/io/http/xml_text.h"
#include "framefeed/io/location.h"
#include "framefeed/io/s3/s3_signing.h"

namespace framefeed::internal {
namespace {

struct Bucket {
  static absl::StatusOr<Bucket> Of(const std::string& url) {
    const std::pair<std::string, std::string> parts =
        absl::StrSplit(url.substr(std::size("s3://") - 1), absl::MaxSplits('/', 1));
    const std::string& name = parts.first;
    if (name.empty() || PercentEncoded(name) != name)
      return InvalidArgument(url, ": it does not start with a bucket's name");
    const std::string region =
        TextFromEnvironment({"AWS_REGION", "AWS_DEFAULT_REGION"}, "us-east-1");
    const std::string endpoint = TextFromEnvironment({"AWS_ENDPOINT_URL_S3", "AWS_ENDPOINT_URL"});
    const std::string host = absl::StrCat(
        "s3.", region, region.starts_with("cn-") ? ".amazonaws.com.cn" : ".amazonaws.com");

    Bucket bucket = {.request = {.path_is_text = true}, .key = parts.second};
    if (!endpoint.empty()) {
      if (!IsUrl(endpoint))
        return Unavailable("AWS_ENDPOINT_URL must start with http:// or https://");
      bucket.request.url = absl::StrCat(absl::StripSuffix(endpoint, "/"), "/", name);
    } else if (absl::StrContains(name, '.')) {
      // Amazon's certificates cover no further dot in the host's name.
      bucket.request.url = absl::StrCat("https://", host, "/", name);
    } else {
      bucket.request.url = absl::StrCat("https://", name, ".", host);
    }
    bucket.get = {bucket.request.url, region};
    return bucket;
  }

  HttpRequest request;  // For the bucket itself.
  std::string key;
  S3Signer get;
};

class S3 final : public FileSystem {
 public:
  absl::StatusOr<std::shared_ptr<const ByteSource>> Open(
      const std::string& url, const Resources& resources) const override {
    FF_ASSIGN_OR_RETURN(Bucket bucket, Bucket::Of(url));
    if (bucket.key.empty() || bucket.key.ends_with('/'))
      return absl::FailedPreconditionError(url + ": is a folder, not a file");
    absl::StrAppend(&bucket.request.url, "/", PercentEncoded(bucket.key, "/"));
    return OpenHttp(url, std::move(bucket.request), bucket.get, resources);
  }

  absl::StatusOr<std::vector<std::string>> List(const std::string& folder,
                                                bool recursive) const override {
    FF_ASSIGN_OR_RETURN(const Bucket bucket, Bucket::Of(folder));
    const std::string prefix =
        bucket.key.empty() || bucket.key.ends_with('/') ? bucket.key : bucket.key + "/";
    std::vector<std::string> names;
    std::set<std::string> tokens;
    for (std::string token;;) {
      HttpRequest request = bucket.request;
      absl::StrAppend(&request.url, "/?",
                      token.empty() ? "" : "continuation-token=" + PercentEncoded(token) + "&",
                      recursive ? "" : "delimiter=%2F&",
                      "encoding-type=url&list-type=2&prefix=", PercentEncoded(prefix));
      FF_ASSIGN_OR_RETURN(const HttpResponse page, WithContext(bucket.get(request), folder));
      if (!absl::StrContains(page.body, "</ListBucketResult>"))
        return Unavailable(folder, ": the server's answer is no S3 listing");
      // XML cannot hold every character that a key can, but not every server encodes them.
      const bool is_encoded = XmlText(page.body, "EncodingType") == "url";
      for (const auto& [element, field] :
           {std::pair("Contents", "Key"), std::pair("CommonPrefixes", "Prefix")}) {
        for (const std::string_view entry : XmlElements(page.body, element)) {
          std::string key = XmlText(entry, field);
          if (is_encoded) key = PercentDecoded(absl::StrReplaceAll(key, {{"+", " "}}));
          if (key.size() > prefix.size() && key.starts_with(prefix))
            names.push_back(key.substr(prefix.size()));
        }
      }
      if (XmlText(page.body, "IsTruncated") != "true") return names;
      token = XmlText(page.body, "NextContinuationToken");
      if (token.empty() || !tokens.insert(token).second)
        return Unavailable(folder, ": the server's listing does not move on to its next page");
    }
  }
};

[[maybe_unused]] const bool kAdded = AddFileSystem("s3://", std::make_shared<S3>());

}  // namespace
}  // namespace framefeed::internal
