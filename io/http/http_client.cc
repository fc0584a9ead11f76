#include "framefeed/io/http/http_client.h"

#include <algorithm>
#include <utility>

#include "absl/strings/ascii.h"
#include "absl/strings/str_split.h"
#include "framefeed/core/limits.h"
#include "framefeed/core/lru_cache.h"
#include "framefeed/core/secrets.h"
#include "framefeed/core/threads/per_process.h"
#include "framefeed/io/environment.h"
#include "framefeed/io/http/early_requests.h"
#include "framefeed/io/http/http_object.h"
#include "framefeed/io/http/http_waits.h"
#include "framefeed/io/http/xml_text.h"
#include "framefeed/io/location.h"

namespace framefeed::internal {

namespace {

bool MayPass(const HttpResponse& response) {
  const long status = response.status;
  // S3 says that a connection was idle for too long as if the request were wrong.
  if (status == 400) return XmlText(response.body, "Code") == "RequestTimeout";
  return status == 408 || status == 429 || (status >= 500 && status != 501);
}

// A server's text may repeat the request's secrets, so only single words are passed on.
std::string Word(std::string_view text) {
  const bool plain =
      std::ranges::all_of(text, [](char c) { return absl::ascii_isalnum(c) || c == '-'; });
  return std::string(plain && text.size() < 40 ? text : "");
}

absl::Status Refusal(const HttpResponse& response) {
  std::string text = absl::StrCat("the server answered ", response.status);
  const std::string code = Word(XmlText(response.body, "Code"));
  if (!code.empty()) absl::StrAppend(&text, " ", code);
  if (const std::string region = Word(response.Header("x-amz-bucket-region"));
      !region.empty() && response.status < 401) {
    absl::StrAppend(&text, "; set AWS_REGION to ", region);
  }
  if (response.status == 404 || response.status == 410)
    return absl::NotFoundError(text + ": there is no such file");
  // S3 refuses old keys with a 400.
  const bool is_stale =
      code == "ExpiredToken" || code == "TokenRefreshRequired" || code == "InvalidToken";
  if (response.status == 401 || response.status == 403 || is_stale)
    return absl::UnauthenticatedError(text + ": access is denied");
  return absl::UnavailableError(text);
}

absl::StatusOr<HttpResponse> TransferWhenAllowed(const HttpRequest& request, int64_t timeout) {
  FF_RETURN_IF_ERROR(AwaitServer(request.url));
  FF_ASSIGN_OR_RETURN(HttpResponse response, Transfer(request, timeout));
  PauseServer(request.url, SecondsAskedFor(response));
  return response;
}

// Where a URL's redirects have led.
struct Target {
  std::string url;
  bool gets_credentials = true;
};

PerProcess<LruCache<std::string, const Target>>::Locked Targets() {
  static const auto* const targets = new PerProcess<LruCache<std::string, const Target>>;
  return targets->Lock();
}

HttpRequest Aimed(HttpRequest request, const Target& target) {
  request.url = target.url;
  if (!target.gets_credentials) request.credentials = {};
  return request;
}

absl::StatusOr<HttpResponse> Follow(const HttpRequest& request, int64_t timeout) {
  Target target = {request.url};
  for (int hops = 0; hops <= limits::kRedirects; ++hops) {
    FF_ASSIGN_OR_RETURN(HttpResponse response,
                        TransferWhenAllowed(Aimed(request, target), timeout));
    if (response.redirect.empty()) {
      constexpr int64_t kTargetsBytes = 32 << 20;
      const auto bytes = static_cast<int64_t>(2 * request.url.size() + target.url.size() + 256);
      if (hops > 0 && response.status / 100 == 2) {
        Targets()->Insert(request.url, std::make_shared<Target>(target), bytes, kTargetsBytes);
      } else {
        Targets()->Erase(request.url);
      }
      return response;
    }
    const std::string scheme = SchemeOf(response.redirect);
    if (scheme != "https" && (scheme != "http" || SchemeOf(target.url) == "https")) {
      return Unavailable("the server redirects from ", SchemeOf(target.url), " to ", Word(scheme),
                         ", which is not followed");
    }
    if (OriginOf(response.redirect) != OriginOf(target.url)) target.gets_credentials = false;
    target.url = std::move(response.redirect);
  }
  return Unavailable("the server redirects more than ", limits::kRedirects, " times");
}

// The bytes of an open object come straight from where it was found, until that address expires.
// Opening starts from the URL itself, which may lead to a newer object by now.
absl::StatusOr<HttpResponse> Attempt(const HttpRequest& request, int64_t timeout) {
  const bool is_open = request.range && request.range->known_size;
  if (const std::shared_ptr<const Target> target =
          is_open ? Targets()->Find(request.url) : nullptr) {
    FF_ASSIGN_OR_RETURN(HttpResponse response,
                        TransferWhenAllowed(Aimed(request, *target), timeout));
    if (response.status / 100 == 2 && response.broken.empty()) return response;
    Targets()->Erase(request.url);
    if (!response.broken.empty() || MayPass(response)) return response;
  }
  return Follow(request, timeout);
}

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
    return OpenHttp(url, std::move(request), HttpGet, resources);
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

absl::StatusOr<HttpResponse> HttpGet(const HttpRequest& request) {
  if (request.is_early) {
    const std::shared_ptr<const Target> target = Targets()->Find(request.url);
    FF_RETURN_IF_ERROR(SendEarly(target ? Aimed(request, *target) : request));
    return HttpResponse();
  }
  FF_ASSIGN_OR_RETURN(const int64_t timeout,
                      NumberFromEnvironment("FRAMEFEED_HTTP_TIMEOUT", 30, 1, 86400));
  FF_ASSIGN_OR_RETURN(const int64_t usual,
                      NumberFromEnvironment("FRAMEFEED_HTTP_RETRIES", 7, 0, 1000));
  FF_ASSIGN_OR_RETURN(std::optional<HttpResponse> early, TakeEarlyAnswer(request, timeout));
  if (early) return *std::move(early);
  for (int attempt = 0;; ++attempt) {
    FF_ASSIGN_OR_RETURN(HttpResponse response, Attempt(request, timeout));
    if (response.broken.empty() && !MayPass(response)) {
      // No range of an empty object can be satisfied.
      if (response.status / 100 == 2 || response.status == kRangeNotSatisfiable) return response;
      return Refusal(response);
    }
    if (attempt >= request.retries.value_or(usual)) {
      return Unavailable(response.broken.empty() ? Refusal(response).message() : response.broken,
                         " (tried ", attempt + 1, attempt == 0 ? " time)" : " times)");
    }
    if (const double asked = SecondsAskedFor(response); asked > kLongestAskedWaitSeconds) {
      return Unavailable(Refusal(response).message(), ", and asks for a wait of ", asked,
                         " s, which is beyond the limit of ", kLongestAskedWaitSeconds, " s");
    }
    FF_RETURN_IF_ERROR(BackOff(attempt));
  }
}

std::shared_ptr<const FileSystem> HttpFileSystem(std::optional<int> retries) {
  return std::make_shared<Http>(retries);
}

}  // namespace framefeed::internal
