#include "framefeed/io/http/http_client.h"

namespace framefeed::internal {
namespace {

[[maybe_unused]] const bool kAdded =
    AddFileSystem("http://", HttpFileSystem()) && AddFileSystem("https://", HttpFileSystem());

}  // namespace
}  // namespace framefeed::internal
