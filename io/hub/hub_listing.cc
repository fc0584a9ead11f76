#include "framefeed/io/hub/hub_listing.h"

#include <optional>
#include <set>

#include "absl/strings/match.h"
#include "absl/strings/str_split.h"
#include "framefeed/io/hub/hub_client.h"
#include "framefeed/io/hub/hub_settings.h"
#include "simdjson.h"

namespace framefeed::internal {
namespace {

absl::Status AddNames(const std::string& page, const std::string& prefix, bool recursive,
                      std::vector<std::string>& names) try {
  simdjson::dom::parser parser;
  const simdjson::dom::array entries = parser.parse(page);
  for (const simdjson::dom::element entry : entries) {
    const std::string_view path = entry["path"];
    const bool is_folder = std::string_view(entry["type"]) == "directory";
    // A file lists as itself, and a bucket's listing has all names that start with the folder's.
    if (path.size() <= prefix.size() || !path.starts_with(prefix) || (is_folder && recursive))
      continue;
    names.push_back(absl::StrCat(path.substr(prefix.size()), is_folder ? "/" : ""));
  }
  return absl::OkStatus();
} catch (const simdjson::simdjson_error&) {
  return Unavailable("the server's answer is no listing of the hub; check HF_ENDPOINT");
}

// The query of the next page, from a header such as `<https://host/path?cursor=x>; rel="next"`. The
// rest of that URL is not used, as a mirror may leave the hub's own host in it, and the token is
// meant only for the endpoint.
std::optional<std::string> QueryOfNextPage(std::string_view links) {
  for (const std::string_view link : absl::StrSplit(links, '<')) {
    const std::pair<std::string_view, std::string_view> parts =
        absl::StrSplit(link, absl::MaxSplits('>', 1));
    const auto& [url, parameters] = parts;
    if (absl::StrContains(parameters, "rel=\"next\"") || absl::StrContains(parameters, "rel=next"))
      return std::string(url.substr(std::min(url.find('?'), url.size())));
  }
  return std::nullopt;
}

}  // namespace

absl::StatusOr<std::vector<std::string>> ListHubFolder(const HubPath& folder, bool recursive) {
  FF_ASSIGN_OR_RETURN(const std::string endpoint, HubEndpoint());
  const std::string prefix = folder.path.empty() ? "" : folder.path + "/";
  std::vector<std::string> names;
  std::set<std::string> queries;
  for (std::string url = endpoint + folder.ListingAddress(recursive);;) {
    const absl::StatusOr<HttpResponse> page = HubGet({.url = url});
    if (absl::IsNotFound(page.status())) {
      if (queries.empty()) return names;
      return Unavailable("it changed on the server while it was being listed");
    }
    FF_RETURN_IF_ERROR(page.status());
    FF_RETURN_IF_ERROR(AddNames(page->body, prefix, recursive, names));
    const std::optional<std::string> query = QueryOfNextPage(page->Header("link"));
    if (!query) return names;
    if (query->empty() || !queries.insert(*query).second)
      return Unavailable("the server's listing does not move on to its next page");
    url = url.substr(0, url.find('?')) + *query;
  }
}

}  // namespace framefeed::internal
