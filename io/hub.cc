#include "framefeed/io/file_system.h"
#include "framefeed/io/http/http_object.h"
#include "framefeed/io/hub/hub_client.h"
#include "framefeed/io/hub/hub_listing.h"
#include "framefeed/io/hub/hub_settings.h"

namespace framefeed::internal {
namespace {

class Hub final : public FileSystem {
 public:
  absl::StatusOr<std::shared_ptr<const ByteSource>> Open(
      const std::string& url, const Resources& resources) const override {
    FF_ASSIGN_OR_RETURN(const HubPath file, WithContext(HubPath::Of(url), url));
    // A repository may have a name that ends in .tar, and is then tried as a file first.
    if (file.path.empty())
      return MakeError(absl::StatusCode::kNotFound, url + ": is a repository, not a file");
    FF_ASSIGN_OR_RETURN(const std::string endpoint, HubEndpoint());
    return OpenHttp(url, {.url = endpoint + file.FileAddress(), .expects_redirect = true}, HubGet,
                    resources);
  }

  absl::StatusOr<std::vector<std::string>> List(const std::string& folder,
                                                bool recursive) const override {
    FF_ASSIGN_OR_RETURN(const HubPath path, WithContext(HubPath::Of(folder), folder));
    return WithContext(ListHubFolder(path, recursive), folder);
  }
};

[[maybe_unused]] const bool kAdded = AddFileSystem("hf://", std::make_shared<Hub>());

}  // namespace
}  // namespace framefeed::internal
