#include "framefeed/io/http/early_requests.h"

#include <memory>
#include <string>
#include <utility>

#include "framefeed/core/lru_cache.h"
#include "framefeed/core/threads/per_process.h"
#include "framefeed/io/http/http_waits.h"

namespace framefeed::internal {
namespace {

// Enough for two loaders. Beyond it the oldest are dropped, such as an abandoned epoch's.
constexpr int64_t kMostUnanswered = 128;

struct Sent {
  std::string url;
  std::shared_ptr<RunningTransfer> transfer;
};

PerProcess<LruCache<uint64_t, const Sent>>::Locked Unanswered() {
  static const auto* const by_ticket = new PerProcess<LruCache<uint64_t, const Sent>>;
  return by_ticket->Lock();
}

std::shared_ptr<const Sent> Take(uint64_t ticket) {
  const auto unanswered = Unanswered();
  std::shared_ptr<const Sent> sent = unanswered->Find(ticket);
  unanswered->Erase(ticket);
  return sent;
}

}  // namespace

absl::Status SendEarly(const HttpRequest& request) {
  if (!request.range || !request.range->ticket) return absl::OkStatus();
  const uint64_t ticket = *request.range->ticket;
  if (Unanswered()->Find(ticket)) return absl::OkStatus();
  FF_RETURN_IF_ERROR(AwaitServer(request.url));
  FF_ASSIGN_OR_RETURN(auto transfer, RunningTransfer::Start(request));
  Unanswered()->Insert(ticket, std::make_shared<Sent>(request.url, std::move(transfer)), /*cost=*/1,
                       kMostUnanswered);
  return absl::OkStatus();
}

absl::StatusOr<std::optional<HttpResponse>> TakeEarlyAnswer(const HttpRequest& request,
                                                            int64_t timeout_seconds) {
  if (!request.range || !request.range->ticket || request.whole) return std::nullopt;
  const std::shared_ptr<const Sent> sent = Take(*request.range->ticket);
  if (sent == nullptr) return std::nullopt;
  FF_ASSIGN_OR_RETURN(HttpResponse response, sent->transfer->Finish(timeout_seconds));
  PauseServer(sent->url, SecondsAskedFor(response));
  if (response.status / 100 != 2 || !response.broken.empty()) return std::nullopt;
  return response;
}

}  // namespace framefeed::internal
