#pragma once

#include <functional>
#include <memory>
#include <optional>
#include <string>

#include "framefeed/io/byte_source.h"

namespace framefeed::internal {

struct ByteRange {
  int64_t first = 0;
  int64_t count = 0;
  // How much is worth keeping from a server that can only send the whole object.
  int64_t most = 0;
  // Of the whole object. It is not known to the request that opens it.
  std::optional<int64_t> known_size;
  // Names this range of this version of this object, if it may be asked for early.
  std::optional<uint64_t> ticket;
};

struct Fetched {
  int64_t size = 0;     // Of the whole object.
  std::string version;  // Changes with its content. Empty if the server does not tell.
  std::string bytes;    // From the range's start. Short only at the object's end.
};

using Fetch = std::function<absl::StatusOr<Fetched>(const ByteRange&)>;
// Sets a range on its way, so that a Fetch with the same ticket need not wait as long.
using FetchEarly = std::function<absl::Status(const ByteRange&)>;

// An object that is read in blocks, through a BlockCache. It is
// an error if the object changes while it is open. `address` tells it apart from all others.
absl::StatusOr<std::shared_ptr<const ByteSource>> OpenRemote(const Resources& resources,
                                                             const std::string& url,
                                                             std::string address, Fetch fetch,
                                                             FetchEarly ask_early = nullptr);

}  // namespace framefeed::internal
