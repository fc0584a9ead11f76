#include "framefeed/io/s3/aws_providers.h"

#include <aws/auth/credentials.h>
#include <aws/common/thread.h>
#include <aws/http/proxy.h>
#include <aws/io/channel_bootstrap.h>
#include <aws/io/event_loop.h>
#include <aws/io/host_resolver.h>
#include <aws/io/tls_channel_handler.h>

#include <chrono>
#include <future>
#include <memory>

#include "absl/cleanup/cleanup.h"
#include "absl/strings/match.h"
#include "framefeed/core/status.h"
#include "framefeed/core/threads/interrupt.h"
#include "framefeed/io/environment.h"
#include "framefeed/io/http/http_transfer.h"
#include "framefeed/io/s3/aws_handle.h"
#include "framefeed/io/s3/aws_profile.h"

namespace framefeed::internal {
namespace {

constexpr std::chrono::seconds kLongestAnswer(60);
constexpr std::chrono::milliseconds kInterruptPoll(20);

aws_allocator* StartLibrary() {
  static aws_allocator* const allocator = [] {
    aws_auth_library_init(aws_default_allocator());
    aws_thread_set_managed_join_timeout_ns(2'000'000'000);
    return aws_default_allocator();
  }();
  return allocator;
}

aws_tls_ctx* NewTlsContext(aws_allocator* allocator) {
  aws_tls_ctx_options options;
  aws_tls_ctx_options_init_default_client(&options, allocator);
  if (const char* file = CertificateFile())
    aws_tls_ctx_options_override_default_trust_store_from_path(&options, nullptr, file);
  aws_tls_ctx* const context = aws_tls_client_ctx_new(allocator, &options);
  aws_tls_ctx_options_clean_up(&options);
  return context;
}

std::string TextOf(aws_byte_cursor bytes) { return {bytes.ptr, bytes.ptr + bytes.len}; }

// A provider's failure is kUnauthenticated, with the library's reason.
using Keys = absl::StatusOr<AwsKeys>;

// The codes of aws-c-common tell of its own workings, such as a search in a string, and mislead.
absl::Status Failure(int code) {
  return absl::UnauthenticatedError(code <= AWS_ERROR_END_COMMON_RANGE ? "it failed"
                                                                       : aws_error_str(code));
}

// It owns the promise, as it may come after the asker has given up.
void OnCredentials(aws_credentials* credentials, int code, void* promise) {
  const std::unique_ptr<std::promise<Keys>> answer(static_cast<std::promise<Keys>*>(promise));
  if (credentials == nullptr) return answer->set_value(Failure(code));
  const uint64_t expiry = aws_credentials_get_expiration_timepoint_seconds(credentials);
  answer->set_value(AwsKeys{TextOf(aws_credentials_get_access_key_id(credentials)),
                            TextOf(aws_credentials_get_secret_access_key(credentials)),
                            TextOf(aws_credentials_get_session_token(credentials)),
                            expiry == UINT64_MAX ? 0 : static_cast<double>(expiry)});
}

// Releases the provider, which is null if the library could not make it.
Keys Ask(aws_credentials_provider* provider) {
  const auto owner = Owned(provider, aws_credentials_provider_release);
  if (provider == nullptr) return absl::UnauthenticatedError("its settings are not complete");
  auto* const promise = new std::promise<Keys>;
  std::future<Keys> answer = promise->get_future();
  if (aws_credentials_provider_get_credentials(provider, OnCredentials, promise) !=
      AWS_OP_SUCCESS) {
    delete promise;
    return Failure(aws_last_error());
  }
  const auto end = std::chrono::steady_clock::now() + kLongestAnswer;
  while (answer.wait_for(kInterruptPoll) != std::future_status::ready) {
    FF_RETURN_IF_ERROR(CheckInterrupt());
    if (std::chrono::steady_clock::now() > end)
      return absl::UnauthenticatedError("it did not answer in time");
  }
  return answer.get();
}

// For a provider that the user has set up. Going on to the next would sign as someone else.
Keys Require(aws_credentials_provider* provider, std::string_view source, std::string_view remedy) {
  Keys keys = Ask(provider);
  if (keys.ok() ? !keys->empty() : !absl::IsUnauthenticated(keys.status())) return keys;
  const std::string_view why = keys.ok() ? "they are empty" : keys.status().message();
  return MakeError(absl::StatusCode::kUnauthenticated,
                   absl::StrCat(source, " gave no keys (", why, "); ", remedy));
}

struct Network {
  aws_client_bootstrap* bootstrap;
  aws_tls_ctx* tls;
};

// Empty keys if neither the profile nor a variable sets up a provider.
Keys AskConfiguredProvider(const AwsProfile& profile, const Network& network) {
  aws_allocator* const allocator = StartLibrary();
  const aws_byte_cursor name = aws_byte_cursor_from_c_str(profile.name().c_str());
  const std::string called = absl::StrCat("the AWS profile '", profile.name(), "'");
  const auto has = [&](const char* key) { return !profile.Get(key).empty(); };
  proxy_env_var_settings proxies = {.env_var_type = AWS_HPEV_ENABLE};

  const bool has_role = has("role_arn") && !has("web_identity_token_file");
  if (has_role || has("aws_access_key_id") || has("aws_secret_access_key")) {
    const aws_credentials_provider_profile_options options = {
        .profile_name_override = name,
        .profile_collection_cached = profile.collection(),
        .bootstrap = network.bootstrap,
        .tls_ctx = network.tls,
        .proxy_ev_settings = &proxies};
    return Require(aws_credentials_provider_new_profile(allocator, &options), called,
                   has_role ? "check its role_arn, and its source_profile or credential_source"
                            : "it needs both aws_access_key_id and aws_secret_access_key");
  }
  if (has("credential_process")) {
    const aws_credentials_provider_process_options options = {
        .profile_to_use = name, .config_profile_collection_cached = profile.collection()};
    return Require(aws_credentials_provider_new_process(allocator, &options),
                   "credential_process of " + called, "run that command to see why");
  }
  if (has("web_identity_token_file") ||
      !TextFromEnvironment({"AWS_WEB_IDENTITY_TOKEN_FILE"}).empty()) {
    const aws_credentials_provider_sts_web_identity_options options = {
        .bootstrap = network.bootstrap,
        .config_profile_collection_cached = profile.collection(),
        .tls_ctx = network.tls,
        .proxy_ev_settings = &proxies,
        .profile_name_override = name};
    return Require(aws_credentials_provider_new_sts_web_identity(allocator, &options),
                   "web identity",
                   absl::StrCat("check AWS_WEB_IDENTITY_TOKEN_FILE, AWS_ROLE_ARN and AWS_REGION, "
                                "or their like in ",
                                called));
  }
  if (has("sso_session") || has("sso_start_url") || has("login_session")) {
    return MakeError(
        absl::StatusCode::kUnauthenticated,
        absl::StrCat(called,
                     " signs in through a browser, which only the AWS command "
                     "can do; name another profile in AWS_PROFILE that has "
                     "credential_process = aws configure export-credentials --profile ",
                     profile.name()));
  }
  for (const char* variable :
       {"AWS_CONTAINER_CREDENTIALS_RELATIVE_URI", "AWS_CONTAINER_CREDENTIALS_FULL_URI"}) {
    if (TextFromEnvironment({variable}).empty()) continue;
    const aws_credentials_provider_ecs_environment_options options = {
        .bootstrap = network.bootstrap, .tls_ctx = network.tls};
    return Require(aws_credentials_provider_new_ecs_from_environment(allocator, &options),
                   "the container's service", absl::StrCat("check ", variable));
  }
  return AwsKeys();
}

// Anywhere but on EC2 nothing answers there, and the library would go on trying for a long time.
absl::StatusOr<bool> IsOnAnInstance() {
  if (absl::EqualsIgnoreCase(TextFromEnvironment({"AWS_EC2_METADATA_DISABLED"}), "true"))
    return false;
  const bool over_ipv6 = absl::EqualsIgnoreCase(
      TextFromEnvironment({"AWS_EC2_METADATA_SERVICE_ENDPOINT_MODE"}), "ipv6");
  const std::string endpoint =
      TextFromEnvironment({"AWS_EC2_METADATA_SERVICE_ENDPOINT"},
                          over_ipv6 ? "http://[fd00:ec2::254]" : "http://169.254.169.254");
  const absl::StatusOr<HttpResponse> response =
      Transfer({.url = endpoint, .avoids_proxies = true}, /*timeout_seconds=*/1);
  if (absl::IsCancelled(response.status())) return response.status();
  return response.ok() && response->status != 0;
}

}  // namespace

absl::StatusOr<AwsKeys> AskAwsProviders() {
  FF_ASSIGN_OR_RETURN(const AwsProfile profile, AwsProfile::Load());
  aws_allocator* const allocator = StartLibrary();
  const absl::Cleanup await_threads = [] { aws_thread_join_all_managed(); };
  const auto loop = Owned(aws_event_loop_group_new_default(allocator, /*max_threads=*/1, nullptr),
                          aws_event_loop_group_release);
  if (!loop) return absl::ResourceExhaustedError("no thread can start to look for AWS keys");
  const aws_host_resolver_default_options resolving = {.max_entries = 8, .el_group = loop.get()};
  const auto resolver =
      Owned(aws_host_resolver_new_default(allocator, &resolving), aws_host_resolver_release);
  const aws_client_bootstrap_options connecting = {.event_loop_group = loop.get(),
                                                   .host_resolver = resolver.get()};
  const auto bootstrap =
      Owned(aws_client_bootstrap_new(allocator, &connecting), aws_client_bootstrap_release);
  const auto tls = Owned(NewTlsContext(allocator), aws_tls_ctx_release);

  Keys keys = AskConfiguredProvider(profile, {bootstrap.get(), tls.get()});
  if (!keys.ok() || !keys->empty()) return keys;
  FF_ASSIGN_OR_RETURN(const bool is_on_an_instance, IsOnAnInstance());
  if (!is_on_an_instance) return AwsKeys();
  const aws_credentials_provider_imds_options instance = {.bootstrap = bootstrap.get()};
  keys = Ask(aws_credentials_provider_new_imds(allocator, &instance));
  // An instance need not have a role.
  return absl::IsUnauthenticated(keys.status()) ? AwsKeys() : keys;
}

}  // namespace framefeed::internal
