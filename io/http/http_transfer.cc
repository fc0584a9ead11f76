#include "framefeed/io/http/http_transfer.h"

#include <curl/curl.h>
#include <unistd.h>

#include <algorithm>
#include <chrono>
#include <cstdlib>
#include <memory>

#include "absl/strings/ascii.h"
#include "absl/strings/numbers.h"
#include "absl/strings/str_split.h"
#include "framefeed/core/limits.h"
#include "framefeed/core/machine_faults.h"
#include "framefeed/core/threads/interrupt.h"
#include "framefeed/core/threads/per_process.h"
#include "framefeed/core/version.h"
#include "framefeed/io/location.h"

namespace framefeed::internal {

namespace {

using Clock = std::chrono::steady_clock;

constexpr size_t kConnectionsKept = 128;
constexpr int kPollMilliseconds = 50;
// Less than this within the timeout counts as nothing.
constexpr int64_t kLeastProgress = 1024;
constexpr int64_t kErrorBodyBytes = 16 << 10;

// The multi handle holds the open connections.
struct Connection {
  std::unique_ptr<CURLM, decltype(&curl_multi_cleanup)> multi{curl_multi_init(),
                                                              curl_multi_cleanup};
  std::unique_ptr<CURL, decltype(&curl_easy_cleanup)> easy{curl_easy_init(), curl_easy_cleanup};
};

PerProcess<std::vector<Connection>>::Locked Idle() {
  static const auto* const idle = [] {
    curl_global_init(CURL_GLOBAL_DEFAULT);
    return new PerProcess<std::vector<Connection>>;
  }();
  return idle->Lock();
}

Connection TakeConnection() {
  const auto idle = Idle();
  if (idle->empty()) return {};
  Connection connection = std::move(idle->back());
  idle->pop_back();
  return connection;
}

bool AsksForAll(const HttpRequest& request) { return !request.range || request.whole; }

// Collects one response, and keeps only the wanted part of its body.
class Receiver {
 public:
  explicit Receiver(const HttpRequest& request)
      : range_(request.range), decodes_(AsksForAll(request)), only_locates_(request.only_locates) {}

  static size_t OnHeader(char* text, size_t, size_t count, void* self) {
    static_cast<Receiver*>(self)->AddHeader({text, count});
    return count;
  }
  static size_t OnBody(char* bytes, size_t, size_t count, void* self) {
    return static_cast<Receiver*>(self)->AddBody({bytes, count}) ? count : CURL_WRITEFUNC_ERROR;
  }

  int64_t received() const { return received_; }
  HttpResponse& response() { return response_; }

  absl::StatusOr<HttpResponse> Finish(CURLcode code) {
    if (received_ == 0) Begin();
    FF_RETURN_IF_ERROR(refusal_);
    if (code != CURLE_OK && !has_enough_) response_.broken = curl_easy_strerror(code);
    response_.size = response_.status == 206 ? size_ : size_.value_or(received_);
    return std::move(response_);
  }

 private:
  void AddHeader(std::string_view line) {
    if (line.starts_with("HTTP/")) {
      response_ = {};
      std::ignore = absl::SimpleAtoi(line.substr(line.find(' ') + 1, 3), &response_.status);
      return;
    }
    const std::pair<std::string_view, std::string_view> parts =
        absl::StrSplit(line, absl::MaxSplits(':', 1));
    response_.headers[absl::AsciiStrToLower(parts.first)] =
        absl::StripAsciiWhitespace(parts.second);
  }

  bool HasObject() const { return response_.status / 100 == 2 && !only_locates_; }

  // Learns where in the object the body starts, and how much of it to keep.
  void Begin() {
    if (!HasObject()) {
      keep_ = kErrorBodyBytes;
    } else if (!range_) {
      keep_ = limits::kListingPageBytes;
    } else if (response_.status == 206) {
      const std::string text = response_.Header("content-range");
      const std::vector<std::string_view> parts = absl::StrSplit(text, absl::ByAnyChar(" -/"));
      int64_t start = 0;
      if (parts.size() != 4 || !absl::SimpleAtoi(parts[1], &start) || start > range_->first ||
          (parts[3] != "*" && !absl::SimpleAtoi(parts[3], &size_.emplace()))) {
        refusal_ = Unavailable("the server sent another range than the one asked for");
      }
      skip_ = range_->first - start;
      keep_ = range_->count;
    } else {
      int64_t length = 0;
      const bool has_length = absl::SimpleAtoi(response_.Header("content-length"), &length);
      if (has_length && !(decodes_ && response_.IsGzipped())) size_ = length;
      skip_ = range_->first;
      keep_ = std::max(range_->count, range_->most);
    }
    if (size_) response_.body.reserve(std::clamp<int64_t>(*size_, 0, keep_));
  }

