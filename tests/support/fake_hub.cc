#include "framefeed/tests/support/fake_hub.h"

#include <netinet/in.h>
#include <sys/socket.h>
#include <unistd.h>

#include <algorithm>
#include <cstdlib>
#include <functional>
#include <span>
#include <stdexcept>
#include <string>
#include <thread>
#include <utility>

#include "absl/strings/str_cat.h"
#include "absl/strings/str_split.h"
#include "framefeed/io/local_file.h"
#include "framefeed/tests/support/scratch.h"

namespace framefeed::test {
namespace {

// Gives the whole answer for a request's path and its range, such as "0-99", which may be empty.
using Handler = std::function<std::string(const std::string& path, const std::string& range)>;

std::string Between(const std::string& text, std::string_view start, char end) {
  const size_t found = text.find(start);
  if (found == text.npos) return "";
  const size_t first = found + start.size();
  return text.substr(first, text.find(end, first) - first);
}

std::string Answer(std::string_view status_and_headers, std::string_view body = "") {
  return absl::StrCat("HTTP/1.1 ", status_and_headers, "\r\nContent-Length: ", body.size(),
                      "\r\n\r\n", body);
}

void Converse(int peer, const Handler& handler) {
  std::string request;
  char bytes[4096];
  for (ssize_t count = 0; (count = recv(peer, bytes, sizeof(bytes), 0)) > 0;) {
    request.append(bytes, count);
    if (!request.ends_with("\r\n\r\n")) continue;
    const std::string answer =
        handler(Between(request, "GET ", ' '), Between(request, "Range: bytes=", '\r'));
    send(peer, answer.data(), answer.size(), MSG_NOSIGNAL);
    request.clear();
  }
  close(peer);
}

// Returns the server's URL.
std::string Serve(const Handler& handler) {
  const int listener = socket(AF_INET, SOCK_STREAM | SOCK_CLOEXEC, 0);
  sockaddr_in address = {.sin_family = AF_INET, .sin_addr = {htonl(INADDR_LOOPBACK)}};
  socklen_t length = sizeof(address);
  auto* const generic = reinterpret_cast<sockaddr*>(&address);
  if (bind(listener, generic, length) || listen(listener, 256) ||
      getsockname(listener, generic, &length))
    throw std::runtime_error("cannot listen");
  std::thread([listener, handler] {
    for (int peer = 0; (peer = accept4(listener, nullptr, nullptr, SOCK_CLOEXEC)) >= 0;)
      std::thread(Converse, peer, handler).detach();
  }).detach();
  return absl::StrCat("http://127.0.0.1:", ntohs(address.sin_port));
}

std::string AnswerOfCdn(FakeHub& counts, const std::string& path, const std::string& range) {
  ++counts.cdn_requests;
  const std::pair<std::string, std::string> parts = absl::StrSplit(path.substr(1), "?range=");
  if (range.empty() || (!parts.second.empty() && parts.second != range))
    return Answer("403 Forbidden");
  const auto file = internal::OpenLocalFile(ScratchPath(parts.first)).value();
  const int64_t first = std::stoll(range);
  const int64_t last =
      std::min<int64_t>(std::stoll(range.substr(range.find('-') + 1)), file->size() - 1);
  std::string body(last + 1 - first, '\0');
  counts.bytes_sent += file->ReadAt(first, std::as_writable_bytes(std::span(body))).value();
  return Answer(absl::StrCat("206 Partial Content\r\nETag: \"1\"\r\nContent-Range: bytes ", first,
                             "-", last, "/", file->size()),
                body);
}

}  // namespace

FakeHub& FakeHub::Get() {
  static FakeHub* const started = [] {
    auto* const counts = new FakeHub;
    const std::string cdn = Serve(std::bind_front(AnswerOfCdn, std::ref(*counts)));
    const std::string hub = Serve([counts, cdn](const std::string& path, const std::string& range) {
      ++counts->hub_requests;
      return Answer(absl::StrCat("302 Found\r\nLocation: ", cdn, path.substr(path.rfind('/')),
                                 "?range=", range));
    });
    setenv("HF_ENDPOINT", hub.c_str(), 1);
    setenv("HF_HUB_OFFLINE", "0", 1);
    setenv("HF_HUB_DISABLE_IMPLICIT_TOKEN", "1", 1);
    setenv("no_proxy", "*", 1);
    return counts;
  }();
  return *started;
}

}  // namespace framefeed::test
