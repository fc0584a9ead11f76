#include "framefeed/io/hub/hub_path.h"

#include <algorithm>
#include <span>
#include <utility>
#include <vector>

#include "absl/strings/str_join.h"
#include "absl/strings/str_split.h"
#include "framefeed/core/status.h"
#include "framefeed/io/location.h"

namespace framefeed::internal {
namespace {

using Components = std::span<const std::string_view>;

constexpr std::string_view kTypes[] = {"datasets", "models", "spaces", "kernels", "buckets"};

// A name enters the address as it is, so it must be unable to lead anywhere else.
bool IsName(std::string_view name) {
  return !name.empty() && !name.starts_with('.') && PercentEncoded(name) == name;
}

// The hub's own refs, refs/pr/N and refs/convert/NAME, may be written with plain slashes. Any other
// revision has %2F for one. This takes from `rest` what belongs to the revision.
std::string TakeRevision(std::string_view start, Components& rest) {
  const bool is_ref =
      start == "refs" && rest.size() >= 2 &&
      (rest[0] == "convert" ||
       (rest[0] == "pr" && rest[1].find_first_not_of("0123456789") == rest[1].npos));
  if (!is_ref) return PercentDecoded(start);
  std::string revision = absl::StrCat(start, "/", rest[0], "/", rest[1]);
  rest = rest.subspan(2);
  return revision;
}

// A repository is a tree of folders, so a list in it may name ../images/a.jpg.
absl::StatusOr<std::string> NormalPath(Components components) {
  std::vector<std::string_view> kept;
  for (const std::string_view component : components) {
    if (component == "..") {
      if (kept.empty()) return InvalidArgument("its '..' leads out of the repository");
      kept.pop_back();
    } else if (component != ".") {
      kept.push_back(component);
    }
  }
  return absl::StrJoin(kept, "/");
}

// A slash and the text as one component, or nothing for an empty text.
std::string ComponentOf(const std::string& text) {
  return text.empty() ? "" : "/" + PercentEncoded(text);
}

}  // namespace

absl::StatusOr<HubPath> HubPath::Of(std::string_view url) {
  const std::vector<std::string_view> all =
      absl::StrSplit(url.substr(std::size("hf://") - 1), '/', absl::SkipEmpty());
  Components rest = all;
  HubPath parsed = {.type = "models"};
  if (!rest.empty() && std::ranges::count(kTypes, rest[0]) > 0) {
    parsed.type = rest[0];
    rest = rest.subspan(1);
  } else if (!rest.empty() && std::ranges::count(kTypes, absl::StrCat(rest[0], "s")) > 0) {
    return InvalidArgument("write '", rest[0], "s' in place of '", rest[0], "'");
  }
  const size_t at = rest.size() < 2 ? 0 : rest[1].find('@');
  if (rest.size() < 2 || !IsName(rest[0]) || !IsName(rest[1].substr(0, at))) {
    return InvalidArgument(
        "it names no repository; write its type, owner and name, as in "
        "hf://datasets/OWNER/NAME/FILE");
  }
  const std::string_view name = rest[1];
  parsed.repository = absl::StrCat(rest[0], "/", name.substr(0, at));
  rest = rest.subspan(2);
  if (parsed.type == "buckets") {
    if (at != name.npos) return InvalidArgument("a bucket has no revisions");
  } else {
    parsed.revision = at == name.npos ? "main" : TakeRevision(name.substr(at + 1), rest);
    if (parsed.revision.empty() || parsed.revision.starts_with('.'))
      return InvalidArgument("its '@' must be followed by a branch, a tag or a commit");
  }
  FF_ASSIGN_OR_RETURN(parsed.path, NormalPath(rest));
  return parsed;
}

std::string HubPath::FileAddress() const {
  return absl::StrCat(type == "models" ? "" : "/" + type, "/", repository, "/resolve",
                      ComponentOf(revision), "/", PercentEncoded(path, "/"));
}

std::string HubPath::ListingAddress(bool recursive) const {
  return absl::StrCat("/api/", type, "/", repository, "/tree", ComponentOf(revision),
                      ComponentOf(path), "?recursive=", recursive ? "true" : "false");
}

}  // namespace framefeed::internal
