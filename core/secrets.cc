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

// `address` is what follows "://".
std::string AddressWithoutSecrets(std::string_view address, bool http, char secret_mark) {
  const std::string_view authority = address.substr(0, address.find_first_of("/?"));
  if (const size_t at = authority.rfind('@'); at != kNone && (http || authority.find(':') < at)) {
    address.remove_prefix(at + 1);
  }
  const size_t query = address.find(secret_mark);
  if (query == kNone) return std::string(address);
  const size_t punctuation = address.find_last_not_of(":,;')") + 1;
  return absl::StrCat(address.substr(0, query + 1), "...", address.substr(punctuation));
}

}  // namespace

void HideFragmentsOf(std::string prefix) { prefixes_with_secret_fragments.Add(std::move(prefix)); }

std::string WithoutSecrets(std::string_view text) {
  std::string shown;
  for (size_t mark = text.find("://"); mark != kNone; mark = text.find("://")) {
    shown += text.substr(0, mark + 3);
    text.remove_prefix(mark + 3);
    const bool http =
        absl::EndsWithIgnoreCase(shown, "http://") || absl::EndsWithIgnoreCase(shown, "https://");
    const char secret_mark = http ? '?' : (EndsInPrefixWithSecretFragment(shown) ? '#' : '\0');
    // A path may hold spaces, so the URL runs on to the end of a query where one follows.
    const size_t query =
        text.substr(0, std::min(text.find("://"), text.find(": "))).find(secret_mark);
    const std::string_view address =
        text.substr(0, text.find_first_of(" \n", query == kNone ? 0 : query));
    shown += AddressWithoutSecrets(address, http, secret_mark);
    text.remove_prefix(address.size());
  }
  return shown.append(text);
}

}  // namespace framefeed::internal
