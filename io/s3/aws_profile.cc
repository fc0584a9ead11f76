#include "framefeed/io/s3/aws_profile.h"

#include <aws/common/string.h>
#include <aws/sdkutils/aws_profile.h>
#include <sys/stat.h>
#include <unistd.h>

#include <filesystem>

#include "framefeed/core/status.h"
#include "framefeed/io/environment.h"
#include "framefeed/io/s3/aws_handle.h"

namespace framefeed::internal {
namespace {

using Collection = std::shared_ptr<aws_profile_collection>;

auto AwsString(const char* text) {
  return Owned(aws_string_new_from_c_str(aws_default_allocator(), text), aws_string_destroy);
}

std::string TextOf(const aws_string* text) { return text ? aws_string_c_str(text) : ""; }

std::string ConfigPath() {
  return TextOf(
      Owned(aws_get_config_file_path(aws_default_allocator(), nullptr), aws_string_destroy).get());
}

std::string CredentialsPath() {
  return TextOf(
      Owned(aws_get_credentials_file_path(aws_default_allocator(), nullptr), aws_string_destroy)
          .get());
}

// Null if there is nothing to read, which botocore also makes of a file that it may not open.
absl::StatusOr<Collection> Read(const std::string& path, aws_profile_source_type type) {
  if (std::error_code absent;
      !std::filesystem::is_regular_file(path, absent) || access(path.c_str(), R_OK) != 0)
    return nullptr;
  aws_profile_collection* const read = aws_profile_collection_new_from_file(
      aws_default_allocator(), AwsString(path.c_str()).get(), type);
  if (read != nullptr) return Collection(read, aws_profile_collection_release);
  return Unavailable(path, " cannot be parsed; it must have lines of [profile] and of key = value");
}

// Null if the section or its key is absent.
const aws_profile_property* Find(const Collection& collection, aws_profile_section_type type,
                                 const std::string& section_name, const char* key) {
  const aws_profile* const section = aws_profile_collection_get_section(
      collection.get(), type, AwsString(section_name.c_str()).get());
  return section ? aws_profile_get_property(section, AwsString(key).get()) : nullptr;
}

bool Has(const Collection& collection, aws_profile_section_type type, const std::string& name) {
  return aws_profile_collection_get_section(collection.get(), type,
                                            AwsString(name.c_str()).get()) != nullptr;
}

std::string Nested(const aws_profile_property* property, const char* key) {
  return property ? TextOf(aws_profile_property_get_sub_property(property, AwsString(key).get()))
                  : "";
}

}  // namespace

absl::StatusOr<AwsProfile> AwsProfile::Load() {
  FF_ASSIGN_OR_RETURN(const Collection config, Read(ConfigPath(), AWS_PST_CONFIG));
  FF_ASSIGN_OR_RETURN(const Collection credentials, Read(CredentialsPath(), AWS_PST_CREDENTIALS));
  aws_profile_collection* const merged = aws_profile_collection_new_from_merge(
      aws_default_allocator(), config.get(), credentials.get());
  if (merged == nullptr) return absl::ResourceExhaustedError("no memory is left for AWS profiles");
  AwsProfile profile;
  profile.collection_ = Collection(merged, aws_profile_collection_release);
  profile.name_ = "default";
  for (const char* variable : {"AWS_PROFILE", "AWS_DEFAULT_PROFILE"}) {
    const std::string name = TextFromEnvironment({variable});
    if (name.empty()) continue;
    if (!Has(profile.collection_, AWS_PROFILE_SECTION_TYPE_PROFILE, name)) {
      return MakeError(
          absl::StatusCode::kUnauthenticated,
          absl::StrCat(variable, " names the profile '", name, "', which is neither in ",
                       ConfigPath(), " nor in ", CredentialsPath()));
    }
    profile.name_ = name;
    break;
  }
  return profile;
}

std::string AwsProfile::Get(const char* key) const {
  const auto* const property = Find(collection_, AWS_PROFILE_SECTION_TYPE_PROFILE, name_, key);
  return property ? TextOf(aws_profile_property_get_value(property)) : "";
}

std::string AwsProfile::GetForS3(const char* key) const {
  return Nested(Find(collection_, AWS_PROFILE_SECTION_TYPE_PROFILE, name_, "s3"), key);
}

absl::StatusOr<std::string> AwsProfile::S3Endpoint() const {
  const std::string services = Get("services");
  if (services.empty()) return Get("endpoint_url");
  if (!Has(collection_, AWS_PROFILE_SECTION_TYPE_SERVICES, services)) {
    return Unavailable("the AWS profile '", name_, "' names the section [services ", services,
                       "], which is not in ", ConfigPath());
  }
  const std::string endpoint =
      Nested(Find(collection_, AWS_PROFILE_SECTION_TYPE_SERVICES, services, "s3"), "endpoint_url");
  return endpoint.empty() ? Get("endpoint_url") : endpoint;
}

std::string AwsVariables() {
  std::string all;
  for (char** entry = environ; entry && *entry; ++entry) {
    if (std::string_view(*entry).starts_with("AWS_")) absl::StrAppend(&all, *entry, "\n");
  }
  return all;
}

std::string VersionOfAwsFiles() {
  std::string version;
  for (const std::string& path : {ConfigPath(), CredentialsPath()}) {
    if (struct stat file = {}; stat(path.c_str(), &file) == 0 && S_ISREG(file.st_mode)) {
      absl::StrAppend(&version, path, " ", file.st_size, " ", file.st_mtim.tv_sec, " ",
                      file.st_mtim.tv_nsec, "\n");
    }
  }
  return version;
}

}  // namespace framefeed::internal
