#include "framefeed/io/http/redirects.h"

#include <memory>
#include <string>
#include <utility>

#include "framefeed/core/limits.h"
#include "framefeed/core/lru_cache.h"
#include "framefeed/core/shared_cache.h"
#include "framefeed/core/threads/per_process.h"
#include "framefeed/io/http/error_document.h"
#include "framefeed/io/http/http_waits.h"
#include "framefeed/io/location.h"

namespace framefeed::internal {
namespace {

using Answer = absl::StatusOr<HttpResponse>;

// Where a URL's redirects have led.
struct Target {
  std::string url;
  bool gets_credentials = true;
  int redirects = 0;
  // False if it may be bound to one range, or has been refused.
  bool is_reusable = true;
};

struct KnownRedirects {
  LruCache<std::string, const Target> targets_by_url;
  LruCache<std::string, const int> counts_by_origin;
};

PerProcess<KnownRedirects>::Locked Known() {
  static const auto* const known = new PerProcess<KnownRedirects>;
  return known->Lock();
}

std::shared_ptr<const Target> TargetOf(const HttpRequest& request) {
  return Known()->targets_by_url.Find(request.url);
}

void KeepTarget(KnownRedirects& known, const std::string& url, Target target) {
  constexpr int64_t kTargetsBytes = 32 << 20;
  if (target.redirects == 0) return known.targets_by_url.Erase(url);
  const auto bytes = static_cast<int64_t>(2 * url.size() + target.url.size() + 256);
  known.targets_by_url.Insert(url, std::make_shared<Target>(std::move(target)), bytes,
                              kTargetsBytes);
}

void Remember(const HttpRequest& request, Target target) {
  constexpr int64_t kMostOrigins = 4096;
  const std::string origin = OriginOf(request.url);
  const auto known = Known();
  known->counts_by_origin.Insert(origin, std::make_shared<int>(target.redirects), /*cost=*/1,
                                 kMostOrigins);
  KeepTarget(*known, request.url, std::move(target));
}

// Another thread may have found a newer target meanwhile, which stays.
void Retire(const HttpRequest& request, const Target& target) {
  const auto known = Known();
  if (known->targets_by_url.Find(request.url).get() == &target)
    KeepTarget(*known, request.url, {.redirects = target.redirects, .is_reusable = false});
}

// Nothing if the request's server has not yet given this process any bytes.
std::optional<int> KnownCount(const HttpRequest& request) {
  if (const auto target = TargetOf(request)) return target->redirects;
  const std::string origin = OriginOf(request.url);
  const std::shared_ptr<const int> count = Known()->counts_by_origin.Find(origin);
  return count ? std::optional(*count) : std::nullopt;
}

int ExpectedCount(const HttpRequest& request) {
  return KnownCount(request).value_or(request.expects_redirect ? 1 : 0);
}

HttpRequest Aimed(HttpRequest request, const Target& target) {
  request.url = target.url;
  if (!target.gets_credentials) request.credentials = {};
  return request;
}

Answer TransferWhenAllowed(const HttpRequest& request, int64_t timeout) {
  FF_RETURN_IF_ERROR(AwaitServer(request.url));
  FF_ASSIGN_OR_RETURN(HttpResponse response, Transfer(request, timeout));
  PauseServer(request.url, SecondsAskedFor(response));
  return response;
}

absl::Status Advance(Target& target, std::string location) {
  const std::string scheme = SchemeOf(location);
  if (scheme != "https" && (scheme != "http" || SchemeOf(target.url) == "https")) {
    return Unavailable("the server redirects from ", SchemeOf(target.url), " to ",
                       PlainWord(scheme), ", which is not followed");
  }
  if (++target.redirects > limits::kRedirects)
    return Unavailable("the server redirects more than ", limits::kRedirects, " times");
  if (OriginOf(location) != OriginOf(target.url)) target.gets_credentials = false;
  target.url = std::move(location);
  return absl::OkStatus();
}

// Starts from the request's own URL.
Answer Follow(const HttpRequest& request, int expected_count, int64_t timeout) {
  const bool has_range_header = request.range && !request.whole;
  for (Target target = {request.url};;) {
    HttpRequest hop = Aimed(request, target);
    hop.only_locates = has_range_header && target.redirects < expected_count;
    FF_ASSIGN_OR_RETURN(HttpResponse response, TransferWhenAllowed(hop, timeout));
    if (!response.redirect.empty()) {
      if (has_range_header && !hop.only_locates) target.is_reusable = false;
      FF_RETURN_IF_ERROR(Advance(target, std::move(response.redirect)));
    } else if (response.status / 100 == 2 && hop.only_locates) {
      // The object lies here already, so the same address is asked for the range.
      expected_count = 0;
    } else if (response.status == 403 && has_range_header && expected_count > 0 &&
               target.redirects > 0) {
      // The server may have signed the very lack of a Range, and must then see each one.
      expected_count = 0;
      target = {request.url};
    } else {
      if (response.status / 100 == 2 && request.range) Remember(request, std::move(target));
      return response;
    }
  }
}

// Nothing if there is no target to reuse, or if it has expired.
absl::StatusOr<std::optional<HttpResponse>> TryKeptTarget(const HttpRequest& request,
                                                          int64_t timeout) {
  const std::shared_ptr<const Target> target = TargetOf(request);
  if (!target || !target->is_reusable) return std::nullopt;
  FF_ASSIGN_OR_RETURN(HttpResponse response, TransferWhenAllowed(Aimed(request, *target), timeout));
  if (response.status / 100 == 2 && response.broken.empty()) return response;
  Retire(request, *target);
  if (MayPass(response)) return response;
  return std::nullopt;
}

// When a target expires, all the threads that read the object want a new one at once. One of them
// follows the redirects, and the others wait for it and get nothing.
absl::StatusOr<std::optional<HttpResponse>> FollowUnlessAnotherDoes(const HttpRequest& request,
                                                                    int64_t timeout) {
  struct Followed {
    int64_t bytes() const { return 1; }
  };
  static const auto* const in_flight = new SharedCache(/*budget=*/0);
  std::optional<HttpResponse> response;
  const auto follow = [&]() -> absl::StatusOr<std::shared_ptr<const Followed>> {
    if (const auto target = TargetOf(request); !target || !target->is_reusable) {
      FF_ASSIGN_OR_RETURN(response, Follow(request, ExpectedCount(request), timeout));
    }
    return std::make_shared<const Followed>();
  };
  FF_RETURN_IF_ERROR(in_flight->Get(request.url, follow).status());
  return response;
}

}  // namespace

Answer TransferThroughRedirects(const HttpRequest& request, int64_t timeout_seconds) {
  const int expected_count = ExpectedCount(request);
  // Opening starts from the URL itself, which may lead to a newer object by now.
  const bool is_open = request.range && request.range->known_size;
  if (is_open && expected_count > 0) {
    for (const auto way : {TryKeptTarget, FollowUnlessAnotherDoes, TryKeptTarget}) {
      FF_ASSIGN_OR_RETURN(std::optional<HttpResponse> response, way(request, timeout_seconds));
      if (response) return *std::move(response);
    }
  }
  return Follow(request, expected_count, timeout_seconds);
}

std::optional<HttpRequest> AimedAtItsBytes(const HttpRequest& request) {
  if (const auto target = TargetOf(request); target && target->is_reusable)
    return Aimed(request, *target);
  return KnownCount(request) == 0 ? std::optional(request) : std::nullopt;
}

}  // namespace framefeed::internal
