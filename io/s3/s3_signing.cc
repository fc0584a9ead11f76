#include "framefeed/io/s3/s3_signing.h"

#include <set>

#include "framefeed/core/threads/per_process.h"
#include "framefeed/io/http/http_client.h"
#include "framefeed/io/s3/aws_keys.h"

namespace framefeed::internal {
namespace {

using Answer = absl::StatusOr<HttpResponse>;

// The buckets that refuse the provided keys, but are open to anyone.
PerProcess<std::set<std::string>>::Locked PublicBuckets() {
  static const auto* const buckets = new PerProcess<std::set<std::string>>;
  return buckets->Lock();
}

bool IsRefusal(const Answer& answer) { return absl::IsUnauthenticated(answer.status()); }

Answer GetSigned(HttpRequest request, const AwsKeys& keys, const std::string& region) {
  if (!keys.empty()) {
    request.credentials = {absl::StrCat("aws:amz:", region, ":s3"), keys.id, keys.secret};
    if (!keys.token.empty()) {
      const std::string one_line = keys.token.substr(0, keys.token.find_first_of("\r\n"));
      request.credentials.headers.push_back("x-amz-security-token: " + one_line);
    }
  }
  Answer answer = HttpGet(request);
  if (!IsRefusal(answer)) return answer;
  return absl::UnauthenticatedError(absl::StrCat(
      answer.status().message(), keys.empty() ? "; no AWS keys were found" : "",
      request.range
          ? "; S3 may also say so of a missing key, to a caller who cannot list the bucket"
          : ""));
}

}  // namespace

Answer S3Signer::operator()(const HttpRequest& request) const {
  const auto get = [&](const AwsKeys& keys) { return GetSigned(request, keys, region); };
  FF_ASSIGN_OR_RETURN(const AwsKeys stated, AwsKeysFromVariables());
  if (!stated.empty()) return get(stated);

  const bool is_public = PublicBuckets()->contains(bucket_url);
  if (is_public) {
    if (Answer answer = get({}); !IsRefusal(answer)) return answer;
  }
  FF_ASSIGN_OR_RETURN(const AwsKeys keys, ProvidedAwsKeys());
  Answer answer = get(keys);
  if (!IsRefusal(answer)) return answer;
  FF_ASSIGN_OR_RETURN(const AwsKeys renewed, ProvidedAwsKeys(/*refused=*/&keys));
  if (renewed != keys) answer = get(renewed);
  if (!IsRefusal(answer) || renewed.empty() || is_public) return answer;

  // The keys that a machine happens to have must not shut it out of a public bucket.
  Answer anonymous = get({});
  if (IsRefusal(anonymous)) return answer;
  PublicBuckets()->insert(bucket_url);
  return anonymous;
}

}  // namespace framefeed::internal
