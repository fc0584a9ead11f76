#pragma once

#include <string>
#include <string_view>

#include "absl/status/statusor.h"

namespace framefeed::internal {

// A URL of the Hugging Face Hub in huggingface_hub's form, hf://[TYPE/]OWNER/NAME[@REVISION]/PATH.
struct HubPath {
  static absl::StatusOr<HubPath> Of(std::string_view url);

  // What follows the endpoint in the address of the file's bytes, and of the folder's listing.
  std::string FileAddress() const;
  std::string ListingAddress(bool recursive) const;

  std::string type;        // In the plural, such as "datasets".
  std::string repository;  // OWNER/NAME.
  std::string revision;    // Empty for a bucket, which has none.
  std::string path;        // Without ".", ".." or spare slashes. Empty for the repository's top.
};

}  // namespace framefeed::internal
