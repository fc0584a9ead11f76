#pragma once

#include <memory>

namespace framefeed {

namespace internal {
class KnownFiles;
}  // namespace internal

// What the components of one loader share in order to be fast. None of it may change a result, and
// all of it may be absent. A component gets it if its Create or constructor takes it after the
// options, and hands it on to the components that it makes and the files that it opens.
struct Resources {
  std::shared_ptr<const internal::KnownFiles> files;
};

}  // namespace framefeed
