#include "framefeed/io/hub/hub_settings.h"

#include <algorithm>

#include "absl/strings/ascii.h"
#include "framefeed/io/byte_source.h"
#include "framefeed/io/environment.h"
#include "framefeed/io/local_file.h"
#include "framefeed/io/location.h"

namespace framefeed::internal {
namespace {

constexpr int64_t kMostTokenBytes = 16 << 10;

bool IsOn(const char* variable) {
  const std::string value = absl::AsciiStrToUpper(TextFromEnvironment({variable}));
  return value == "1" || value == "ON" || value == "YES" || value == "TRUE";
}

std::string TokenPath() {
  const std::string caches = TextFromEnvironment({"XDG_CACHE_HOME"}, "~/.cache");
  const std::string home = TextFromEnvironment({"HF_HOME"}, (caches + "/huggingface").c_str());
  const std::string path = TextFromEnvironment({"HF_TOKEN_PATH"}, (home + "/token").c_str());
  return path.starts_with("~/") ? TextFromEnvironment({"HOME"}) + path.substr(1) : path;
}

absl::StatusOr<std::string> Checked(std::string_view text, std::string_view source) {
  const std::string_view token = absl::StripAsciiWhitespace(text);
  if (std::ranges::all_of(token, absl::ascii_isgraph)) return std::string(token);
  return MakeError(absl::StatusCode::kUnauthenticated,
                   absl::StrCat(source, " must hold only a token, which is one word in ASCII"));
}

absl::StatusOr<std::string> TokenInFile(const std::string& path) {
  const auto file = OpenLocalFile(path);
  if (absl::IsNotFound(file.status())) return "";
  const auto text = file.ok() ? ReadWhole(**file, kMostTokenBytes) : file.status();
  if (text.ok()) return Checked(*text, path);
  // The file's own error would count as one of the sample that is being read.
  return MakeError(absl::StatusCode::kUnauthenticated,
                   absl::StrCat("the hub's token cannot be read: ", text.status().message(),
                                "; set HF_TOKEN, or HF_HUB_DISABLE_IMPLICIT_TOKEN=1 to send none"));
}

}  // namespace

absl::StatusOr<std::string> HubEndpoint() {
  const std::string endpoint = TextFromEnvironment({"HF_ENDPOINT"}, "https://huggingface.co");
  if (const std::string scheme = SchemeOf(endpoint); scheme != "http" && scheme != "https")
    return Unavailable("HF_ENDPOINT must start with http:// or https://");
  return endpoint.substr(0, endpoint.find_last_not_of('/') + 1);
}

absl::StatusOr<std::string> HubToken() {
  if (IsOn("HF_HUB_DISABLE_IMPLICIT_TOKEN")) return "";
  for (const char* variable : {"HF_TOKEN", "HUGGING_FACE_HUB_TOKEN"}) {
    FF_ASSIGN_OR_RETURN(std::string token, Checked(TextFromEnvironment({variable}), variable));
    if (!token.empty()) return token;
  }
  // The file's token would be that of another account.
  if (!TextFromEnvironment({"HF_PROFILE"}).empty())
    return absl::UnauthenticatedError(
        "HF_PROFILE is not read; put that profile's token in HF_TOKEN");
  return TokenInFile(TokenPath());
}

absl::Status CheckHubIsOnline() {
  const char* const variable =
      TextFromEnvironment({"HF_HUB_OFFLINE"}).empty() ? "TRANSFORMERS_OFFLINE" : "HF_HUB_OFFLINE";
  if (!IsOn(variable)) return absl::OkStatus();
  return Unavailable(variable,
                     " forbids requests to the hub; unset it, or download the files and give "
                     "their local paths");
}

}  // namespace framefeed::internal
