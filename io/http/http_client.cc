#include "framefeed/io/http/http_client.h"

#include <utility>

#include "absl/strings/str_split.h"
#include "framefeed/core/secrets.h"
#include "framefeed/io/environment.h"
#include "framefeed/io/http/early_requests.h"
#include "framefeed/io/http/error_document.h"
#include "framefeed/io/http/http_object.h"
#include "framefeed/io/http/http_waits.h"
#include "framefeed/io/http/redirects.h"
#include "framefeed/io/location.h"

namespace framefeed::internal {

namespace {

class Http final : public FileSystem {
 public:
  explicit Http(std::optional<int> retries) : retries_(retries) {}

  absl::StatusOr<std::shared_ptr<const ByteSource>> Open(
      const std::string& url, const Resources& resources) const override {
    HttpRequest request = {.url = url, .retries = retries_};
    // Taken out of the URL, a password outlasts a redirect within its host.
    const size_t start = url.find("://") + 3;
    const std::string authority = url.substr(start, url.find_first_of("/?", start) - start);
    if (LengthOfLogin(url.substr(start), /*is_http=*/true) > authority.size()) {
      return Unavailable(url,
                         ": it is not clear where its password ends; write '/' and '?' in a "
                         "password as %2F and %3F, and an at sign in a path or query as %40");
    }
    if (const size_t at = authority.rfind('@'); at != authority.npos) {
      const std::pair<std::string, std::string> login =
          absl::StrSplit(authority.substr(0, at), absl::MaxSplits(':', 1));
      request.credentials = {.user = PercentDecoded(login.first),
                             .password = PercentDecoded(login.second)};
      request.url.erase(start, at + 1);
    }
    return OpenHttp(
        url, std::move(request), [](const HttpRequest& one) { return HttpGet(one); }, resources);
  }

  absl::StatusOr<std::vector<std::string>> List(const std::string& folder, bool) const override {
    return MakeError(
        absl::StatusCode::kFailedPrecondition,
        absl::StrCat(WithSpacesEncoded(folder),
                     ": HTTP cannot list a folder; name the files in a list, or use tar shards"));
  }

 private:
  std::optional<int> retries_;
};

}  // namespace

absl::Status Refusal(const HttpResponse& response) {
  std::string text = absl::StrCat("the server answered ", response.status);
  const std::string code = ErrorDocument::Of(response.body).code;
  if (!code.empty()) absl::StrAppend(&text, " ", code);
  if (response.status == 404 || response.status == 410)
    return absl::NotFoundError(text + ": there is no such file");
  // S3 refuses old keys with a 400.
  const bool is_stale =
      code == "ExpiredToken" || code == "TokenRefreshRequired" || code == "InvalidToken";
  if (response.status == 401 || response.status == 403 || is_stale)
    return absl::UnauthenticatedError(text + ": access is denied");
  return absl::UnavailableError(text);
}

absl::StatusOr<HttpResponse> HttpGet(const HttpRequest& request, const ExplainRefusal& explain) {
  if (request.is_early) {
    if (const std::optional<HttpRequest> aimed = AimedAtItsBytes(request))
      FF_RETURN_IF_ERROR(SendEarly(*aimed));
    return HttpResponse();
  }
  FF_ASSIGN_OR_RETURN(const int64_t timeout,
                      NumberFromEnvironment("FRAMEFEED_HTTP_TIMEOUT", 30, 1, 86400));
  FF_ASSIGN_OR_RETURN(const int64_t usual,
                      NumberFromEnvironment("FRAMEFEED_HTTP_RETRIES", 7, 0, 1000));
  FF_ASSIGN_OR_RETURN(std::optional<HttpResponse> early, TakeEarlyAnswer(request, timeout));
  if (early) return *std::move(early);
  for (int attempt = 0;; ++attempt) {
    FF_ASSIGN_OR_RETURN(HttpResponse response, TransferThroughRedirects(request, timeout));
    if (!MayPass(response)) {
      // No range of an empty object can be satisfied.
      if (response.status / 100 == 2 || response.status == kRangeNotSatisfiable) return response;
      return explain(response);
    }
    if (attempt >= request.retries.value_or(usual)) {
      return Unavailable(response.broken.empty() ? explain(response).message() : response.broken,
                         " (tried ", attempt + 1, attempt == 0 ? " time)" : " times)");
    }
    if (const double asked = SecondsAskedFor(response); asked > kLongestAskedWaitSeconds) {
      return Unavailable(explain(response).message(), ", and asks for a wait of ", asked,
                         " s, which is beyond the limit of ", kLongestAskedWaitSeconds, " s");
    }
    FF_RETURN_IF_ERROR(BackOff(attempt));
  }
}

std::shared_ptr<const FileSystem> HttpFileSystem(std::optional<int> retries) {
  return std::make_shared<Http>(retries);
}

}  // namespace framefeed::internal
