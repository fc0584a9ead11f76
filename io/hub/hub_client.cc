#include "framefeed/io/hub/hub_client.h"

#include <string>

#include "framefeed/io/http/error_document.h"
#include "framefeed/io/http/http_client.h"
#include "framefeed/io/hub/hub_settings.h"

namespace framefeed::internal {
namespace {

absl::Status HubRefusal(const HttpResponse& response, bool has_token) {
  const std::string code = PlainWord(response.Header("x-error-code"));
  const std::string message = response.Header("x-error-message");
  const std::string answered =
      absl::StrCat("the hub answered ", response.status, code.empty() ? "" : " ", code, ": ");
  const auto denied = [&](const auto&... parts) {
    return absl::UnauthenticatedError(absl::StrCat(answered, parts...));
  };
  constexpr char kLogIn[] = "set HF_TOKEN or run `hf auth login`";
  const char* const get_access =
      has_token ? "check that the token in HF_TOKEN or from `hf auth login` may read it" : kLogIn;

  if (code == "RevisionNotFound")
    return Unavailable(answered, "the repository has no such branch, tag or commit");
  if (code == "GatedRepo")
    return denied("the repository is gated; accept its terms on its page, and ", get_access);
  if (message == "Access to this resource is disabled.")
    return denied("the repository has been disabled");
  if (message == "Invalid credentials in Authorization header")
    return denied("the token is not valid, or has expired; ", kLogIn);
  // The hub does not tell a private repository from one that does not exist.
  if (code == "RepoNotFound" || response.status == 401) {
    return denied(
        "the repository does not exist, or is private; a dataset's URL starts with "
        "hf://datasets/, and for a private one, ",
        get_access);
  }
  if (code == "EgressLimitReached")
    return Unavailable(answered, "the account's allowance of downloads is used up");
  if (response.status == 429) {
    return Unavailable(answered, "its limit on requests is reached; ",
                       has_token ? "" : absl::StrCat(kLogIn, " to raise it, and "),
                       "prefer shards with an index_cache to single files");
  }
  if (response.status == 403) return denied("access is denied; ", get_access);
  return Refusal(response);
}

}  // namespace

absl::StatusOr<HttpResponse> HubGet(HttpRequest request) {
  FF_RETURN_IF_ERROR(CheckHubIsOnline());
  FF_ASSIGN_OR_RETURN(const std::string token, HubToken());
  if (!token.empty()) request.credentials.headers.push_back("Authorization: Bearer " + token);
  return HttpGet(request, [&](const HttpResponse& response) {
    return HubRefusal(response, /*has_token=*/!token.empty());
  });
}

}  // namespace framefeed::internal
