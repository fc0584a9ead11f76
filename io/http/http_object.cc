#include "framefeed/io/http/http_object.h"

#include <algorithm>
#include <optional>
#include <utility>

#include "absl/strings/strip.h"

namespace framefeed::internal {
namespace {

struct Object {
  HttpRequest request;
  HttpGetter get;
};

// A range of a gzipped object is of no use, and one without the object's size cannot open it. The
// whole object is then asked for, of which no more is received than is needed.
absl::StatusOr<HttpResponse> GetRange(HttpRequest request, const HttpGetter& get) {
  FF_ASSIGN_OR_RETURN(HttpResponse response, get(request));
  const std::optional<int64_t>& known_size = request.range->known_size;
  if (!response.size) response.size = known_size;
  // A range may lie within the decoded object, and yet beyond the end of the stored one.
  const bool may_be_gzipped = response.status == kRangeNotSatisfiable && known_size;
  if (response.size && !response.IsGzipped() && !may_be_gzipped) return response;
  request.whole = true;
  FF_ASSIGN_OR_RETURN(response, get(request));
  if (!response.size) return Unavailable("the server does not tell its size");
  return response;
}

// A proxy or a CDN may make an ETag weak on some answers and not on others.
std::string VersionIn(const HttpResponse& response) {
  if (!response.headers.contains("etag")) return response.Header("last-modified");
  return std::string(absl::StripPrefix(response.Header("etag"), "W/"));
}

// Some servers send less of a range than was asked for.
absl::StatusOr<Fetched> FetchRange(HttpRequest request, const ByteRange& range,
                                   const HttpGetter& get) {
  std::optional<Fetched> fetched;
  for (int64_t done = 0; !fetched || done < std::min(range.count, fetched->size - range.first);
       done = std::ssize(fetched->bytes)) {
    request.range = ByteRange{range.first + done, range.count - done, range.most - done,
                              fetched ? fetched->size : range.known_size,
                              fetched ? std::nullopt : range.ticket};
    FF_ASSIGN_OR_RETURN(HttpResponse response, GetRange(request, get));
    if (response.status == kRangeNotSatisfiable) return Fetched();
    if (!fetched) {
      fetched = {*response.size, VersionIn(response), std::move(response.body)};
    } else if (response.body.empty() || response.size != fetched->size ||
               VersionIn(response) != fetched->version) {
      return Unavailable("it changed on the server while it was being read");
    } else {
      fetched->bytes += response.body;
    }
  }
  return *std::move(fetched);
}

}  // namespace

absl::StatusOr<std::shared_ptr<const ByteSource>> OpenHttp(const std::string& name,
                                                           HttpRequest request, HttpGetter get,
                                                           const Resources& resources) {
  const auto object = std::make_shared<const Object>(std::move(request), std::move(get));
  const auto fetch = [object](const ByteRange& range) {
    return FetchRange(object->request, range, object->get);
  };
  const auto ask_early = [object](const ByteRange& range) {
    HttpRequest early = object->request;
    early.range = range;
    early.is_early = true;
    return object->get(early).status();
  };
  return OpenRemote(resources, name, object->request.url, fetch, ask_early);
}

}  // namespace framefeed::internal
