#pragma once

#include <map>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "absl/strings/match.h"
#include "framefeed/io/remote_source.h"

namespace framefeed::internal {

inline constexpr int kRangeNotSatisfiable = 416;

struct HttpRequest {
  std::string url;
  // Without a range, a whole body of up to limits::kListingPageBytes.
  std::optional<ByteRange> range;
  // Asks for the whole object, decodes it, and keeps only the range of that.
  bool whole = false;
  // Asks without the Range, to learn where the object lies. A success has no useful body.
  bool only_locates = false;
  // The server is taken to redirect until it has shown otherwise. If this is wrong, the process
  // makes one more request.
  bool expects_redirect = false;
  // Otherwise "." and ".." in the URL's path are resolved. In a key they are text.
  bool path_is_text = false;
  bool avoids_proxies = false;
  // Sends the request and does not wait. The answer goes to a later one with the range's ticket.
  bool is_early = false;
  // These go only to the URL's own scheme, host and port.
  struct Credentials {
    std::string sigv4;  // libcurl's provider string. Empty for Basic authentication.
    std::string user;
    std::string password;
    std::vector<std::string> headers;
  } credentials;
  // By default, CertificateFile().
  std::string certificate_file;
  // By default, FRAMEFEED_HTTP_RETRIES.
  std::optional<int> retries;
};

struct HttpResponse {
  std::string Header(const std::string& name) const {
    return headers.contains(name) ? headers.at(name) : "";
  }

  bool IsGzipped() const { return absl::StrContainsIgnoreCase(Header("content-encoding"), "gzip"); }

  long status = 0;
  std::map<std::string, std::string> headers;  // With names in lower case.
  std::string body;                            // Of a success with a range, from the range's start.
  std::optional<int64_t>
      size;  // Of the whole object, if a range was asked for and the answer tells.
  std::string redirect;
  std::string broken;  // Why the answer did not arrive whole, if it is worth asking again.
};

// One GET, on a connection that is kept for later ones. It follows no redirect.
class RunningTransfer {
 public:
  // Never waits. On a kept connection the request leaves now, and on a new one during Finish.
  static absl::StatusOr<std::shared_ptr<RunningTransfer>> Start(const HttpRequest& request);
  virtual ~RunningTransfer() = default;

  // Call it once. It gives up when nothing comes for `timeout_seconds`.
  virtual absl::StatusOr<HttpResponse> Finish(int64_t timeout_seconds) = 0;
};

// Starts one and finishes it.
absl::StatusOr<HttpResponse> Transfer(const HttpRequest& request, int64_t timeout_seconds);

// The file of trusted certificates, or null. The one that is built into libcurl lies in the
// toolchain, which a wheel's user does not have.
const char* CertificateFile();

// The scheme, host and port. Empty for a URL that is not valid.
std::string OriginOf(const std::string& url);

}  // namespace framefeed::internal
