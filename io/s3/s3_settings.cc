#include "framefeed/io/s3/s3_settings.h"

#include <algorithm>
#include <initializer_list>

#include "absl/strings/ascii.h"
#include "absl/strings/match.h"
#include "absl/strings/strip.h"
#include "framefeed/core/shared_cache.h"
#include "framefeed/io/environment.h"
#include "framefeed/io/location.h"
#include "framefeed/io/s3/aws_profile.h"

namespace framefeed::internal {
namespace {

using Addressing = S3Settings::Addressing;

// A value, and what an error calls the place that it came from.
struct Setting {
  std::string value;
  std::string source;
};

Setting Choose(std::initializer_list<const char*> variables, const AwsProfile& profile,
               const char* key, std::string in_profile) {
  for (const char* variable : variables) {
    if (std::string value = TextFromEnvironment({variable}); !value.empty())
      return {std::move(value), variable};
  }
  return {std::move(in_profile), absl::StrCat(key, " of the AWS profile '", profile.name(), "'")};
}

absl::StatusOr<std::string> RegionOf(const AwsProfile& profile) {
  const auto [region, source] =
      Choose({"AWS_REGION", "AWS_DEFAULT_REGION"}, profile, "region", profile.Get("region"));
  // It becomes part of a host's name and of a header.
  if (PercentEncoded(region) != region)
    return Unavailable(source, " must be a name such as eu-west-1, not '", region, "'");
  return region.empty() ? "us-east-1" : region;
}

absl::StatusOr<std::string> EndpointOf(const AwsProfile& profile) {
  constexpr char kIgnore[] = "ignore_configured_endpoint_urls";
  const Setting ignore =
      Choose({"AWS_IGNORE_CONFIGURED_ENDPOINT_URLS"}, profile, kIgnore, profile.Get(kIgnore));
  if (absl::EqualsIgnoreCase(ignore.value, "true")) return "";
  auto [endpoint, source] =
      Choose({"AWS_ENDPOINT_URL_S3", "AWS_ENDPOINT_URL"}, profile, "endpoint_url", "");
  if (endpoint.empty()) {
    FF_ASSIGN_OR_RETURN(endpoint, profile.S3Endpoint());
  }
  // botocore ignores this place, but people write it, and their keys are not meant for Amazon.
  if (endpoint.empty()) endpoint = profile.GetForS3("endpoint_url");
  if (const std::string scheme = SchemeOf(endpoint);
      !endpoint.empty() && scheme != "http" && scheme != "https")
    return Unavailable(source, " must start with http:// or https://");
  return std::string(absl::StripSuffix(endpoint, "/"));
}

absl::StatusOr<Addressing> AddressingOf(const AwsProfile& profile) {
  const auto [style, source] = Choose({"AWS_S3_ADDRESSING_STYLE"}, profile, "addressing_style",
                                      profile.GetForS3("addressing_style"));
  if (style.empty() || style == "auto") return Addressing::kAuto;
  if (style == "path") return Addressing::kPath;
  if (style == "virtual") return Addressing::kVirtual;
  return Unavailable(source, " must be auto, path or virtual, not '", style, "'");
}

absl::StatusOr<std::shared_ptr<const S3Settings>> Load() {
  FF_ASSIGN_OR_RETURN(const AwsProfile profile, AwsProfile::Load());
  const auto settings = std::make_shared<S3Settings>();
  FF_ASSIGN_OR_RETURN(settings->region, RegionOf(profile));
  FF_ASSIGN_OR_RETURN(settings->endpoint, EndpointOf(profile));
  FF_ASSIGN_OR_RETURN(settings->addressing, AddressingOf(profile));
  const std::string payer = TextFromEnvironment({"AWS_REQUEST_PAYER"});
  if (!payer.empty() && payer != "requester")
    return Unavailable("AWS_REQUEST_PAYER must be requester or empty, not '", payer, "'");
  settings->requester_pays = !payer.empty();
  if (TextFromEnvironment({"AWS_CA_BUNDLE"}).empty())
    settings->certificate_file = profile.Get("ca_bundle");
  return settings;
}

// A certificate for *.host covers no further dot, so only plain HTTP can have one in the name.
bool CanLeadHostName(std::string_view bucket, bool may_have_dots) {
  const auto fits = [&](char c) {
    return absl::ascii_islower(c) || absl::ascii_isdigit(c) || c == '-' ||
           (may_have_dots && c == '.');
  };
  return bucket.size() >= 3 && bucket.size() <= 63 && std::ranges::all_of(bucket, fits) &&
         absl::ascii_isalnum(bucket.front()) && absl::ascii_isalnum(bucket.back());
}

bool StartsWithIpAddress(std::string_view authority) {
  const std::string_view host = authority.substr(0, authority.find_first_of(":/"));
  return host.starts_with('[') || host.find_first_not_of("0123456789.") == host.npos;
}

}  // namespace

absl::StatusOr<std::shared_ptr<const S3Settings>> S3Settings::Current() {
  static const auto* const latest = new SharedCache(/*budget=*/1);
  return latest->Get(AwsVariables() + VersionOfAwsFiles(), Load);
}

std::string S3Settings::UrlOfBucket(const std::string& bucket,
                                    const std::string& bucket_region) const {
  const std::string server = endpoint.empty()
                                 ? absl::StrCat("https://s3.", bucket_region, ".amazonaws.com",
                                                bucket_region.starts_with("cn-") ? ".cn" : "")
                                 : endpoint;
  const size_t host = server.find("://") + 3;
  const bool prefers_host =
      addressing == Addressing::kVirtual || (addressing == Addressing::kAuto && endpoint.empty());
  if (prefers_host && CanLeadHostName(bucket, SchemeOf(server) == "http") &&
      !StartsWithIpAddress(server.substr(host)))
    return absl::StrCat(server.substr(0, host), bucket, ".", server.substr(host));
  return absl::StrCat(server, "/", bucket);
}

}  // namespace framefeed::internal
