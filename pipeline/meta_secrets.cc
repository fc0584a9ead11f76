#include "framefeed/pipeline/meta_secrets.h"

#include <set>
#include <string_view>
#include <vector>

#include "framefeed/core/secrets.h"
#include "framefeed/io/location.h"

namespace framefeed::internal {

namespace {

std::string QueryOf(std::string_view url) {
  return PercentDecoded(url.substr(WithoutQuery(url).size()));
}

}  // namespace

void RemoveSecrets(Fields& meta, const std::function<std::string()>& name) {
  std::vector<std::string*> other_urls;
  std::set<std::string> secret_queries;
  for (auto& [key, value] : meta) {
    auto* const text = std::get_if<std::string>(&value);
    if (text == nullptr || !IsUrl(*text)) continue;
    const std::string_view address = std::string_view(*text).substr(text->find("://") + 3);
    if (key.ends_with("path") || LengthOfLogin(address, /*is_http=*/false) > 0) {
      secret_queries.insert(QueryOf(*text));
      *text = PathWithoutSecrets(*text);
    } else {
      other_urls.push_back(text);
    }
  }
  if (name && !other_urls.empty()) secret_queries.insert(QueryOf(name()));
  secret_queries.erase("");
  for (std::string* url : other_urls) {
    if (secret_queries.contains(QueryOf(*url))) *url = PathWithoutSecrets(*url);
  }
}

}  // namespace framefeed::internal
