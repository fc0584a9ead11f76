#include "framefeed/io/s3/aws_providers.h"

#include <aws/auth/credentials.h>
#include <aws/common/thread.h>
#include <aws/http/proxy.h>
#include <aws/io/channel_bootstrap.h>
#include <aws/io/event_loop.h>
#include <aws/io/host_resolver.h>
#include <aws/io/tls_channel_handler.h>

#include <chrono>
#include <functional>
#include <future>
#include <memory>

#include "absl/cleanup/cleanup.h"
#include "absl/strings/match.h"
#include "framefeed/core/status.h"
#include "framefeed/core/threads/interrupt.h"
#include "framefeed/io/environment.h"
#include "framefeed/io/http/http_transfer.h"

namespace framefeed::internal {
namespace {

constexpr std::chrono::seconds kLongestAnswer(60);
constexpr std::chrono::milliseconds kInterruptPoll(20);

// Deduces the handle's type from the function that releases it.
template <typename T, typename Release>
auto Owned(T* object, Release release) {
  return std::unique_ptr<T, Release>(object, release);
}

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

// It owns the promise, as it may come after the asker has given up.
void OnCredentials(aws_credentials* credentials, int, void* promise) {
  const std::unique_ptr<std::promise<AwsKeys>> answer(static_cast<std::promise<AwsKeys>*>(promise));
  if (credentials == nullptr) return answer->set_value({});
  const uint64_t expiry = aws_credentials_get_expiration_timepoint_seconds(credentials);
  answer->set_value({TextOf(aws_credentials_get_access_key_id(credentials)),
                     TextOf(aws_credentials_get_secret_access_key(credentials)),
                     TextOf(aws_credentials_get_session_token(credentials)),
                     expiry == UINT64_MAX ? 0 : static_cast<double>(expiry)});
}

// Releases the provider, which is null if nothing configures it.
absl::StatusOr<AwsKeys> Ask(aws_credentials_provider* provider) {
  const auto owner = Owned(provider, aws_credentials_provider_release);
  if (provider == nullptr) return AwsKeys();
  auto* const promise = new std::promise<AwsKeys>;
  std::future<AwsKeys> answer = promise->get_future();
  if (aws_credentials_provider_get_credentials(provider, OnCredentials, promise) !=
      AWS_OP_SUCCESS) {
    delete promise;
    return AwsKeys();
  }
  const auto end = std::chrono::steady_clock::now() + kLongestAnswer;
  while (answer.wait_for(kInterruptPoll) != std::future_status::ready) {
    FF_RETURN_IF_ERROR(CheckInterrupt());
    if (std::chrono::steady_clock::now() > end) return AwsKeys();
  }
  return answer.get();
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
  proxy_env_var_settings proxies = {.env_var_type = AWS_HPEV_ENABLE};

  const aws_credentials_provider_profile_options profile = {
      .bootstrap = bootstrap.get(), .tls_ctx = tls.get(), .proxy_ev_settings = &proxies};
  const aws_credentials_provider_sts_web_identity_options web_identity = {
      .bootstrap = bootstrap.get(), .tls_ctx = tls.get(), .proxy_ev_settings = &proxies};
  const aws_credentials_provider_process_options process = {};
  const aws_credentials_provider_ecs_environment_options container = {.bootstrap = bootstrap.get(),
                                                                      .tls_ctx = tls.get()};
  const std::function<aws_credentials_provider*()> configured[] = {
      [&] { return aws_credentials_provider_new_profile(allocator, &profile); },
      [&] { return aws_credentials_provider_new_process(allocator, &process); },
      [&] { return aws_credentials_provider_new_sts_web_identity(allocator, &web_identity); },
      [&] { return aws_credentials_provider_new_ecs_from_environment(allocator, &container); }};
  for (const auto& new_provider : configured) {
    FF_ASSIGN_OR_RETURN(AwsKeys keys, Ask(new_provider()));
    if (!keys.empty()) return keys;
  }
  FF_ASSIGN_OR_RETURN(const bool is_on_an_instance, IsOnAnInstance());
  if (!is_on_an_instance) return AwsKeys();
  const aws_credentials_provider_imds_options instance = {.bootstrap = bootstrap.get()};
  return Ask(aws_credentials_provider_new_imds(allocator, &instance));
}

}  // namespace framefeed::internal
