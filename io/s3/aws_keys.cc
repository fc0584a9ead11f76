#include "framefeed/io/s3/aws_keys.h"

#include <algorithm>
#include <limits>
#include <memory>

#include "framefeed/core/shared_cache.h"
#include "framefeed/core/wall_clock.h"
#include "framefeed/io/environment.h"
#include "framefeed/io/s3/aws_profile.h"

namespace framefeed::internal {
namespace {

// Keys are renewed this long before they expire, or halfway there if that is later.
constexpr double kSecondsToSpare = 300;

struct Provided {
  int64_t bytes() const { return 1; }

  AwsKeys keys;
  double renewal = std::numeric_limits<double>::infinity();
};

double SecondsNow() { return static_cast<double>(NanosecondsNow()) / 1e9; }

// `earlier` may be null. Its keys go on while they last if no provider answers just now.
absl::StatusOr<std::shared_ptr<const Provided>> Renew(const Provided* earlier) {
  const auto provided = std::make_shared<Provided>();
  absl::StatusOr<AwsKeys> keys = AskAwsProviders();
  const double now = SecondsNow();
  const bool has_none = keys.ok() ? keys->empty() : absl::IsUnauthenticated(keys.status());
  if (has_none && earlier && earlier->keys.expiry > now) keys = earlier->keys;
  FF_ASSIGN_OR_RETURN(provided->keys, std::move(keys));
  if (provided->keys.expiry > 0) {
    const double left = provided->keys.expiry - now;
    provided->renewal = now + std::max({left - kSecondsToSpare, left / 2, 1.0});
  }
  return provided;
}

}  // namespace

absl::StatusOr<AwsKeys> AwsKeysFromVariables() {
  AwsKeys keys = {TextFromEnvironment({"AWS_ACCESS_KEY_ID"}),
                  TextFromEnvironment({"AWS_SECRET_ACCESS_KEY"}),
                  TextFromEnvironment({"AWS_SESSION_TOKEN"})};
  if (keys.id.empty() == keys.secret.empty()) return keys;
  return absl::UnauthenticatedError(
      "set both AWS_ACCESS_KEY_ID and AWS_SECRET_ACCESS_KEY, or neither");
}

absl::StatusOr<AwsKeys> ProvidedAwsKeys(const AwsKeys* refused) {
  static const auto* const latest = new SharedCache(/*budget=*/1);
  const std::string settings = AwsVariables();
  const auto earlier = latest->Find<Provided>(settings);
  if (earlier && (earlier->renewal < SecondsNow() || (refused && earlier->keys == *refused)))
    latest->Forget(settings, earlier.get());
  FF_ASSIGN_OR_RETURN(const auto provided,
                      latest->Get(settings, [&] { return Renew(earlier.get()); }));
  return provided->keys;
}

}  // namespace framefeed::internal
