#pragma once

#include <memory>

namespace framefeed {

namespace internal {
class DiskCache;
class KnownFiles;
}  // namespace internal

// What the components of one loader share in order to be fast. All of it may be absent, and none
// but `short_side` may change a result. A component gets it if its Create or constructor takes it
// after the options, and hands it on to the components that it makes and the files that it opens.
struct Resources {
  std::shared_ptr<const internal::KnownFiles> files;
  std::shared_ptr<const internal::DiskCache> cache;
  // If it is positive, pictures from files are made from frames that are shrunk to this, whatever
  // the cache holds.
  int short_side = 0;
  // Whether a later visit of a video may want other frames. The cache then keeps whole groups of
  // pictures, and otherwise only the frames that are wanted.
  bool frames_vary = true;
  // For estimating a cache's size: it keeps only the frames that are wanted, even if they vary.
  bool is_trial = false;
};

}  // namespace framefeed