  bool AddBody(std::string_view bytes) {
    if (received_ == 0) Begin();
    if (!refusal_.ok()) return false;
    const int64_t from = std::clamp<int64_t>(skip_ - received_, 0, std::ssize(bytes));
    response_.body += bytes.substr(from, keep_ - std::ssize(response_.body));
    received_ += std::ssize(bytes);
    if (received_ <= skip_ + keep_) return true;
    // Without a stated length, only the end tells the size.
    has_enough_ = size_.has_value() || !HasObject() || response_.status == 206;
    const int64_t limit = range_ ? limits::kRequestBytes : keep_;
    if (!has_enough_ && received_ > limit)
      refusal_ = Unavailable("the answer is longer than the limit of ", limit, " bytes");
    return !has_enough_ && refusal_.ok();
  }

  std::optional<ByteRange> range_;
  bool decodes_;
  bool only_locates_;
  HttpResponse response_;
  std::optional<int64_t> size_;
  int64_t skip_ = 0;
  int64_t keep_ = 0;
  int64_t received_ = 0;
  bool has_enough_ = false;
  absl::Status refusal_;
};

using ParsedUrl = std::unique_ptr<CURLU, decltype(&curl_url_cleanup)>;

// Null unless it is valid. libcurl signs a path as it is only if it comes parsed.
ParsedUrl Parsed(const std::string& url, bool path_is_text = false) {
  ParsedUrl parsed(Allocated(curl_url()), curl_url_cleanup);
  // Any other character that needs encoding is accepted as it is.
  const std::string encoded = PercentEncoded(url, ":/?#[]@!$&'()*+,;=%");
  if (curl_url_set(parsed.get(), CURLUPART_URL, encoded.c_str(),
                   path_is_text ? CURLU_PATH_AS_IS : 0) != CURLUE_OK)
    parsed.reset();
  return parsed;
}

absl::Status Configure(CURL* easy, const HttpRequest& request, CURLU* url, curl_slist* headers,
                       Receiver& receiver) {
  CURLcode failure = CURLE_OK;
  const auto set = [&](CURLoption option, auto value) {
    if (failure == CURLE_OK) failure = curl_easy_setopt(easy, option, value);
  };
  set(CURLOPT_CURLU, url);
  set(CURLOPT_PROTOCOLS_STR, "http,https");
  if (request.avoids_proxies) set(CURLOPT_NOPROXY, "*");
  set(CURLOPT_NOSIGNAL, 1L);
  set(CURLOPT_TCP_KEEPALIVE, 1L);
  set(CURLOPT_BUFFERSIZE, 64L << 10);
  set(CURLOPT_USERAGENT, absl::StrCat("framefeed/", kVersion).c_str());
  set(CURLOPT_HTTPHEADER, headers);
  set(CURLOPT_HEADERFUNCTION, &Receiver::OnHeader);
  set(CURLOPT_HEADERDATA, &receiver);
  set(CURLOPT_WRITEFUNCTION, &Receiver::OnBody);
  set(CURLOPT_WRITEDATA, &receiver);
  const std::string& own_file = request.certificate_file;
  if (const char* file = own_file.empty() ? CertificateFile() : own_file.c_str())
    set(CURLOPT_CAINFO, file);
  set(CURLOPT_CAPATH, std::getenv("SSL_CERT_DIR"));
  if (AsksForAll(request)) {
    // This asks for no compression, but undoes it where an object is stored so.
    set(CURLOPT_ACCEPT_ENCODING, "identity");
  } else if (!request.only_locates) {
    const auto& range = request.range;
    set(CURLOPT_RANGE, absl::StrCat(range->first, "-", range->first + range->count - 1).c_str());
  }
  const HttpRequest::Credentials& credentials = request.credentials;
  if (!credentials.sigv4.empty()) set(CURLOPT_AWS_SIGV4, credentials.sigv4.c_str());
  if (!credentials.user.empty() || !credentials.password.empty()) {
    set(CURLOPT_USERNAME, credentials.user.c_str());
    set(CURLOPT_PASSWORD, credentials.password.c_str());
  }
  return failure == CURLE_OK ? absl::OkStatus()
                             : Unavailable("libcurl: ", curl_easy_strerror(failure));
}

absl::StatusOr<CURLcode> Drive(CURLM* multi, const Receiver& receiver,
                               std::chrono::seconds timeout) {
  auto deadline = Clock::now() + timeout;
  for (int64_t received = 0;;) {
    int running = 0;
    if (curl_multi_perform(multi, &running) != CURLM_OK) return CURLE_FAILED_INIT;
    if (const CURLMsg* message = curl_multi_info_read(multi, &running)) return message->data.result;
    FF_RETURN_IF_ERROR(CheckInterrupt());
    if (receiver.received() >= received + kLeastProgress) {
      received = receiver.received();
      deadline = Clock::now() + timeout;
    }
    if (Clock::now() > deadline) return CURLE_OPERATION_TIMEDOUT;
    if (curl_multi_poll(multi, nullptr, 0, kPollMilliseconds, nullptr) != CURLM_OK)
      return CURLE_FAILED_INIT;
  }
}

class CurlTransfer final : public RunningTransfer {
 public:
  explicit CurlTransfer(const HttpRequest& request)
      : url_(Parsed(request.url, request.path_is_text)), receiver_(request) {}

