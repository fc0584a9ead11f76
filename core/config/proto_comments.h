#pragma once

#include <span>

namespace framefeed::internal {

// One compiled proto's FileDescriptorSet with its comments. The build generates a static instance
// for each proto; together they form a list.
struct ProtoComments {
  explicit ProtoComments(std::span<const unsigned char> descriptor_set)
      : bytes(descriptor_set), next(first) {
    first = this;
  }

  static inline const ProtoComments* first = nullptr;
  std::span<const unsigned char> bytes;
  const ProtoComments* next;
};

}  // namespace framefeed::internal
