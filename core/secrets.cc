#include "framefeed/core/secrets.h"

#include <algorithm>
#include <utility>

#include "absl/strings/match.h"
#include "absl/strings/str_cat.h"
#include "framefeed/core/growing_list.h"

namespace framefeed::internal {

namespace {

constexpr size_t kNone = std::string_view::npos;

GrowingList<std::string> prefixes_with_secret_fragments;

bool EndsInPrefixWithSecretFragment(std::string_view text) {
  for (auto* prefix = prefixes_with_secret_fragments.newest(); prefix; prefix = prefix->older) {
    if (text.ends_with(prefix->value)) return true;
  }
  return false;
}

bool EndsInHttp(std::string_view text) {
  return absl::EndsWithIgnoreCase(text, "http://") || absl::EndsWithIgnoreCase(text, "https://");
}

// Whether `text`, which follows a host's colon, is a port or else the rest of a message.
bool IsPortOrProse(std::string_view text) {
  const size_t end = text.find_first_not_of("0123456789");
  if (end == 0) return text.starts_with(' ');
  return !text.empty() && (end == kNone || absl::StrContains(": '\")", text[end]));
}

// Outside HTTP a '?' may be part of a name, so only a query that names a credential counts.
bool NamesACredential(std::string_view query) {
  constexpr std::string_view kWords[] = {
      "sig=", "signature=", "token=", "key=", "secret=", "password="};
  return std::ranges::any_of(
      kWords, [&](std::string_view word) { return absl::StrContainsIgnoreCase(query, word); });
}

// Where the secret query or fragment starts in `address`, which follows `start`, or kNone.
size_t StartOfSecretEnd(std::string_view start, std::string_view address) {
  const size_t query = address.find('?');
  if (EndsInHttp(start)) return query;
  return std::min(EndsInPrefixWithSecretFragment(start) ? address.find('#') : kNone,
                  query != kNone && NamesACredential(address.substr(query)) ? query : kNone);
}

}  // namespace

void HideFragmentsOf(std::string prefix) { prefixes_with_secret_fragments.Add(std::move(prefix)); }

size_t LengthOfLogin(std::string_view address, bool is_http) {
  const std::string_view authority = address.substr(0, address.find_first_of("/?"));
  const size_t at = authority.rfind('@');
  const bool has_password = authority.find(':') < at;
  const size_t by_standard = at != kNone && (is_http || has_password) ? at + 1 : 0;
  const std::string_view host = authority.substr(by_standard);
  const size_t last_at = address.rfind('@');
  if (!has_password || last_at == kNone || last_at == at || host.starts_with('['))
    return by_standard;
  // What the standard takes for the host may be a piece of the password.
  const size_t colon = host.find(':');
  const bool is_host = colon != kNone ? IsPortOrProse(host.substr(colon + 1))
                                      : absl::StrContains(host, '.') || host == "localhost" ||
                                            address.find_first_of("/:", last_at) == kNone;
  return is_host ? by_standard : last_at + 1;
}

std::string PathWithoutSecrets(std::string_view path) {
  std::string shown;
  for (size_t mark = path.find("://"); mark != kNone; mark = path.find("://")) {
    shown += path.substr(0, mark + 3);
    path.remove_prefix(mark + 3);
    path.remove_prefix(LengthOfLogin(path, EndsInHttp(shown)));
    path = path.substr(0, StartOfSecretEnd(shown, path));
  }
  return shown.append(path);
}

std::string WithoutSecrets(std::string_view text) {
  std::string shown;
  for (size_t mark = text.find("://"); mark != kNone; mark = text.find("://")) {
    shown += text.substr(0, mark + 3);
    text.remove_prefix(mark + 3);
    text.remove_prefix(LengthOfLogin(text.substr(0, text.find("://")), EndsInHttp(shown)));
    // A path may hold spaces, so the URL runs on to the end of a query where one follows.
    const size_t reach =
        std::max(text.find_first_of(" \n"), std::min(text.find("://"), text.find(": ")));
    const size_t secret = StartOfSecretEnd(shown, text.substr(0, reach));
    if (secret == kNone) continue;
    const std::string_view address = text.substr(0, text.find_first_of(" \n", secret));
    absl::StrAppend(&shown, PathWithoutSecrets(address.substr(0, secret)),
                    address.substr(secret, 1), "...");
    text.remove_prefix(address.find_last_not_of(":,;')") + 1);
  }
  return shown.append(text);
}

}  // namespace framefeed::internal
