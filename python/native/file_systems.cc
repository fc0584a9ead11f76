#include "framefeed/core/secrets.h"
#include "framefeed/io/file_system.h"
#include "framefeed/io/http/http_client.h"
#include "framefeed/io/list_files.h"
#include "framefeed/io/location.h"
#include "framefeed/io/remote_source.h"
#include "framefeed/python/native/bindings.h"
#include "framefeed/python/native/interpreter.h"
#include "nanobind/stl/string.h"

namespace framefeed::python {

namespace {

// Calls an object like framefeed._fsspec.Bridge, whose methods return a kind of error and its
// text, or an empty kind and their result.
class PythonFileSystem final : public internal::FileSystem {
 public:
  explicit PythonFileSystem(nb::object bridge) : bridge_(Hold(std::move(bridge))) {}

  absl::StatusOr<std::shared_ptr<const ByteSource>> Open(
      const std::string& url, const Resources& resources) const override {
    return internal::OpenRemote(
        resources, url, url,
        [self = *this, url](const internal::ByteRange& range) -> absl::StatusOr<internal::Fetched> {
          internal::Fetched fetched;
          FF_RETURN_IF_ERROR(self.Ask(
              "fetch",
              [&] {
                return nb::make_tuple(ToText(url), range.first, range.count,
                                      range.known_size.has_value());
              },
              [&](const nb::object& result) {
                const nb::bytes bytes(result[2]);
                fetched = {nb::cast<int64_t>(result[0]),
                           FromText(result[1]),
                           {bytes.c_str(), bytes.size()}};
              }));
          return fetched;
        });
  }

  absl::StatusOr<std::vector<std::string>> List(const std::string& folder,
                                                bool recursive) const override {
    std::vector<std::string> names;
    FF_RETURN_IF_ERROR(
        WithContext(Ask(
                        "names", [&] { return nb::make_tuple(ToText(folder), recursive); },
                        [&](const nb::object& result) {
                          for (const nb::handle name : result) names.push_back(FromText(name));
                        }),
                    folder));
    return names;
  }

 private:
  absl::Status Ask(const char* method, const std::function<nb::object()>& arguments,
                   const std::function<void(const nb::object&)>& take) const {
    absl::Status refusal;
    FF_RETURN_IF_ERROR(WithPython(absl::StatusCode::kUnavailable, [&] {
      const nb::object answer = Call(Held(bridge_).attr(method), arguments());
      const std::string kind = FromText(answer[0]);
      if (kind.empty()) return take(answer[1]);
      refusal = MakeError(kind == "missing"  ? absl::StatusCode::kNotFound
                          : kind == "denied" ? absl::StatusCode::kUnauthenticated
                                             : absl::StatusCode::kUnavailable,
                          FromText(answer[1]));
    }));
    return refusal;
  }

  std::shared_ptr<void> bridge_;
};

}  // namespace

void BindFileSystems(nb::module_& module) {
  module.def("add_file_system", [](nb::handle prefix, nb::object bridge) {
    internal::AddFileSystem(FromText(prefix),
                            std::make_shared<PythonFileSystem>(std::move(bridge)));
  });
  module.def("set_http_retries", [](int retries) {
    for (const char* prefix : {"http://", "https://"})
      internal::AddFileSystem(prefix, internal::HttpFileSystem(retries));
  });
  module.def("join_path", [](nb::handle folder, nb::handle name) {
    return ToText(JoinPath(FromText(folder), FromText(name)));
  });
  module.def("is_url", [](nb::handle path) { return IsUrl(FromText(path)); });
  module.def("without_secrets",
             [](nb::handle text) { return ToText(internal::WithoutSecrets(FromText(text))); });
  module.def("hide_fragments_of",
             [](nb::handle prefix) { internal::HideFragmentsOf(FromText(prefix)); });
  module.def("is_folder", [](nb::handle path) {
    return Unlocked([name = FromText(path)] { return IsFolder(name); });
  });
}

}  // namespace framefeed::python
