#include "framefeed/core/data/huge_pages.h"

#include <sys/mman.h>

namespace framefeed {

void PreferHugePages(void* memory, int64_t bytes) {
  const auto unaligned = static_cast<int64_t>(-reinterpret_cast<uintptr_t>(memory) % kHugePage);
  if (bytes - unaligned >= kHugePage)
    madvise(static_cast<char*>(memory) + unaligned, bytes - unaligned, MADV_HUGEPAGE);
}

}  // namespace framefeed
