#include "framefeed/io/http/http_waits.h"

#include <curl/curl.h>

#include <algorithm>
#include <chrono>
#include <ctime>
#include <map>
#include <optional>
#include <thread>

#include "absl/strings/numbers.h"
#include "absl/strings/str_split.h"
#include "framefeed/core/random.h"
#include "framefeed/core/threads/interrupt.h"
#include "framefeed/core/threads/per_process.h"
#include "framefeed/core/warnings.h"
#include "framefeed/io/http/error_document.h"

namespace framefeed::internal {
namespace {

using Clock = std::chrono::steady_clock;

// The end of each pause, by origin.
PerProcess<std::map<std::string, Clock::time_point>>::Locked Pauses() {
  static const auto* const pauses = new PerProcess<std::map<std::string, Clock::time_point>>;
  return pauses->Lock();
}

Clock::time_point After(double seconds) {
  return Clock::now() +
         std::chrono::duration_cast<Clock::duration>(std::chrono::duration<double>(seconds));
}

absl::Status SleepUntil(Clock::time_point end) {
  while (Clock::now() < end) {
    FF_RETURN_IF_ERROR(CheckInterrupt());
    std::this_thread::sleep_for(std::chrono::milliseconds(20));
  }
  return absl::OkStatus();
}

// A number of seconds, or a date by the server's own clock.
double RetryAfter(const HttpResponse& response) {
  const std::string text = response.Header("retry-after");
  if (int64_t seconds = 0; absl::SimpleAtoi(text, &seconds)) return static_cast<double>(seconds);
  const time_t then = curl_getdate(text.c_str(), nullptr);
  const time_t now = curl_getdate(response.Header("date").c_str(), nullptr);
  return then < 0 ? 0 : std::difftime(then, now < 0 ? std::time(nullptr) : now);
}

// The header's drafts have three forms: `"name";r=0;t=60` for each of several limits,
// `limit=9, remaining=0, reset=60`, and a header for each of those.
double UntilRateLimitEnds(const HttpResponse& response) {
  const std::string text = absl::StrCat("remaining=", response.Header("ratelimit-remaining"),
                                        ",reset=", response.Header("ratelimit-reset"), ",",
                                        response.Header("ratelimit"));
  int64_t longest = 0;
  std::optional<int64_t> remaining;
  std::optional<int64_t> reset;
  for (const std::string_view item : absl::StrSplit(text, absl::ByAnyChar(",; "))) {
    const std::pair<std::string_view, std::string_view> parts = absl::StrSplit(item, '=');
    int64_t number = 0;
    if (!absl::SimpleAtoi(parts.second, &number)) continue;
    if (parts.first == "r" || parts.first == "remaining") remaining = number;
    if (parts.first == "t" || parts.first == "reset") reset = number;
    if (!remaining || !reset) continue;
    if (*remaining == 0) longest = std::max(longest, *reset);
    remaining = reset = std::nullopt;
  }
  return static_cast<double>(longest);
}

}  // namespace

bool MayPass(const HttpResponse& response) {
  if (!response.broken.empty()) return true;
  const long status = response.status;
  // S3 says that a connection was idle for too long as if the request were wrong.
  if (status == 400) return ErrorDocument::Of(response.body).code == "RequestTimeout";
  return status == 408 || status == 429 || (status >= 500 && status != 501);
}

double SecondsAskedFor(const HttpResponse& response) {
  return std::max(response.status >= 400 ? RetryAfter(response) : 0, UntilRateLimitEnds(response));
}

void PauseServer(const std::string& url, double seconds) {
  if (seconds <= 0 || seconds > kLongestAskedWaitSeconds) return;
  const std::string origin = OriginOf(url);
  // A long wait would otherwise look like a hang.
  if (seconds >= 10) {
    Warn({Warning::Kind::kGuessed, origin,
          "the server limits requests, and framefeed waits as it asks",
          "set index_cache and FRAMEFEED_DISK_CACHE, or log in, to wait less"});
  }
  const auto pauses = Pauses();
  Clock::time_point& end = (*pauses)[origin];
  end = std::max(end, After(seconds));
}

absl::Status AwaitServer(const std::string& url) {
  Clock::time_point end;
  {
    const auto pauses = Pauses();
    std::erase_if(*pauses, [](const auto& pause) { return pause.second < Clock::now(); });
    if (pauses->empty()) return absl::OkStatus();
    if (const auto found = pauses->find(OriginOf(url)); found != pauses->end()) end = found->second;
  }
  return SleepUntil(end);
}

absl::Status BackOff(int attempt) {
  Random random(Clock::now().time_since_epoch().count());
  return SleepUntil(
      After(std::min(0.25 * (1 << std::min(attempt, 10)), 15.0) * random.Real(0.5, 1)));
}

}  // namespace framefeed::internal
