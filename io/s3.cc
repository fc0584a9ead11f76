#include <utility>

#include "absl/strings/str_split.h"
#include "framefeed/io/file_system.h"
#include "framefeed/io/http/http_object.h"
#include "framefeed/io/location.h"
#include "framefeed/io/s3/s3_listing.h"

namespace framefeed::internal {
namespace {

struct S3Path {
  static absl::StatusOr<S3Path> Of(const std::string& url) {
    const std::pair<std::string, std::string> parts =
        absl::StrSplit(url.substr(std::size("s3://") - 1), absl::MaxSplits('/', 1));
    const std::string& name = parts.first;
    if (name.empty() || PercentEncoded(name) != name)
      return InvalidArgument(url, ": it does not start with a bucket's name");
    FF_ASSIGN_OR_RETURN(S3Bucket bucket, WithContext(S3Bucket::Named(name), url));
    return S3Path{std::move(bucket), parts.second};
  }

  S3Bucket bucket;
  std::string key;
};

class S3 final : public FileSystem {
 public:
  absl::StatusOr<std::shared_ptr<const ByteSource>> Open(
      const std::string& url, const Resources& resources) const override {
    FF_ASSIGN_OR_RETURN(const S3Path path, S3Path::Of(url));
    if (path.key.empty() || path.key.ends_with('/'))
      return absl::FailedPreconditionError(url + ": is a folder, not a file");
    const auto get = [bucket = path.bucket](const HttpRequest& request) {
      return bucket.Get(request);
    };
    return OpenHttp(url, path.bucket.RequestFor("/" + PercentEncoded(path.key, "/")), get,
                    resources);
  }

  absl::StatusOr<std::vector<std::string>> List(const std::string& folder,
                                                bool recursive) const override {
    FF_ASSIGN_OR_RETURN(const S3Path path, S3Path::Of(folder));
    return WithContext(ListS3Folder(path.bucket, path.key, recursive), folder);
  }
};

[[maybe_unused]] const bool kAdded = AddFileSystem("s3://", std::make_shared<S3>());

}  // namespace
}  // namespace framefeed::internal
