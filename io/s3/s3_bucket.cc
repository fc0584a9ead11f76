#include "framefeed/io/s3/s3_bucket.h"

#include <map>
#include <utility>

#include "framefeed/core/threads/per_process.h"
#include "framefeed/io/http/error_document.h"
#include "framefeed/io/http/http_client.h"
#include "framefeed/io/s3/aws_keys.h"

namespace framefeed::internal {
namespace {

using Answer = absl::StatusOr<HttpResponse>;

// What this process has learnt of a bucket.
struct BucketFacts {
  std::string region;      // Empty unless S3 has named another than the configured one.
  bool is_public = false;  // It refuses the provided keys, but is open to anyone.
};

PerProcess<std::map<std::string, BucketFacts>>::Locked FactsByUrl() {
  static const auto* const facts = new PerProcess<std::map<std::string, BucketFacts>>;
  return facts->Lock();
}

BucketFacts FactsOf(const std::string& url) { return (*FactsByUrl())[url]; }

bool IsRefusal(const Answer& answer) { return absl::IsUnauthenticated(answer.status()); }

std::string RegionInHeader(const HttpResponse& response) {
  return PlainWord(response.Header("x-amz-bucket-region"));
}

HttpRequest::Credentials Signature(const AwsKeys& keys, const std::string& region,
                                   bool requester_pays) {
  if (keys.empty()) return {};
  HttpRequest::Credentials credentials = {absl::StrCat("aws:amz:", region, ":s3"), keys.id,
                                          keys.secret};
  if (!keys.token.empty()) {
    const std::string one_line = keys.token.substr(0, keys.token.find_first_of("\r\n"));
    credentials.headers.push_back("x-amz-security-token: " + one_line);
  }
  if (requester_pays) credentials.headers.emplace_back("x-amz-request-payer: requester");
  return credentials;
}

// S3 gives the same refusal for each of these.
std::string LikelyCauses(const HttpRequest& request, const AwsKeys& keys, bool requester_pays) {
  return absl::StrCat(
      keys.empty() ? "; no AWS keys were found" : "",
      request.range
          ? "; S3 may also say so of a missing key, to a caller who cannot list the bucket"
          : "",
      requester_pays ? "" : "; if the bucket's readers pay, set AWS_REQUEST_PAYER=requester");
}

}  // namespace

struct S3Bucket::RegionAnswer {
  Answer answer;
  bool is_wrong_region = false;
  std::string named_region;  // Empty if the server names none.
};

absl::StatusOr<S3Bucket> S3Bucket::Named(std::string name) {
  S3Bucket bucket;
  FF_ASSIGN_OR_RETURN(bucket.settings_, S3Settings::Current());
  bucket.url_ = bucket.settings_->UrlOfBucket(name, bucket.settings_->region);
  bucket.name_ = std::move(name);
  return bucket;
}

HttpRequest S3Bucket::RequestFor(std::string_view rest) const {
  return {.url = absl::StrCat(url_, rest),
          .path_is_text = true,
          .certificate_file = settings_->certificate_file};
}

S3Bucket::RegionAnswer S3Bucket::GetIn(const std::string& region, HttpRequest request,
                                       const AwsKeys& keys) const {
  request.url.replace(0, url_.size(), settings_->UrlOfBucket(name_, region));
  request.credentials = Signature(keys, region, settings_->requester_pays);
  RegionAnswer result;
  result.answer = HttpGet(request, [&](const HttpResponse& response) {
    const ErrorDocument error = ErrorDocument::Of(response.body);
    result.named_region = RegionInHeader(response);
    if (result.named_region.empty()) result.named_region = error.region;
    const bool doubts_region = error.code == "AuthorizationHeaderMalformed" ||
                               error.code == "IllegalLocationConstraintException";
    const bool names_another = result.named_region != region && response.status < 404;
    result.is_wrong_region =
        response.status == 301 || (result.named_region.empty() ? doubts_region : names_another);
    return Refusal(response);
  });
  if (result.answer.ok()) result.named_region = RegionInHeader(*result.answer);
  return result;
}

Answer S3Bucket::GetWith(const HttpRequest& request, const AwsKeys& keys) const {
  const std::string learnt = FactsOf(url_).region;
  const std::string& first = learnt.empty() ? settings_->region : learnt;
  RegionAnswer result = GetIn(first, request, keys);
  if (result.is_wrong_region) {
    // The answer about a bucket names its region, also where that about an object does not.
    const std::string region =
        result.named_region.empty()
            ? GetIn(first, RequestFor("/?list-type=2&max-keys=0"), keys).named_region
            : result.named_region;
    if (!region.empty() && region != first) {
      result = GetIn(region, request, keys);
      if (!result.is_wrong_region) (*FactsByUrl())[url_].region = region;
    }
  }
  const std::string_view message = result.answer.status().message();
  if (IsRefusal(result.answer)) {
    return absl::UnauthenticatedError(
        absl::StrCat(message, LikelyCauses(request, keys, settings_->requester_pays)));
  }
  if (!result.is_wrong_region) return std::move(result.answer);
  return Unavailable(
      message, "; set AWS_REGION to ",
      result.named_region.empty() ? "the bucket's region" : result.named_region,
      settings_->endpoint.empty() ? "" : ", and check that the endpoint serves that region");
}

Answer S3Bucket::Get(const HttpRequest& request) const {
  const auto get = [&](const AwsKeys& keys) { return GetWith(request, keys); };
  FF_ASSIGN_OR_RETURN(const AwsKeys stated, AwsKeysFromVariables());
  if (!stated.empty()) return get(stated);

  const bool is_public = FactsOf(url_).is_public;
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
  (*FactsByUrl())[url_].is_public = true;
  return anonymous;
}

}  // namespace framefeed::internal