  ~CurlTransfer() override {
    curl_multi_remove_handle(multi(), easy());
    curl_easy_reset(easy());
    curl_slist_free_all(headers_);
    if (const auto idle = Idle(); idle->size() < kConnectionsKept)
      idle->push_back(std::move(connection_));
  }

  absl::Status Send(const HttpRequest& request) {
    if (!url_) return InvalidArgument("it is not a valid URL");
    for (const std::string& header : request.credentials.headers)
      headers_ = curl_slist_append(headers_, header.c_str());
    FF_RETURN_IF_ERROR(Configure(easy(), request, url_.get(), headers_, receiver_));
    int running = 0;
    if (curl_multi_add_handle(multi(), easy()) != CURLM_OK ||
        curl_multi_perform(multi(), &running) != CURLM_OK)
      return Unavailable("libcurl cannot start");
    return absl::OkStatus();
  }

  absl::StatusOr<HttpResponse> Finish(int64_t timeout_seconds) override {
    FF_ASSIGN_OR_RETURN(const CURLcode code,
                        Drive(multi(), receiver_, std::chrono::seconds(timeout_seconds)));
    if (code == CURLE_PEER_FAILED_VERIFICATION || code == CURLE_SSL_CACERT_BADFILE) {
      return Unavailable(
          "the server's TLS certificate cannot be verified; if a private authority signed it, name "
          "that one's certificate in SSL_CERT_FILE");
    }
    if (code == CURLE_URL_MALFORMAT) return InvalidArgument("it is not a valid URL");
    if (char* target = nullptr;
        curl_easy_getinfo(easy(), CURLINFO_REDIRECT_URL, &target) == CURLE_OK && target) {
      receiver_.response().redirect = target;
    }
    return receiver_.Finish(code);
  }

 private:
  CURLM* multi() const { return connection_.multi.get(); }
  CURL* easy() const { return connection_.easy.get(); }

  Connection connection_ = TakeConnection();
  ParsedUrl url_;
  curl_slist* headers_ = nullptr;
  Receiver receiver_;
};

}  // namespace

const char* CertificateFile() {
  for (const char* variable : {"AWS_CA_BUNDLE", "CURL_CA_BUNDLE", "SSL_CERT_FILE"}) {
    if (const char* path = std::getenv(variable); path && *path) return path;
  }
  for (const char* path : {"/etc/ssl/certs/ca-certificates.crt", "/etc/pki/tls/certs/ca-bundle.crt",
                           "/etc/ssl/ca-bundle.pem", "/etc/ssl/cert.pem"}) {
    if (access(path, R_OK) == 0) return path;
  }
  return nullptr;
}

absl::StatusOr<std::shared_ptr<RunningTransfer>> RunningTransfer::Start(
    const HttpRequest& request) {
  const auto transfer = std::make_shared<CurlTransfer>(request);
  FF_RETURN_IF_ERROR(transfer->Send(request));
  return transfer;
}

absl::StatusOr<HttpResponse> Transfer(const HttpRequest& request, int64_t timeout_seconds) {
  FF_ASSIGN_OR_RETURN(const auto transfer, RunningTransfer::Start(request));
  return transfer->Finish(timeout_seconds);
}

std::string OriginOf(const std::string& url) {
  const ParsedUrl parsed = Parsed(url);
  if (!parsed) return "";
  std::vector<std::string> parts;
  for (const CURLUPart part : {CURLUPART_SCHEME, CURLUPART_HOST, CURLUPART_PORT}) {
    char* text = nullptr;
    if (curl_url_get(parsed.get(), part, &text, CURLU_DEFAULT_PORT) != CURLUE_OK) return "";
    parts.push_back(absl::AsciiStrToLower(text));
    curl_free(text);
  }
  return absl::StrCat(parts[0], "://", parts[1], ":", parts[2]);
}

}  // namespace framefeed::internal
